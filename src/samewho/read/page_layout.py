"""The lines of a printed page from the places of its words, with a break between a table's cells.

Distances are in points. Thresholds are in ems: shares of the size of the type.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import NamedTuple, TypeVar

from samewho.read.printed_lines import BREAK

T = TypeVar("T")

# Words whose baselines differ by less are on one line. A raised mark stands at about 0.35, and lines 1 or more apart.
_SAME_LINE = 0.5
# A gap parts two cells if it is this wide, and so many times the line's space. Word pads its cells by a whole em.
_CELL_GAP, _CELL_SPACES = 0.9, 2.5
# A typewriter's space, which is the widest.
_WIDEST_SPACE = 0.6
# Justified lines end within this of each other, and a line's spaces differ by less than this factor.
_FLUSH, _EVEN = 0.1, 1.5
# Edges that differ by less are aligned.
_ALIGNED = 0.03
# A full cell nearly touches the next, and is told by the rows within this many lines.
_NEAR_ROWS = 4
# The next cell may begin this far above the last line of a wrapped one. A jump that is higher is to a new column.
_TALLEST_CELL = 6
# Lines are of two paragraphs if their distance or their size differs from the usual by this factor.
_NEW_PARAGRAPH = 1.25
# What stands before a gap that parts no cells: a bullet, an item's or a line's number, or a speaker.
_LEAD = re.compile(r"\W{1,2}|[\d.]+|\(?\w{1,4}[.)]|.*:")


class Word(NamedTuple):
    text: str
    left: float
    right: float
    # Upwards, as in a PDF.
    baseline: float
    size: float


class Field(NamedTuple):
    """What was typed into a form, and where its box is."""

    text: str
    left: float
    bottom: float
    top: float


@dataclass(slots=True)
class _Run:
    """A line of a paragraph or of a cell."""

    words: list[Word]
    left: float
    right: float
    baseline: float
    size: float
    # What stands between it and the run before.
    opening: str = "\n"
    fields: list[str] = field(default_factory=list)


def arrange(words: Sequence[Word], fields: Sequence[Field] = ()) -> str:
    """The page as `printed_lines.mend` takes it: a row of a table is one line, and a field follows its label."""
    runs = [_run(cell) for cell in _cells(_lines(words))]
    if not runs:
        return f"\n{BREAK}".join(BREAK.join(each.text.splitlines()) for each in fields)
    _part_paragraphs(runs)
    _join_rows(runs)
    for each in fields:
        min(runs, key=lambda run: _distance(run, each)).fields += each.text.splitlines()
    texts = (run.opening + BREAK.join([" ".join(word.text for word in run.words), *run.fields]) for run in runs)
    return "".join(texts).lstrip("\n")


def _run(words: list[Word]) -> _Run:
    usual = sorted(words, key=lambda word: word.size)[len(words) // 2]
    return _Run(words, words[0].left, words[-1].right, usual.baseline, usual.size)


def _lines(words: Sequence[Word]) -> list[list[Word]]:
    lines = [[word] for word in words[:1]]
    for last, word in pairwise(words):
        size = max(last.size, word.size)
        if abs(word.baseline - last.baseline) > _SAME_LINE * size:
            lines.append([])
        lines[-1].append(word)
    return lines


def _near(rows: list[T], n: int) -> list[T]:
    return rows[max(n - _NEAR_ROWS, 0) : n] + rows[n + 1 : n + 1 + _NEAR_ROWS]


def _cells(lines: list[list[Word]]) -> list[list[Word]]:
    edges = [_cell_edges(line, _near(lines, n)) for n, line in enumerate(lines)]
    for n, (last, line) in enumerate(pairwise(lines), 1):
        if line[0].left > last[-1].right and line[0].baseline > last[-1].baseline:
            edges[n].append(line[0].left)
    cells: list[list[Word]] = []
    for n, line in enumerate(lines):
        near = [edge for row in _near(edges, n) for edge in row]
        cells.append(line[:1])
        for word in line[1:]:
            if word.left in edges[n] or sum(abs(word.left - edge) < _ALIGNED * word.size for edge in near) > 1:
                cells.append([])
            cells[-1].append(word)
    return cells


def _cell_edges(line: list[Word], neighbours: list[list[Word]]) -> list[float]:
    """Where words begin after a gap too wide for a space. Justifying a narrow column widens all its spaces alike."""
    gaps = [word.left - last.right for last, word in pairwise(line)]
    if not gaps:
        return []
    size = max(word.size for word in line)
    space = min(min(gaps), _WIDEST_SPACE * size)
    flush = sum(abs(other[-1].right - line[-1].right) < _FLUSH * size for other in neighbours) > 1
    if flush and max(gaps) < _EVEN * min(gaps):
        space = median(gaps)
    least = max(_CELL_GAP * size, _CELL_SPACES * space)
    # A word that is drawn to the left of the one before it is of another cell too.
    return [
        word.left
        for n, (gap, word) in enumerate(zip(gaps, line[1:], strict=True))
        if (gap > least or word.right < line[n].left - size)
        and not ((n == 0 or line[n].text.endswith(":")) and _LEAD.fullmatch(line[n].text))
    ]


def _part_paragraphs(runs: list[_Run]) -> None:
    """Space above a line, or a change of size, shows a paragraph or a heading."""
    drops = [last.baseline - run.baseline for last, run in pairwise(runs)]
    for n, (last, run) in enumerate(pairwise(runs)):
        small, large = sorted((last.size, run.size))
        usual = min((drop for drop in drops[max(n - 2, 0) : n + 3] if drop >= small), default=math.inf)
        if drops[n] > _NEW_PARAGRAPH * usual or large > _NEW_PARAGRAPH * small:
            run.opening = f"\n{BREAK}"


def _is_beside(last: _Run, run: _Run) -> bool:
    """Is it the next cell of a row? A short column that goes on in the middle of a sentence is not."""
    rise = abs(run.baseline - last.baseline)
    if rise <= _SAME_LINE * max(last.size, run.size):
        return True
    return run.left > last.right and rise < _TALLEST_CELL * run.size and not run.words[0].text[0].islower()


def _is_under(last: _Run, run: _Run) -> bool:
    return run.opening == "\n" and run.baseline < last.baseline and run.left < last.right and last.left < run.right


def _join_rows(runs: list[_Run]) -> None:
    margin = max(run.right for run in runs)
    starts = [n for n in range(1, len(runs)) if _is_beside(runs[n - 1], runs[n])]
    for n in starts:
        runs[n].opening = BREAK
    for n in starts:
        # The lines of the cell before this one.
        first = n - 1
        while first and _is_under(runs[first - 1], runs[first]) and runs[first - 1].right < runs[n].left:
            first -= 1
        _join_cell(runs[first:n], runs[n].left)
    for n in starts:
        # The lines of a row's last cell. The next row begins further left.
        end = n + 1
        while end < len(runs) and _is_under(runs[end - 1], runs[end]) and runs[end].left > runs[n - 1].right:
            end += 1
        _join_cell(runs[n:end], margin)


def _join_cell(lines: list[_Run], limit: float) -> None:
    """A line was wrapped if the next word had no room before `limit`. Otherwise the cell holds a list."""
    for last, run in pairwise(lines):
        word = run.words[0]
        wrapped = last.right + (word.right - word.left) + (_CELL_GAP + _WIDEST_SPACE) * run.size > limit
        if not last.words[-1].text.endswith("-"):
            run.opening = " " if wrapped or word.text[0].islower() else BREAK


def _distance(run: _Run, to: Field) -> float:
    """A label stands to the left of its field, or above it."""
    if run.baseline < to.bottom - run.size / 2:
        return math.inf
    return math.hypot(max(to.left - run.right, run.left - to.left, 0), 2 * max(run.baseline - to.top, 0))
