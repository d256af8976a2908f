"""Cuts a text into words and punctuation, and notes the space before each."""

import re
import sys
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache

import numpy as np

from samewho.core import Lang
from samewho.language.integers import Integers, integers
from samewho.language.layout import pieces
from samewho.lexicon import LEXICONS

# These keep their full stop. A word that often ends a sentence, such as "no" or "sat", is not among them.
_ABBREVIATIONS: dict[Lang, str] = {
    "en": """mr mrs ms messrs dr prof st mt ft jr sr rev hon gen col lt sgt capt cmdr adm maj gov sen rep inc corp co
    ltd bros dept ave blvd rd vs etc jan feb aug sep sept oct nov dec calif fla ariz conn colo okla tenn ph.d""",
    "es": "sr sra srta sres dr dra dña ud uds lic ing prof gral excmo excma ilmo ilma avda cía ltda inc núm pág etc",
}
_CLITIC = r"'(?:s|re|ve|ll|d|m)\b"
_CONTRACTIONS: dict[Lang, str] = {"en": rf"\w+(?=n't\b)|n't\b|(?<=[\w.]){_CLITIC}|", "es": ""}
_LINE_BREAK = re.compile(r"[\r\n\f\v\x85\u2028\u2029]")


def _pattern(lang: Lang) -> re.Pattern[str]:
    abbreviations = "|".join(map(re.escape, _ABBREVIATIONS[lang].split()))
    return re.compile(
        rf"""[^\W_]+(?=\ |$)
        |(?:https?://|www\.)[^\s<>"]*[\w/]|\w[\w.+-]*@\w[\w-]*(?:\.\w[\w-]*)*
        |(?:ee\.\ ?uu|{abbreviations})\.|(?<![\w'])(?:[^\W\d_]\.)+(?:[^\W\d_]\b)?
        |\d+(?:[.,:/]\d+)+\w*
        |{_CONTRACTIONS[lang]}\w+(?:&\w+|(?!{_CLITIC})'\w+|\.(?:com|org|net)\b)*
        |([-.=*#~!?])\1*|\S""",
        re.VERBOSE | re.IGNORECASE,
    )


_TOKEN = {lang: _pattern(lang) for lang in _ABBREVIATIONS}


class Gap(IntEnum):
    """What stands before a token."""

    NOTHING = 0
    SPACE = 1
    # A tab or several spaces, as between the cells of a table.
    WIDE = 2
    # A line break inside a paragraph.
    LINE = 3
    PARAGRAPH = 4


@dataclass(slots=True)
class Tokens:
    """Each list has an item for each token. `starts` and `ends` are offsets into the untouched text."""

    words: list[str] = field(default_factory=list)
    starts: Integers = field(default_factory=integers)
    ends: Integers = field(default_factory=integers)
    gaps: list[Gap] = field(default_factory=list)
    # The tokens that surely open a sentence, besides those that open a paragraph: "He" in "Mrs. Q. He left".
    after_initials: list[int] = field(default_factory=list)


def tokenize(text: str, lang: Lang) -> Tokens:
    tokens, paragraph = Tokens(), -1
    for piece in pieces(text, LEXICONS[lang]):
        found = list(_TOKEN[lang].finditer(piece.text))
        starts = piece.locate(np.fromiter(map(re.Match.start, found), np.intp)).tolist()
        ends = piece.locate(np.fromiter(map(re.Match.end, found), np.intp), ends=True).tolist()
        if tokens.words and len(tokens.words[-1]) == 2 and tokens.words[-1].isupper():
            tokens.after_initials.append(len(tokens.words))
        tokens.gaps.append(Gap.SPACE if piece.paragraph == paragraph else Gap.PARAGRAPH)
        tokens.gaps += [_gap(text[end:start]) for end, start in zip(ends, starts[1:], strict=False)]
        tokens.words += map(sys.intern, map(re.Match.group, found))
        tokens.starts.extend(starts)
        tokens.ends.extend(ends)
        paragraph = piece.paragraph
    return tokens


@lru_cache(maxsize=256)
def _gap(between: str) -> Gap:
    if _LINE_BREAK.search(between):
        return Gap.LINE
    if "\t" in between or "   " in between:
        return Gap.WIDE
    return Gap.SPACE if any(map(str.isspace, between)) else Gap.NOTHING
