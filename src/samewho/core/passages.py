"""Cuts a text into passages: the unit that a search finds, and in which two entities appear together."""

import re
from collections.abc import Iterator
from itertools import pairwise

from samewho.core.text import Span

# A paragraph is cut between sentences, into passages of up to so many words: three sentences of news.
WORDS = 75
# A longer sentence, such as a list, is cut at the ends of lines, and failing that between words.
MOST_WORDS = 150
# A text with no spaces is cut into words of so many characters.
_WORD = re.compile(r"[^\s>]{1,200}")
# The marks of a quoted e-mail count as space, so that a paragraph is cut alike wherever it is quoted.
_PARAGRAPH = re.compile(r"""\n[ \t\r>]*+\n|\f|(?<=[.!?:"”'’»])\r?\n(?= {2}|\t)""")
_STOP = re.compile(r"""(?<!\w)(\w*+)([.!?…])["”'’»)]*+(?=[\s>]++["“'‘«¿¡(—]*+[A-ZÀ-Þ])""")
# These come before a name. A single letter may be an initial, and ends no sentence either.
_ABBREVIATIONS = frozenset(
    "mr mrs ms dr dra prof sr sra srta st mt sen rep gov gen col lt capt sgt rev hon vs ee lic ing dña mme".split()
)
_LINE = re.compile(r"\n")


def _cut(text: str, pattern: re.Pattern[str], start: int, end: int) -> Iterator[Span]:
    return pairwise([start, *(mark.end() for mark in pattern.finditer(text, start, end)), end])


def _sentences(text: str, start: int, end: int) -> Iterator[Span]:
    stops = _STOP.finditer(text, start, end)
    ends = (
        s.end()
        for s in stops
        if s[2] != "." or not (s[1].lower() in _ABBREVIATIONS or (s[1].isupper() and not s[1][1:]))
    )
    return pairwise([start, *ends, end])


def sentence_spans(text: str) -> Iterator[Span]:
    """By punctuation alone, each with the space before it. Together they are the whole text."""
    return (sentence for paragraph in _cut(text, _PARAGRAPH, 0, len(text)) for sentence in _sentences(text, *paragraph))


def _words(text: str, start: int, end: int) -> list[Span]:
    return [word.span() for word in _WORD.finditer(text, start, end)]


def _pieces(text: str, start: int, end: int) -> Iterator[list[Span]]:
    """The words of each sentence of a paragraph, or of each piece of a very long one."""
    for sentence in _sentences(text, start, end):
        if len(words := _words(text, *sentence)) <= MOST_WORDS:
            yield words
            continue
        for line in _cut(text, _LINE, *sentence):
            words = _words(text, *line)
            yield from (words[first : first + MOST_WORDS] for first in range(0, len(words), MOST_WORDS))


def passage_spans(text: str) -> Iterator[Span]:
    """In order. Every word of the text is in one."""
    for paragraph in _cut(text, _PARAGRAPH, 0, len(text)):
        words: list[Span] = []
        for piece in _pieces(text, *paragraph):
            if words and len(words) + len(piece) > WORDS:
                yield words[0][0], words[-1][1]
                words = []
            words += piece
        if words:
            yield words[0][0], words[-1][1]
