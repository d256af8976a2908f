"""The parts of speech that a word can be, for code that has a text and no parse of it."""

from functools import cache
from typing import Literal, cast

from samewho.core import Lang
from samewho.lexicon.nouns import data_lines

# A Spanish noun is "masculine" or "feminine" if it always is. "third" is a finite verb of the third person, and
# "verb" any other; in English, "verb" is the plain form and "past" the past tense or participle.
WordClass = Literal[
    "noun", "masculine", "feminine", "adjective", "adverb", "verb", "third", "past", "nonfinite", "other"
]


@cache
def _table(lang: Lang) -> dict[str, str]:
    return dict(line.split("\t") for line in data_lines(f"classes_{lang}.tsv.gz"))


def word_classes(word: str, lang: Lang) -> list[WordClass]:
    """The classes of a word in lower case, the commonest first. Empty if it is unknown."""
    return cast(list[WordClass], _table(lang).get(word, "").split())
