"""CSV and TSV files, as spreadsheets and scripts save them."""

import csv
import re
import unicodedata
import zlib
from collections import deque
from collections.abc import Container, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from samewho.core import InputError
from samewho.read.decoding import open_text, refuse_binary
from samewho.read.limits import LONGEST_RECORD, lines_of

# How many lines are read to find the delimiter.
_SAMPLE = 50
_EXCEL_HINT = re.compile(r"sep=(.)\s*")
_QUOTED_CELL = re.compile(r'"(?:[^"]++|"")*+"')
# A quoted cell among others. It may run over several lines, and past the end of the sample.
_CELL_IN_QUOTES = re.compile(r'(?<![^\t;|,\r\n]) *"(?:[^"]++|"")*+(?:"(?![^\t;|,\r\n])|\Z)')
_NO_DELIMITER = "\x1f"


class Row(NamedTuple):
    line: int
    cells: list[str]


class BadRow(NamedTuple):
    line: int
    problem: str


def column_name(cell: str) -> str:
    """Makes "Name A", "name-a" and "NAME_A" one name."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFC", cell).casefold()).strip("_")


def _delimiter(lines: list[str]) -> str:
    """The one that parts the most lines. Names hold commas, so a comma wins only if no other does as well."""
    bare = _CELL_IN_QUOTES.sub("", "".join(lines)).splitlines()
    return max("\t;|,", key=lambda delimiter: sum(delimiter in line for line in bare))


class _Lines(Iterator[str]):
    """Remembers the lines of the row being read, so that a stray quotation mark costs that row and no other."""

    def __init__(self, lines: Iterator[str]) -> None:
        self.taken: list[str] = []
        self._lines, self._returned = lines, deque[str]()

    def __next__(self) -> str:
        self.taken.append(self._returned.popleft() if self._returned else next(self._lines))
        return self.taken[-1]

    def keep_first(self) -> None:
        self._returned.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]


def _unquoted(line: str, delimiter: str) -> list[str]:
    """Most TSV files have no quoting, so a quotation mark is text unless a pair of them encloses the whole cell."""
    cells = line.rstrip("\r\n").split(delimiter)
    return [c[1:-1].replace('""', '"') if _QUOTED_CELL.fullmatch(c) else c for c in cells]


def _parted(text: Iterator[str], number: int, delimiter: str) -> Iterator[Row | BadRow]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_RECORD))
    lenient = delimiter in ("\t", _NO_DELIMITER)
    lines, width = _Lines(text), 0
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=not lenient, strict=True)
    while True:
        try:
            cells: list[str] | None = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cells = None
            problem = f"the row cannot be read ({error}). Close each quotation mark, and double those inside a cell."
        if cells is None or (lenient and len(cells) < width):
            lines.keep_first()
            cells = _unquoted(lines.taken[0], delimiter) if lenient else None
        if cells is None:
            yield BadRow(number, problem)
        elif any(trimmed := [cell.strip() for cell in cells]):
            width = len(cells)
            yield Row(number, trimmed)
        number += len(lines.taken)
        lines.taken.clear()


def table_rows(
    lines: Iterator[str], lone_columns: Container[str] = (), *, one_column: bool = False
) -> Iterator[Row | BadRow]:
    """The rows that hold anything, with their cells trimmed. The delimiter is a tab, a comma, a semicolon or a bar.

    A table whose header is just one of `lone_columns` has no delimiter.
    """
    sample = list(islice(lines, _SAMPLE))
    refuse_binary("".join(sample))
    hint = _EXCEL_HINT.fullmatch(sample[0]) if sample else None
    delimiter, first = (hint[1], 2) if hint else (_delimiter(sample), 1)
    header = next((line for line in sample[first - 1 :] if line.strip()), "")
    if one_column or (not re.search("[\t;|,]", header) and column_name(header) in lone_columns):
        delimiter = _NO_DELIMITER
    return _parted(chain(sample[first - 1 :], lines), first, delimiter)


def read_table(path: Path, *, one_column: bool = False) -> Iterator[Row]:
    """As `table_rows`, but a row that cannot be read is an error."""
    try:
        with open_text(path) as text:
            try:
                rows = table_rows(lines_of(text), one_column=one_column)
            except InputError:
                raise InputError(f"{path} is not a text table. Save it as CSV or TSV, in UTF-8.") from None
            for row in rows:
                if isinstance(row, BadRow):
                    raise InputError(f"{path}, line {row.line}: {row.problem}")
                yield row
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path} cannot be read: {cause}. Give the path of a CSV or TSV file.") from None
