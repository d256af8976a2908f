"""Cuts a text into pieces that a parser reads well, and maps their offsets back to the untouched text.

A piece is a paragraph, heading, list item or cell with its hard wraps undone, its spaces and accents in one form, and
no invisible characters or marks of quotation. A long paragraph is cut at sentence ends, so that memory does not depend
on a document's length.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from samewho.language.header_fields import LINE, without_marks
from samewho.language.tables import cells, table_rows
from samewho.language.threads import find_thread
from samewho.lexicon import Lexicon

LONGEST_PIECE = 3000
# Longer runs without a space are encoded data or addresses, and spaCy's tokenizer takes quadratic time on them.
LONGEST_WORD = 100
# Nobody hard-wraps at a greater width; longer lines are paragraphs.
WIDEST_WRAP = 135
# Lines narrower than this are prose only if they hold a word in lower case; otherwise they are a list of names.
NARROWEST_WRAP = 45
# A line was wrapped if the next word would have taken it past this share of the usual width.
FULL_LINE = 0.8

_ITEM = re.compile(r"(?:[-*•|]|#{1,6}|\d{1,3}[.)])\s|[A-ZÁ-Ú][\w .]{0,24}:\s|[—―] ?[A-ZÁ-Ú¿¡]")
# A turn of a transcript: perhaps a time, then a few words and a colon.
_TURN = re.compile(
    r"(?:[\[(]?\d[\d:./, -]{2,22}(?:[AaPp][Mm])?[\])]?[ -]{1,3})?(?:[^\W\d_][\w.'’-]*+ ?){1,5}(?:\([^()]{1,40}\))?:\s"
)
_LOWER_WORD = re.compile(r"(?<!\S)[a-zá-ú]")
_INITIAL = re.compile(r"\b[A-Z]\.\s+(?=([A-ZÁ-Ú][a-zá-ú]+)\b)")
_SENTENCE_END = re.compile(r"[^\sA-Z]{2}[.!?][\"”’»)]?\s+(?=[\"“«¿¡]?[A-ZÁ-Ú])")
_SPACE = re.compile(r"\s+")
_IRREGULAR = re.compile(
    rf"""(?P<space>(?<!\S)\S{{{LONGEST_WORD},}}\s*|[\s\x00-\x1f]{{2,}}|[^\S ]|[\x00-\x1f\ud800-\udfff])
    |(?P<nothing>[\xad\u200b-\u200f\u2060\ufeff]+|\*{{1,3}}(?=[\w\[])|(?<=[\w.,)])\*{{1,3}}|(?<!\w)_{{1,2}}(?=[^\W_])
        |(?<=[^\W_])_{{1,2}}(?!\w)|\[(?=[^\[\]]{{1,200}}\]\()|\]\([^()\s]{{1,500}}\)|^\#{{1,6}}[ ])
    |(?P<accented>\w[\u0300-\u036f]+|[\ufb00-\ufb06])
    |(?P<quote>``|'')""",
    re.VERBOSE,
)
# Most paragraphs have nothing irregular, and this tells so more quickly.
_REGULAR = re.compile(rf"(?!.*'')(?:[!\"$-)+-Za-z¡-¬À-ÿ–—‘-”€]{{1,{LONGEST_WORD - 1}}}+(?: |\Z))*+")


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    paragraph: int
    # Runs of `text` that keep their length: where each begins and ends here, and where in the document.
    cuts: list[int]
    origins: list[int]

    def locate(self, offsets: NDArray[np.int64], *, ends: bool = False) -> NDArray[np.int64]:
        """The document's offsets for these of the piece. An end stays before whatever was dropped after it."""
        if len(self.cuts) == 1:
            return offsets + self.origins[0]
        cuts, origins = np.array(self.cuts), np.array(self.origins)
        if not ends:
            run = np.searchsorted(cuts, offsets, "right") - 1
            return np.asarray(origins[run] + offsets - cuts[run])
        run = np.searchsorted(cuts, offsets, "left")
        run -= cuts[np.minimum(run, len(cuts) - 1)] != offsets
        return np.asarray(origins[run] + offsets - cuts[run])


def pieces(text: str, lexicon: Lexicon) -> list[Piece]:
    continues, text = find_thread(text).continues, without_marks(text)
    tidied = (
        _tidy(text[start:end], start, number)
        for number, paragraph in enumerate(_paragraphs(text, continues))
        for start, end in _cut(text, *paragraph, lexicon)
    )
    return [piece for piece in tidied if piece.text.strip()]


def _paragraphs(text: str, continues: Mapping[int, bool]) -> Iterator[tuple[int, int]]:
    """`continues` settles it for some lines, which are known by their first letter's offset."""
    lines = [(match.start(), match.group().rstrip()) for match in LINE.finditer(text)]
    # To the lines around it, a table's row is a blank line.
    rows = dict(lines[number] for number in table_rows([line for _, line in lines]))
    lines = [(offset, "" if offset in rows else line) for offset, line in lines]
    widths = sorted(len(line) for _, line in lines if line)
    width = widths[len(widths) * 9 // 10] if widths else 0
    # Where an indent marks each paragraph, a first line goes on however short it is, as when a dateline was cut off.
    indented = sum(a.endswith((".", '"')) and _indent(b) > 1 + _indent(a) for (_, a), (_, b) in pairwise(lines)) > 1
    start = None
    for (offset, line), (next_offset, following) in pairwise([*lines, (len(text), "")]):
        if offset in rows:
            yield from cells(rows[offset], offset)
        if line and start is None:
            start = offset + _indent(line)
        known = continues.get(next_offset + _indent(following)) if following else None
        wrapped = _wrapped(line, following, width, full=indented and not offset) if known is None else known
        if start is not None and not wrapped:
            yield start, offset + len(line)
            start = None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _wrapped(line: str, following: str, width: int, *, full: bool) -> bool:
    """Does the paragraph go on in the following line?"""
    rest = following.lstrip()
    if not rest or line.startswith("#"):
        return False
    if _TURN.match(rest) and (_TURN.match(line) or rest[0] in "[("):
        return False
    if rest[0].islower():
        return True
    if width > WIDEST_WRAP or _indent(following) > _indent(line) or _ITEM.match(rest):
        return False
    if line.isupper() and not rest.isupper():
        return False
    prose = width >= NARROWEST_WRAP or _LOWER_WORD.search(line) is not None
    return prose and (full or len(line) + 1 + len(rest.split(maxsplit=1)[0]) > FULL_LINE * width)


def _cut(text: str, start: int, end: int, lexicon: Lexicon) -> Iterator[tuple[int, int]]:
    # The full stop of an initial also ends the sentence in "Mrs. Q. He left", which the parser does not see.
    stops = [m.end() for m in _INITIAL.finditer(text, start, end) if _opens_sentence(m[1].lower(), lexicon)]
    for first, last in pairwise([start, *stops, end]):
        while last - first > LONGEST_PIECE:
            window = first + LONGEST_PIECE // 2, first + LONGEST_PIECE
            gap = _SENTENCE_END.search(text, *window) or _SPACE.search(text, *window)
            cut = gap.end() if gap else window[1]
            yield first, cut
            first = cut
        yield first, last


def _opens_sentence(word: str, lexicon: Lexicon) -> bool:
    return word in lexicon.pronouns or word in lexicon.determiners


def _tidy(raw: str, origin: int, paragraph: int) -> Piece:
    parts: list[str] = []
    cuts, origins = [0], [origin]
    done = length = 0
    for match in () if _REGULAR.fullmatch(raw) else _IRREGULAR.finditer(raw):
        kept = raw[done : match.start()]
        spaced = (kept or (parts[-1] if parts else " ")).endswith(" ")
        if match.lastgroup == "accented":
            new = unicodedata.normalize("NFKC", match.group())
        else:
            new = {"space": "" if spaced else " ", "nothing": "", "quote": '"'}[match.lastgroup or ""]
        parts += filter(None, (kept, new))
        length += len(kept)
        cuts += length, length + len(new)
        origins += origin + match.start(), origin + match.end()
        length += len(new)
        done = match.end()
    return Piece("".join([*parts, raw[done:]]).replace("’", "'").rstrip(), paragraph, cuts, origins)
