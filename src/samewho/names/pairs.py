"""Pairs of names that the user declares to match."""

from collections.abc import Iterable
from functools import lru_cache

from samewho.lexicon.name_words import ARTICLES, fold
from samewho.names.result import Match
from samewho.names.words import split

ALIAS = Match(True, 1.0, "alias", "equal")


@lru_cache(maxsize=1 << 14)
def plain(name: str) -> str:
    """A name without case, accents, punctuation, spaces or opening article. Titles stay: Mrs Blair is not Mr Blair."""
    words = split(name)
    return "".join(words[1:] if len(words) > 1 and words[0] in ARTICLES else words) or fold(name).strip()


class Aliases:
    """Pairs that the user declares to be one name."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._partners: dict[str, set[str]] = {}
        for a, b in pairs:
            self._partners.setdefault(plain(a), set()).add(plain(b))
            self._partners.setdefault(plain(b), set()).add(plain(a))

    def partners(self, name: str) -> frozenset[str]:
        """The plain forms of the names that this one was paired with."""
        return frozenset(self._partners.get(plain(name), ()))

    def __contains__(self, pair: tuple[str, str]) -> bool:
        return plain(pair[1]) in self._partners.get(plain(pair[0]), ())

    def __bool__(self) -> bool:
        return bool(self._partners)
