"""Restores the usual case of text in capitals, which a tagger would otherwise read as one long name."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from samewho.core import Lang
from samewho.lexicon import LEXICONS
from samewho.lexicon.name_frequencies import given_name_share, surname_share
from samewho.lexicon.nouns import common_words, noun

_WORD = re.compile(r"([^\W\d_]+)")
_CAPITALS = r"[A-ZÀ-Þ][A-ZÀ-Þ'-]*+(?!\w)"
_SHOUT = re.compile(rf"(?<![\w.]){_CAPITALS}(?:[^\w\n]{{1,3}}(?:\d[\d.,]*+\s)?{_CAPITALS})++")
_INSIDE_SENTENCE = re.compile(r"(?<=[\w,] )[^\W\d_]+")
# An unknown word of up to this length is more likely an acronym than a name.
LONGEST_ACRONYM = 4
# The share of people above which a word is taken for a given name or a surname.
FAMILIAR_NAME = 5e-5


def restore_case(texts: Sequence[str], lang: Lang) -> list[str]:
    """The same texts, of the same lengths. A word takes the case that it has elsewhere in them, where it can."""
    if not any(map(_SHOUT.search, texts)):
        return list(texts)
    usual: dict[str, str] = {}
    for text in texts:
        for word in _INSIDE_SENTENCE.findall(_SHOUT.sub("\n", text)):
            if word.islower() or word.lower() not in usual:
                usual[word.lower()] = word
    return [_SHOUT.sub(lambda shout: _recase(shout, usual, lang), text) for text in texts]


def _recase(shout: re.Match[str], usual: Mapping[str, str], lang: Lang) -> str:
    parts = _WORD.split(shout.group())
    words = parts[1::2]
    if max(map(len, words)) < LONGEST_ACRONYM and len(shout.group().split()) < 4:
        return shout.group()  # A few acronyms side by side, such as "EE UU" or "BBC TV".
    # Capitals amid ordinary prose mark a name; a line of them is a headline.
    amid_prose = 2 * len(shout.group()) < len(shout.string)
    plain = LEXICONS[lang].stop_words if amid_prose else common_words(lang)
    new = [_recase_word(word, usual, plain, lang) for word in words]
    for n, (first, second) in enumerate(pairwise(words)):
        if parts[2 * n + 2] == " " and _is_name(first.capitalize(), second.capitalize(), new[n], lang):
            new[n : n + 2] = first.capitalize(), second.capitalize()
    if shout.start() == 0:
        new[0] = words[0][0] + new[0][1:]
    parts[1::2] = [recased if len(recased) == len(word) else word for word, recased in zip(words, new, strict=True)]
    return "".join(parts)


def _recase_word(word: str, usual: Mapping[str, str], plain: frozenset[str], lang: Lang) -> str:
    lower = word.lower()
    if len(word) == 1:
        return lower if lower in LEXICONS[lang].stop_words or lower == "s" else word
    if lower in usual:
        return usual[lower]
    if lower in plain or (
        len(lower) > LONGEST_ACRONYM and lower[:-1] in plain and lower[-1] in "sd" and not surname_share(word)
    ):
        return lower
    familiar = lower in common_words(lang) or max(given_name_share(word), surname_share(word)) > FAMILIAR_NAME
    return word.capitalize() if familiar or len(word) > LONGEST_ACRONYM else word


def _is_name(first: str, second: str, first_recased: str, lang: Lang) -> bool:
    """Everyday words can still make a name together, as in "New York" and "Bill Gates"."""
    if not {first.lower(), second.lower()}.isdisjoint(LEXICONS[lang].stop_words):
        return False
    if noun(f"{first} {second}", lang).senses:
        return True
    opens = given_name_share(first) > FAMILIAR_NAME or (first_recased.istitle() and surname_share(first) > 0)
    return opens and surname_share(second) > FAMILIAR_NAME / 2
