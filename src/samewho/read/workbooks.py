"""Workbooks, each of whose sheets is a table."""

import datetime
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from samewho.core import InputError, Skipped
from samewho.read.columns import names_its_text, table_documents
from samewho.read.isolation import isolated
from samewho.read.limits import LARGEST_SHARED_STRINGS, LARGEST_XLS, MB, MOST_CELLS, ExpansionError
from samewho.read.packages import ENCRYPTED, check_package, transitional
from samewho.read.sheets import sheet_sources
from samewho.read.source import Item, Source
from samewho.read.tables import Row

# For each sheet's title, a function that gives its rows from the first.
Sheets = Mapping[str, Callable[[], Iterator[Row]]]


def read_xlsx(source: Source) -> Iterator[Item]:
    """By openpyxl, which streams a sheet. calamine would hold it whole, with every empty cell."""
    import openpyxl

    with source.seekable() as saved:
        check_package(source, saved, "sharedStrings.xml", LARGEST_SHARED_STRINGS)
        with transitional(saved) as file:
            with warnings.catch_warnings(action="ignore"):  # They are about styles.
                workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            yield from _documents(source, {sheet.title: partial(_streamed, sheet) for sheet in workbook.worksheets})


def read_xls(source: Source) -> Iterator[Item]:
    with source.on_disk() as path:
        if path.stat().st_size > LARGEST_XLS:
            raise InputError(f"it is larger than the limit of {LARGEST_XLS // MB} MB for XLS; save it as xlsx")
        return _held_whole(source, path)


def read_ods(source: Source) -> Iterator[Item]:
    with source.on_disk() as path, path.open("rb") as file:
        check_package(source, file)
        return _held_whole(source, path)


def _held_whole(source: Source, path: Path) -> Iterator[Item]:
    return _documents(source, {title: rows.__iter__ for title, rows in isolated(_calamine_sheets, path)})


def _calamine_sheets(path: Path) -> Iterator[tuple[str, list[Row]]]:
    import python_calamine

    try:
        # From a path it would go by the extension.
        with path.open("rb") as file:
            workbook = python_calamine.CalamineWorkbook.from_filelike(file)
    except python_calamine.PasswordError:
        raise InputError(ENCRYPTED) from None
    cells = 0
    for title in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(title)
        last_row, last_column = sheet.end or (0, 0)
        if (cells := cells + (last_row + 1) * (last_column + 1)) > MOST_CELLS:
            raise InputError(f"its sheets span more than the limit of {MOST_CELLS:,} cells; save it as xlsx")
        yield title, list(_rows(sheet.to_python(skip_empty_area=False)))


def _documents(source: Source, every: Sheets) -> Iterator[Item]:
    sheets = {title: rows for title, rows in every.items() if next(rows(), None)}
    if not sheets:
        raise InputError("the workbook is empty")
    # Beside a sheet that names its text column, one that does not is notes or sums.
    tables = {title: rows for title, rows in sheets.items() if names_its_text(rows(), source)} or sheets
    known_as = sheet_sources(source, {title: rows() for title, rows in tables.items()})
    for title, rows in sheets.items():
        try:
            if title not in tables:
                raise InputError("it has no text column, as another sheet has; if it does, give --text-column")
            yield from table_documents(rows(), known_as[title], "row")
        except ExpansionError:
            raise
        except InputError as error:
            yield Skipped(f"{source.place}, sheet {title!r}", str(error))


def _streamed(sheet: Any) -> Iterator[Row]:
    # Some programs state a sheet's size wrongly, which would cut it short or pad it with millions of cells.
    sheet.reset_dimensions()
    return _rows(sheet.iter_rows(values_only=True))


def _rows(rows: Iterable[Iterable[object]]) -> Iterator[Row]:
    for number, values in enumerate(rows, 1):
        if any(cells := [_cell(value) for value in values]):
            yield Row(number, cells)


def _cell(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # Excel writes a carriage return so.
    return "" if value is None else str(value).replace("_x000D_", "\r").strip()
