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
# A column of prose has this many rows and words a row, and this share of its rows go on with a sentence.
_PROSE_ROWS, _PROSE_WORDS, _CONTINUING = 3, 2, 0.25
# A column of no more words a row than this has no room for a table.
_NARROW_WORDS = 6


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
    text, bottom = "", 0.0
    for rows in filter(None, _blocks(level)):
        # A sentence may go on at the top of the next column.
        text += "\n" if rows[0][0].middle < bottom else f"\n{BREAK}"
        text += arrange([word for row in rows for word in _words(row, usual)])
        bottom = rows[-1][0].middle
    return f"\n{BREAK}".join([text.lstrip(f"\n{BREAK}"), *(line.text for line in lines if line.sideways)])


def _trimmed(line: Line) -> Line:
    spare = _PADDING * min(line.height, line.right - line.left)
    return line._replace(left=line.left + spare, right=line.right - spare)


def _words_a_row(rows: Sequence[Sequence[Line]]) -> float:
    return median(sum(len(line.text.split()) for line in row) for row in rows)


def _is_prose(lines: Sequence[Line]) -> bool:
    rows = _rows(lines)
    continuing = sum(row[0].text[0].islower() for row in rows)
    return len(rows) >= _PROSE_ROWS and continuing > _CONTINUING * len(rows) and _words_a_row(rows) >= _PROSE_WORDS


def _gutter(lines: Sequence[Line]) -> float | None:
    """Of the places that lie between lines which stand side by side, the one that most do so and fewest cross."""
    gaps = []
    for line in lines:
        near = (other.left for other in lines if abs(other.middle - line.middle) < line.height)
        if beside := [left for left in near if left > line.right]:
            gaps.append((line.right, min(beside)))

    def fitness(place: float) -> int:
        return sum(left < place < right for left, right in gaps) - sum(line.left < place < line.right for line in lines)

    return max(((left + 3 * right) / 4 for left, right in gaps), key=fitness, default=None)


def _blocks(lines: list[Line], *, in_column: bool = False) -> Iterator[list[list[Line]]]:
    """The rows of each. A line that crosses the gutter, such as a headline, ends the columns above it."""
    gutter, rest = _gutter(lines), list[Line]()
    for crossing, group in groupby(lines, lambda line: gutter is None or line.left < gutter < line.right):
        band = list(group)
        left = [line for line in band if gutter is not None and line.right <= gutter]
        right = [line for line in band if gutter is not None and line.left >= gutter]
        if not crossing and _is_prose(left) and _is_prose(right):
            yield _whole_rows(rest, in_column)
            yield from _blocks(left, in_column=True)
            yield from _blocks(right, in_column=True)
            rest = []
        else:
            rest += band
    yield _whole_rows(rest, in_column)


def _whole_rows(lines: Sequence[Line], in_column: bool) -> list[list[Line]]:
    """Justifying a narrow column sets its words so far apart that OCR finds each by itself."""
    rows = _rows(lines)
    if not (in_column and rows and _words_a_row(rows) <= _NARROW_WORDS):
        return rows
    return [[row[0]._replace(text=" ".join(line.text for line in row), right=row[-1].right)] for row in rows]


def _rows(lines: Sequence[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in lines:
        if not rows or line.middle - rows[-1][0].middle > _SAME_ROW * line.height:
            rows.append([])
        rows[-1].append(line)
    return [sorted(row, key=lambda line: line.left) for row in rows]


def _words(row: Sequence[Line], usual_height: float) -> Iterator[Word]:
    """OCR places lines only, so each character gets an equal share of its line."""
    for line in row:
        is_usual = usual_height / _OTHER_SIZE < line.height < usual_height * _OTHER_SIZE
        size, step = (usual_height if is_usual else line.height) / _EMS, (line.right - line.left) / len(line.text)
        for word in re.finditer(r"\S+", line.text):
            yield Word(word[0], line.left + step * word.start(), line.left + step * word.end(), -row[0].middle, size)
