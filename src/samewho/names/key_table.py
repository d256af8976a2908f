"""Finds the candidates of many names at once, by their keys as sorted integers. A large corpus has tens of millions."""

from array import array
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samewho.names.blocking import Keys, anchors_and_offers, hashed
from samewho.names.comparison import read

_NAMES_AT_A_TIME = 500


class KeyLists(NamedTuple):
    """The keys of some names, end to end, and how many each name has."""

    keys: "array[int]"
    counts: "array[int]"

    @classmethod
    def empty(cls) -> "KeyLists":
        return cls(array("q"), array("i"))

    def add(self, keys: Iterable[str]) -> None:
        numbers = hashed(keys)
        self.keys.extend(numbers)
        self.counts.append(len(numbers))

    def extend(self, other: "KeyLists") -> None:
        self.keys.extend(other.keys)
        self.counts.extend(other.counts)

    def each(self) -> Iterator["array[int]"]:
        return (self.keys[start:end] for start, end in pairwise([0, *np.cumsum(self.counts).tolist()]))

    def sorted(self) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        """The keys in order, which this leaves them in, and the place of each one's name."""
        keys = np.frombuffer(self.keys, np.int64)
        places = np.arange(len(self.counts), dtype=np.int32).repeat(self.counts)[keys.argsort()]
        keys.sort()
        return keys, places


def key_lists(found: Iterable[Keys]) -> tuple[KeyLists, KeyLists]:
    """Those that the names are filed under, and those that find their candidates."""
    filed, lookups = KeyLists.empty(), KeyLists.empty()
    for each in found:
        filed.add(each.filed)
        lookups.add(each.lookup)
    return filed, lookups


class KeyTable:
    def __init__(self, filed: KeyLists) -> None:
        self.keys, self.places = filed.sorted()

    def candidates(self, lookups: KeyLists) -> Iterator[list[int]]:
        """For each name of `lookups`, the places of those that are filed under any of its keys, in order."""
        done = 0
        for first in range(0, len(lookups.counts), _NAMES_AT_A_TIME):
            counts = lookups.counts[first : first + _NAMES_AT_A_TIME]
            keys, askers = KeyLists(lookups.keys[done : (done := done + sum(counts))], counts).sorted()
            starts, ends = (self.keys.searchsorted(keys, side) for side in ("left", "right"))
            hits: list[list[NDArray[np.int32]]] = [[] for _ in counts]
            for asker, start, end in np.column_stack([askers, starts, ends])[ends > starts].tolist():
                hits[asker].append(self.places[start:end])
            yield from (sorted(set(np.concatenate(own).tolist())) if own else [] for own in hits)


def candidate_pairs(names: Iterable[str]) -> Iterator[tuple[int, int]]:
    """The positions of every two names that may match, of whatever type: in order, and with the lower first."""
    anchors, offers = KeyLists.empty(), KeyLists.empty()
    for name in names:
        own, offered = anchors_and_offers(read(name), None)
        anchors.add(set(own))
        offers.add(set(offered))
    count, pairs = len(anchors.counts), array("q")
    for a, found in enumerate(KeyTable(anchors).candidates(offers)):
        pairs.extend(min(a, b) * count + max(a, b) for b in found if b != a)
    return (divmod(int(pair), count) for pair in np.unique(pairs))
