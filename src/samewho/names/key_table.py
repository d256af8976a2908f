"""Finds the candidates of many names at once, by their keys as sorted integers. A large corpus has tens of millions."""

from array import array
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samewho.names.blocking import hashed, keys

_NAMES_AT_A_TIME = 500


class KeyLists(NamedTuple):
    """The keys that some names are filed under, end to end, and how many each name has."""

    keys: "array[int]"
    counts: "array[int]"

    @classmethod
    def of(cls, names: Iterable[Iterable[str]]) -> "KeyLists":
        lists = cls(array("q"), array("i"))
        for numbers in map(hashed, names):
            lists.keys.extend(numbers)
            lists.counts.append(len(numbers))
        return lists

    def extend(self, other: "KeyLists") -> None:
        self.keys.extend(other.keys)
        self.counts.extend(other.counts)

    def lookups(self) -> Iterator[list[int]]:
        """The keys that find each name's candidates."""
        for start, end in pairwise([0, *np.cumsum(self.counts).tolist()]):
            yield [key ^ 1 for key in self.keys[start:end]]

    def sorted(self) -> tuple[NDArray[np.int64], NDArray[np.unsignedinteger]]:
        """The keys in order, and the place of each one's name."""
        keys, count = np.frombuffer(self.keys, np.int64), len(self.counts)
        places = np.arange(count, dtype=np.min_scalar_type(count)).repeat(self.counts)[keys.argsort()]
        return np.sort(keys), places


class KeyTable:
    def __init__(self, filed: KeyLists) -> None:
        self.filed = filed
        self.keys, self.places = filed.sorted()

    def candidates(self) -> Iterator[list[int]]:
        """For each name, the places of its candidates, in order."""
        done = 0
        for first in range(0, len(self.filed.counts), _NAMES_AT_A_TIME):
            counts = self.filed.counts[first : first + _NAMES_AT_A_TIME]
            keys, askers = KeyLists(self.filed.keys[done : (done := done + sum(counts))], counts).sorted()
            starts, ends = (self.keys.searchsorted(keys ^ 1, side) for side in ("left", "right"))
            hits: list[list[NDArray[np.unsignedinteger]]] = [[] for _ in counts]
            for asker, start, end in np.column_stack([askers, starts, ends])[ends > starts].tolist():
                hits[asker].append(self.places[start:end])
            yield from (sorted(set(np.concatenate(own).tolist())) if own else [] for own in hits)


def candidate_pairs(names: Iterable[str]) -> Iterator[tuple[int, int]]:
    """The positions of every two names that may match, of whatever type: in order, and with the lower first."""
    table = KeyTable(KeyLists.of(keys(name).filed for name in names))
    return ((a, b) for a, found in enumerate(table.candidates()) for b in found if b > a)
