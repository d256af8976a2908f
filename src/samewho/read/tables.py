"""CSV and TSV files, as spreadsheets and scripts save them."""

import csv
import re
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from samewho.model import InputError
from samewho.read.decoding import open_text

# How many lines are read to find the delimiter.
_SAMPLE = 50
_EXCEL_HINT = re.compile(r"sep=(.)\s*")
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*"')


class Row(NamedTuple):
    line: int
    cells: list[str]


def column_name(cell: str) -> str:
    """Makes "Name A", "name-a" and "NAME_A" one name."""
    return re.sub(r"[\W_]+", "_", cell.casefold()).strip("_")


def _delimiter(lines: list[str]) -> str:
    """The one that parts the most lines. Names hold commas, so a comma wins only if no other does as well."""
    bare = [_QUOTED_CELL.sub("", line) for line in lines]
    return max("\t;|,", key=lambda delimiter: sum(delimiter in line for line in bare))


def _tab_separated(lines: Iterator[str], first: int) -> Iterator[Row]:
    """Most TSV files have no quoting, so a quotation mark is text unless a pair of them encloses the whole cell."""
    for number, line in enumerate(lines, first):
        cells = line.rstrip("\r\n").split("\t")
        yield Row(number, [c[1:-1].replace('""', '"') if _QUOTED_CELL.fullmatch(c) else c for c in cells])


def _quoted(lines: Iterator[str], first: int, delimiter: str, path: Path) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = first
    try:
        for cells in reader:
            yield Row(number, cells)
            number = first + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"{path}, line {number}: the row cannot be read ({error}). Close each quotation mark, and double those "
            "inside a cell."
        ) from None


def _rows(lines: Iterator[str], path: Path) -> Iterator[Row]:
    sample = list(islice(lines, _SAMPLE))
    if any("\0" in line for line in sample):
        raise InputError(f"{path} is not a text table. Save it as CSV or TSV, in UTF-8.")
    hint = _EXCEL_HINT.fullmatch(sample[0]) if sample else None
    delimiter, first = (hint[1], 2) if hint else (_delimiter(sample), 1)
    lines = chain(sample[first - 1 :], lines)
    return _tab_separated(lines, first) if delimiter == "\t" else _quoted(lines, first, delimiter, path)


def read_table(path: Path) -> Iterator[Row]:
    """The rows that hold anything, with their cells trimmed. The delimiter is a tab, a comma, a semicolon or a bar."""
    try:
        with open_text(path) as text:
            for line, cells in _rows(iter(text), path):
                trimmed = [cell.strip() for cell in cells]
                if any(trimmed):
                    yield Row(line, trimmed)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path} cannot be read: {cause}. Give the path of a CSV or TSV file.") from None
