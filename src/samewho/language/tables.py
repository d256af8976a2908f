"""Tables that are drawn with bars, as in Markdown and in the text of a web page."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

_RULE = re.compile(r"(?=.*-)[\s|:+-]+")
# A bar inside a cell has a backslash before it.
_CELL = re.compile(r"(?:\\\||[^|\s])(?:\\\||[^|])*")


def table_rows(lines: Sequence[str]) -> set[int]:
    """The numbers of the lines that a bar opens and closes, or that have bars and adjoin a rule such as `---|---`."""
    rows: set[int] = set()
    for has_bars, run in groupby(range(len(lines)), lambda number: "|" in lines[number]):
        if has_bars:
            numbers = list(run)
            ruled = any(_RULE.fullmatch(lines[number]) for number in numbers[:2])
            rows.update(n for n in numbers if ruled or (lines[n].lstrip()[0] == "|" == lines[n][-1]))
    return rows


def cells(row: str, offset: int) -> Iterator[tuple[int, int]]:
    """The start and the end of each cell of a row that begins at this offset."""
    if not _RULE.fullmatch(row):
        for cell in _CELL.finditer(row):
            yield offset + cell.start(), offset + cell.start() + len(cell[0].rstrip())
