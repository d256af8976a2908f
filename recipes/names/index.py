"""Finds the matches among a million names in memory, by the keys that a store keeps in a table."""

import gc
from collections.abc import Iterable, Iterator

from recipes.names.postings import Postings, join
from samewho.names.blocking import anchors_and_offers
from samewho.names.calibration import judge
from samewho.names.comparison import Name, read, shared_type, weigh
from samewho.names.pairs import ALIAS, Aliases
from samewho.names.result import Match


class NameIndex:
    """Names with their types, numbered from 0 in the order in which they were added."""

    def __init__(self, items: Iterable[tuple[str, str | None]] = (), *, aliases: Aliases | None = None) -> None:
        self._aliases = aliases
        self._names: list[Name] = []
        self._types: list[str | None] = []
        self._anchors, self._offers = Postings(), Postings()
        # Nothing made here is garbage, and searching it again and again would take a sixth of the time.
        collecting = gc.isenabled()
        gc.disable()
        try:
            for name, type in items:
                self.add(name, type)
        finally:
            if collecting:
                gc.enable()

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, number: int) -> tuple[str, str | None]:
        return self._names[number].text, self._types[number]

    def add(self, name: str, type: str | None = None) -> int:
        """Files a name and returns its number. A name that is added twice gets two numbers."""
        number, parsed = len(self._names), Name(name)
        own, offered = anchors_and_offers(parsed, type, self._aliases)
        self._names.append(parsed)
        self._types.append(type)
        self._anchors.add(own)
        self._offers.add(offered)
        return number

    def candidates(self, name: str, type: str | None = None) -> list[int]:
        """The numbers of the names that may match this one, which need not be in the index."""
        own, offered = anchors_and_offers(read(name), type, self._aliases)
        return sorted(self._anchors.under(offered) | self._offers.under(own))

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
        return join(self._anchors, self._offers)

    def matched_pairs(self) -> Iterator[tuple[int, int, Match]]:
        """Every two names of the index that match, with how the first stands to the second."""
        for a, b in self.pairs():
            found = self._compare(self._names[a], self._types[a], b)
            if found.match:
                yield a, b, found
