"""Names that OCR has misread: "Rarnan" for "Raman", and "Kess1er" for "Kessler"."""

import re

from samewho.lexicon.name_frequencies import shares
from samewho.lexicon.name_words import fold

# What looks alike in print, once it is in lower case.
_ALIKE = str.maketrans("i1!|058", "llllosb")
_RUN_TOGETHER = {"rn": "m", "vv": "w", "c": "e", "el": "d"}
# Shorter words are initials, numerals and acronyms, in which each character counts: "A1" is not "Al".
_FEWEST_LETTERS = 4
WORD = re.compile(r"[\w!|]+")


def outline(text: str) -> str:
    """The same for texts that OCR takes for one another."""
    text = fold(text).translate(_ALIKE)
    for letters, look in _RUN_TOGETHER.items():
        text = text.replace(letters, look)
    return text


def may_be_misread(word: str) -> bool:
    """A word that our lists have is taken to be right: Marla is no slip for Maria, nor Stem for Stern."""
    folded = fold(word)
    listed = any(folded in shares(section) for section in ("female", "male", "surname", "place", "thing", "ordinary"))
    return len(word) >= _FEWEST_LETTERS and 2 * sum(map(str.isalpha, word)) > len(word) and not listed


def is_misread(name: str, twin: str) -> bool:
    """Of two names with one outline, whether the first may be a slip for the second."""
    right = set(WORD.findall(fold(twin)))
    return all(may_be_misread(word) for word in WORD.findall(fold(name)) if word not in right)
