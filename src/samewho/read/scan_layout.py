"""The order in which to read the lines that OCR found: prose a column at a time, and all else a row at a time."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import median
from typing import NamedTuple

from samewho.read.page_layout import Word, arrange
from samewho.read.printed_lines import BREAK

# A line's box is this many ems high, and has this share of its height to spare at either end.
_EMS, _PADDING = 1.3, 0.25
# The height of a box varies with its letters. Type is of another size only if it differs by this factor.
_OTHER_SIZE = 1.5
# Lines whose middles differ by less than this share of their height are in one row.
_SAME_ROW = 0.4
# A column of prose has this many words a line, and this share of its lines go on with a sentence.
_PROSE_WORDS, _CONTINUING = 3, 0.25


class Line(NamedTuple):
    """In pixels, from the top left."""

    text: str
    left: float
    right: float
    middle: float
    height: float
    # Whether it is beyond doubt that this is writing.
    sure: bool = True
    # It runs up or down a margin, and has no place among the others.
    sideways: bool = False


def text_of(lines: Sequence[Line]) -> str:
    """The page as `printed_lines.mend` takes it. Empty if nothing in it is surely writing."""
    if not any(line.sure for line in lines):
        return ""
    level = sorted((_trimmed(line) for line in lines if not line.sideways), key=lambda line: line.middle)
    usual = median(line.height for line in level) if level else 0
    words = [word for block in _blocks(level) for row in _rows(block) for word in _words(row, usual)]
    return f"\n{BREAK}".join([arrange(words), *(line.text for line in lines if line.sideways)])


def _trimmed(line: Line) -> Line:
    spare = _PADDING * min(line.height, line.right - line.left)
    return line._replace(left=line.left + spare, right=line.right - spare)


def _is_prose(lines: Sequence[Line]) -> bool:
    continuing = sum(line.text[0].islower() for line in lines)
    return continuing > _CONTINUING * len(lines) and median(len(line.text.split()) for line in lines) >= _PROSE_WORDS


def _gutter(lines: Sequence[Line]) -> float | None:
    """The place that most often lies between two lines which stand side by side."""
    gaps = []
    for line in lines:
        beside = [
            other.left for other in lines if other.left > line.right and abs(other.middle - line.middle) < line.height
        ]
        if beside:
            gaps.append((line.right, min(beside)))
    places = [(left + 3 * right) / 4 for left, right in gaps]
    return max(places, key=lambda place: sum(left < place < right for left, right in gaps), default=None)


def _blocks(lines: list[Line]) -> Iterator[list[Line]]:
    """A line that crosses the gutter, such as a headline, ends the columns above it."""
    gutter = _gutter(lines)
    if gutter is None:
        yield lines
        return
    rest: list[Line] = []
    for crossing, group in groupby(lines, lambda line: line.left < gutter < line.right):
        band = list(group)
        left, right = [line for line in band if line.right <= gutter], [line for line in band if line.left >= gutter]
        if not crossing and _is_prose(left) and _is_prose(right):
            yield from [rest, *_blocks(left), *_blocks(right)]
            rest = []
        else:
            rest += band
    yield rest


def _rows(lines: Sequence[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in lines:
        if not rows or line.middle - rows[-1][0].middle > _SAME_ROW * line.height:
            rows.append([])
        rows[-1].append(line)
    return rows


def _words(row: Sequence[Line], usual_height: float) -> Iterator[Word]:
    """OCR places lines only, so each character gets an equal share of its line."""
    for line in sorted(row, key=lambda line: line.left):
        is_usual = usual_height / _OTHER_SIZE < line.height < usual_height * _OTHER_SIZE
        size, step = (usual_height if is_usual else line.height) / _EMS, (line.right - line.left) / len(line.text)
        for word in re.finditer(r"\S+", line.text):
            yield Word(word[0], line.left + step * word.start(), line.left + step * word.end(), -row[0].middle, size)
