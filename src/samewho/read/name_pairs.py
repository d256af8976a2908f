"""Files of names: a list to group, pairs to compare, and the user's aliases."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from samewho.core import LANGUAGES, InputError
from samewho.read.tables import Row, column_name, read_table

# A title or notes may stand above the header.
_MOST_ROWS_ABOVE_HEADER = 20
_ALIAS_HEADERS = (("name_a", "name_b"), ("name", "alias"), ("nombre", "alias"))


class NamePair(NamedTuple):
    line: int
    a: str
    b: str
    type: str | None
    lang: str | None


def _cells(row: Row, header: list[str], path: Path) -> dict[str, str]:
    if any(row.cells[len(header) :]):
        raise InputError(
            f"{path}, line {row.line}: the row has {len(row.cells)} cells, and {len(header)} are expected. "
            "Remove the delimiter from the name or, in a CSV file, put the name in quotation marks."
        )
    return dict(zip(header, row.cells, strict=False))


def _header(row: Row, wanted: tuple[str, str], path: Path) -> list[str] | None:
    names = [column_name(cell) for cell in row.cells]
    if not set(wanted) <= set(names):
        return None
    for name in wanted:
        if names.count(name) > 1:
            raise InputError(f"{path}, line {row.line}: two columns are called {name}. Rename one of them.")
    return names


def _names(row: Row, cells: dict[str, str], columns: tuple[str, str], path: Path) -> tuple[str, str]:
    for column in columns:
        if not any(map(str.isalnum, cells.get(column, ""))):
            raise InputError(f"{path}, line {row.line}: {column} is empty. Give both names, or remove the row.")
    return cells[columns[0]], cells[columns[1]]


def read_names(path: Path) -> Iterator[tuple[int, str]]:
    """A name a line, with its line's number. A spreadsheet's header and quotation marks are no part of the list."""
    for place, row in enumerate(read_table(path, one_column=True)):
        if place or column_name(row.cells[0]) not in ("name", "names", "nombre", "nombres"):
            yield row.line, row.cells[0]


def read_pairs(path: Path) -> Iterator[NamePair]:
    """Reads a table with the columns name_a and name_b, and perhaps type and lang.

    A language other than English or Spanish is read as unknown, since the matcher takes names from any.
    """
    rows, columns = read_table(path), ("name_a", "name_b")
    headers = (_header(row, columns, path) for row in islice(rows, _MOST_ROWS_ABOVE_HEADER))
    header = next(filter(None, headers), None)
    if header is None:
        raise InputError(f"{path} has no columns name_a and name_b. Add a header row that names them.")
    for row in rows:
        if _header(row, columns, path):
            continue
        cells = _cells(row, header, path)
        lang = cells.get("lang", "").lower()
        a, b = _names(row, cells, columns, path)
        yield NamePair(row.line, a, b, cells.get("type") or None, lang if lang in LANGUAGES else None)


def read_aliases(path: Path) -> list[tuple[str, str]]:
    """Reads two names a row, from a table of two columns, or from the columns name_a and name_b, or name and alias."""
    rows = list(read_table(path))
    columns = _ALIAS_HEADERS[0]
    header = list(columns)
    for place, row in enumerate(rows[:_MOST_ROWS_ABOVE_HEADER]):
        wanted = next((wanted for wanted in _ALIAS_HEADERS if _header(row, wanted, path)), None)
        if wanted:
            columns, header, rows = wanted, list(map(column_name, row.cells)), rows[place + 1 :]
            break
    pairs = (row for row in rows if not _header(row, columns, path))
    return [_names(row, _cells(row, header, path), columns, path) for row in pairs]
