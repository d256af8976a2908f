"""Finds the names that match without comparing all pairs."""

from collections.abc import Iterable, Iterator

from samewho.names.blocking import anchors, offers
from samewho.names.calibration import judge
from samewho.names.comparison import Name, read, weigh
from samewho.names.pairs import ALIAS, Aliases
from samewho.names.result import Match


def shared_type(a: str | None, b: str | None) -> str | None:
    """The type under which to compare two names. Where taggers disagree, neither is trusted."""
    return a if a == b or b is None else b if a is None else None


class _Postings:
    """The numbers filed under each key. Most keys have one, and millions of lists would be slow to collect."""

    def __init__(self) -> None:
        self._first: dict[str, int] = {}
        self._others: dict[str, list[int]] = {}

    def file(self, number: int, keys: Iterable[str]) -> None:
        for key in keys:
            if self._first.setdefault(key, number) != number:
                self._others.setdefault(key, []).append(number)

    def under(self, keys: Iterable[str]) -> set[int]:
        found = set()
        for key in filter(self._first.__contains__, keys):
            found.add(self._first[key])
            found.update(self._others.get(key, ()))
        return found


class NameIndex:
    """Names with their types, numbered from 0 in the order in which they were added."""

    def __init__(self, items: Iterable[tuple[str, str | None]] = (), *, aliases: Aliases | None = None) -> None:
        self._aliases = aliases
        self._names: list[Name] = []
        self._types: list[str | None] = []
        self._anchors = _Postings()
        # Offers are many, and `pairs` can do without them, so they are filed only when `candidates` needs them.
        self._offers = _Postings()
        self._offers_filed = 0
        for name, type in items:
            self.add(name, type)

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, number: int) -> tuple[str, str | None]:
        return self._names[number].text, self._types[number]

    def add(self, name: str, type: str | None = None) -> int:
        """Files a name and returns its number. A name that is added twice gets two numbers."""
        number, parsed = len(self._names), Name(name)
        self._names.append(parsed)
        self._types.append(type)
        self._anchors.file(number, anchors(parsed, type, self._aliases))
        return number

    def _anchored_in(self, name: Name, type: str | None) -> set[int]:
        return self._anchors.under(offers(name, type, self._aliases))

    def candidates(self, name: str, type: str | None = None) -> list[int]:
        """The numbers of the names that may match this one, which need not be in the index."""
        for number in range(self._offers_filed, len(self)):
            self._offers.file(number, set(offers(self._names[number], self._types[number], self._aliases)))
        self._offers_filed = len(self)
        parsed = read(name)
        return sorted(self._anchored_in(parsed, type) | self._offers.under(anchors(parsed, type, self._aliases)))

    def _compare(self, name: Name, type: str | None, number: int) -> Match:
        other = self._names[number]
        found = judge(weigh(name, other, shared_type(type, self._types[number])))
        if self._aliases and found.relation != "equal" and (name.text, other.text) in self._aliases:
            return ALIAS
        return found

    def matches(self, name: str, type: str | None = None) -> list[tuple[int, Match]]:
        """The candidates that do match, each with how this name stands to it."""
        parsed = read(name)
        compared = ((number, self._compare(parsed, type, number)) for number in self.candidates(name, type))
        return [(number, found) for number, found in compared if found.match]

    def pairs(self) -> Iterator[tuple[int, int]]:
        """Every two names of the index that may match, once, with the lower number first."""
        seen: dict[int, list[int]] = {}
        for number, name in enumerate(self._names):
            others = self._anchored_in(name, self._types[number])
            others.difference_update((number,), seen.pop(number, ()))
            for other in sorted(others):
                if other < number:
                    yield other, number
                else:
                    seen.setdefault(other, []).append(number)
                    yield number, other

    def matched_pairs(self) -> Iterator[tuple[int, int, Match]]:
        """Every two names of the index that match, with how the first stands to the second."""
        for a, b in self.pairs():
            found = self._compare(self._names[a], self._types[a], b)
            if found.match:
                yield a, b, found
