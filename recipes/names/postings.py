"""The keys of many names, as hashes in flat arrays: ten million strings in a dict are slow to file and to find."""

from array import array
from collections.abc import Iterable, Iterator

import numpy as np

# So many names have their offers looked up at once, which bounds the memory that a join takes.
_BATCH = 50_000


class Postings:
    """The keys of names 0, 1, 2 and so on. Hashes differ between processes, so they are never stored or sent."""

    def __init__(self) -> None:
        self.hashes = array("q")
        self.ends = array("q", [0])
        self._numbers: dict[int, list[int]] = {}
        self._filed = 0

    def __len__(self) -> int:
        return len(self.ends) - 1

    def add(self, keys: Iterable[str]) -> None:
        self.hashes.fromlist(list(map(hash, keys)))
        self.ends.append(len(self.hashes))

    def under(self, keys: Iterable[str]) -> set[int]:
        """The names that have any of these keys. The table for this is made on demand, since `join` needs none."""
        for number in range(self._filed, len(self)):
            for key in self.hashes[self.ends[number] : self.ends[number + 1]]:
                self._numbers.setdefault(key, []).append(number)
        self._filed = len(self)
        return {number for key in keys for number in self._numbers.get(hash(key), ())}


def join(anchors: Postings, offers: Postings) -> Iterator[tuple[int, int]]:
    """Every two names of which one's anchor is the other's offer: once, in order, and with the lower number first."""

    def in_order(postings: Postings, start: int, end: int) -> tuple[np.ndarray, np.ndarray]:
        ends = postings.ends[start : end + 1]
        hashes = np.asarray(postings.hashes[ends[0] : ends[-1]])
        order = hashes.argsort()
        return hashes[order], np.arange(start, start + len(ends) - 1).repeat(np.diff(ends))[order]

    def distinct(codes: np.ndarray) -> np.ndarray:
        codes.sort()
        return codes[np.diff(codes, prepend=-1) > 0]

    size = len(anchors)
    if size < 2:
        return
    filed, owners = in_order(anchors, 0, size)
    found = []
    for start in range(0, size, _BATCH):
        wanted, askers = in_order(offers, start, start + _BATCH)
        low = filed.searchsorted(wanted)
        counts = filed.searchsorted(wanted, "right") - low
        a = askers.repeat(counts)
        b = owners[np.arange(len(a)) + (low + counts - counts.cumsum()).repeat(counts)]
        found.append(distinct((np.minimum(a, b) * size + np.maximum(a, b))[a != b]))
    codes = distinct(np.concatenate(found))
    for start in range(0, len(codes), _BATCH):
        first, second = np.divmod(codes[start : start + _BATCH], size)
        yield from zip(first.tolist(), second.tolist(), strict=True)
