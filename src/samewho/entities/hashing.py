"""Terms as integers, straight from their bytes. That is far quicker than a string and a look-up for each."""

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from samewho.core.summary import Statistics

HASH_BITS = 38
# Among a few documents, any word that two share would look common. So idf counts this many more, which share nothing.
UNSEEN_DOCUMENTS = 20

_SPACE = ord(" ")
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_ODD, _HALF, _REST = np.uint64(0x9E3779B97F4A7C15), np.uint64(32), np.uint64(64 - HASH_BITS)


def hash_terms(texts: list[str]) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
    """The hash of each term of these texts, and the number of terms in each. A hash sees 8 bytes from either end."""
    data = "\0".join(["", *texts, " " * 8]).encode()
    values = np.frombuffer(data, np.uint8)
    inside = values > _SPACE
    edges = (inside[1:] != inside[:-1]).nonzero()[0] + 1
    starts, ends = edges[::2], edges[1::2]
    words: NDArray[np.uint64] = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    lengths = ends - starts
    kept = _FIRST_BYTES[np.minimum(lengths, 8)]
    hashes = (words[starts] & kept) * _ODD
    hashes ^= hashes >> _HALF
    hashes += (words[np.maximum(ends - 8, starts)] & kept) + lengths.view(np.uint64)
    for _ in range(2):
        hashes *= _ODD
        hashes ^= hashes >> _HALF
    before = starts.searchsorted((values == 0).nonzero()[0])
    return (hashes >> _REST).view(np.int64), before[1:] - before[:-1]


class _IdfTable:
    def __init__(self, statistics: Statistics) -> None:
        frequencies = statistics.frequencies
        hashes = hash_terms([" ".join(frequencies)])[0]
        counts = np.fromiter(frequencies.values(), np.int64, len(hashes))
        order = np.lexsort((counts, hashes))
        # The last place is that of every term which is not listed.
        self.hashes = np.append(hashes[order], 1 << HASH_BITS)
        idf = np.log((statistics.documents + UNSEEN_DOCUMENTS + 1) / (np.append(counts[order], 1) + 0.5))
        self.idf: NDArray[np.float32] = idf.astype(np.float32)
        # The first place for each beginning of a hash. Few beginnings have two.
        bits = len(hashes).bit_length() + 2
        self.shift = HASH_BITS - bits
        self.first = self.hashes.searchsorted(np.arange(1 << bits) << self.shift).astype(np.int32)


_tables: WeakKeyDictionary[Statistics, _IdfTable] = WeakKeyDictionary()


def idf_of(hashes: NDArray[np.int64], statistics: Statistics) -> NDArray[np.float32]:
    table = _tables.get(statistics) or _tables.setdefault(statistics, _IdfTable(statistics))
    places = table.first[hashes >> table.shift]
    further = (table.hashes[places] < hashes).nonzero()[0]
    places[further] = table.hashes.searchsorted(hashes[further])
    return table.idf[np.where(table.hashes[places] == hashes, places, -1)]
