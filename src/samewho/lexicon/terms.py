"""The words by which contexts are compared."""

import re
from collections.abc import Iterable
from functools import lru_cache

from samewho.lexicon import LEXICONS
from samewho.lexicon.name_words import fold

_WORD = re.compile(r"[^\W_]{2,40}")
_STOP_WORDS = frozenset(fold(word) for lexicon in LEXICONS.values() for word in lexicon.stop_words)


@lru_cache(maxsize=1 << 15)
def _terms_of_word(word: str) -> tuple[str, ...]:
    found = (part for part in _WORD.findall(fold(word)) if part not in _STOP_WORDS)
    return tuple(part[:-1] if len(part) > 3 and part[-1] == "s" and part[-2] != "s" else part for part in found)


def terms_of_words(words: Iterable[str]) -> list[str]:
    return [term for word in words for term in _terms_of_word(word)]


def terms(text: str) -> list[str]:
    """The text's words in order: folded, without a plural's "s", and without the stop words of either language."""
    return terms_of_words(text.split())


@lru_cache(maxsize=1 << 15)
def terms_of_name(name: str) -> tuple[str, ...]:
    """`terms`, for short phrases that recur."""
    return tuple(terms(name))


def spellings(text: str) -> dict[str, str]:
    """Each term, with the first word of the text that gives it."""
    return {term: word for word in reversed(dict.fromkeys(_WORD.findall(text))) for term in _terms_of_word(word)}


def searchable(name: str) -> str:
    """The form in which names are searched: no case, accents or dots, and single spaces."""
    return " ".join(fold(name).replace(".", "").split())
