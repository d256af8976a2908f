"""Documents from a table: which row is the header, and which column holds the text?"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest

from samewho.core import InputError, Skipped
from samewho.read.limits import lines_of
from samewho.read.records import TEXT_NAMES, numbered_record
from samewho.read.source import Item, Source
from samewho.read.tables import BadRow, Row, column_name, table_rows

# The rows that are looked at to find the header and the text.
SAMPLE_ROWS = 50
# A cell with more words than this is a text, not a column's name.
_LONGEST_NAME = 6
# A column without a telling name holds the text if its cells have this many times the words of any other's.
_CLEAR_LEAD = 2.5
_SENTENCE = re.compile(r"\s.*\w\w[.!?][\"”»]?$", re.DOTALL)
# pandas writes whole numbers so once their column has a gap.
_WHOLE = re.compile(r"(\d+)\.0")
# What R, pandas, Excel and databases write for a gap.
_GAPS = frozenset(("NA", "<NA>", "N/A", "#N/A", "NULL", "null", "None", "\\N"))


def read_csv(source: Source) -> Iterator[Item]:
    return table_documents(table_rows(lines_of(source.text()), _wanted(source)), source, "line")


def _wanted(source: Source) -> frozenset[str]:
    named = source.reading.text_column
    return frozenset([column_name(named)]) if named else TEXT_NAMES


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _is_prose(cell: str) -> bool:
    return len(cell.split(maxsplit=_LONGEST_NAME)) > _LONGEST_NAME or bool(_SENTENCE.search(cell[-100:]))


def _header(sample: Sequence[Row], wanted: frozenset[str]) -> tuple[list[str], int]:
    """The names of the columns, and the line at which the data begins. Titles and notes may stand above the header."""
    width = sorted(map(_filled, sample))[len(sample) * 3 // 4]
    for row in sample:
        if _filled(row) >= min(2, width - 1) and any(len(c) < 200 and column_name(c) in wanted for c in row.cells):
            return column_names(row.cells), row.line + 1
    first = next(row for row in sample if _filled(row) >= min(width, max(2, width * 2 / 3)))
    if any(map(_is_prose, first.cells)):
        return column_names([""] * max(len(row.cells) for row in sample)), first.line
    return column_names(first.cells), first.line + 1


def column_names(cells: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = column_name(cell) or f"column_{number}"
        names[f"{name}_{number}" if name in names else name] = None
    return list(names)


def text_column(names: list[str], rows: Sequence[Row], source: Source) -> str:
    listed = ", ".join(names[:20])
    if named := source.reading.text_column:
        if column_name(named) not in names:
            raise InputError(f"no column is called {named!r}; give --text-column one of: {listed}")
        return column_name(named)
    if "text" in names:
        return "text"
    words = dict.fromkeys(names, 0)
    for row in rows:
        for name, cell in zip(names, row.cells, strict=False):
            words[name] += len(cell.split())
    usual = [name for name in names if name in TEXT_NAMES]
    best, *others = sorted(usual or names, key=lambda name: -words[name])
    if others and words[best] < _CLEAR_LEAD * max(words[others[0]], 1):
        raise InputError(f"it is not clear which column holds the text; give --text-column one of: {listed}")
    return best


def check_id_column(names: list[str], source: Source) -> None:
    if source.reading.id_column and (id := column_name(source.reading.id_column)) not in names:
        raise InputError(f"no column is called {id!r}; give --id-column one of: {', '.join(names[:20])}")


def names_its_text(rows: Iterator[Row], source: Source) -> bool:
    sample, wanted = list(islice(rows, SAMPLE_ROWS)), _wanted(source)
    return not wanted.isdisjoint(_header(sample, wanted)[0])


def table_documents(rows: Iterator[Row | BadRow], source: Source, unit: str) -> Iterator[Item]:
    """A document for each row below the header. `unit` is what messages call a row's number."""
    opening = list(islice(rows, SAMPLE_ROWS))
    sample = [row for row in opening if isinstance(row, Row)]
    if not sample:
        raise InputError(opening[0].problem if opening and isinstance(opening[0], BadRow) else "the table is empty")
    names, first = _header(sample, _wanted(source))
    data = [row for row in sample if row.line >= first]
    if not data:
        raise InputError("the table has a header and no rows")
    text = text_column(names, data, source)
    check_id_column(names, source)
    id = column_name(source.reading.id_column or "id")
    source = replace(source, reading=replace(source.reading, text_column=text))
    # Exports that were joined end to end repeat their header.
    below = (
        row
        for row in chain(opening, rows)
        if row.line >= first and not (isinstance(row, Row) and _is_header(row, names))
    )
    for number, row in enumerate(below, 1):
        place = f"{unit} {row.line}"
        if isinstance(row, BadRow):
            yield Skipped(f"{source.place}, {place}", row.problem)
        elif unit == "line" and any(row.cells[len(names) :]):
            problem = f"{len(row.cells)} cells under {len(names)} columns; put the text in quotation marks"
            yield Skipped(f"{source.place}, {place}", problem)
        else:
            cells = zip_longest(names, row.cells[: len(names)], fillvalue="")
            record = {name: cell for name, cell in cells if cell or name == id}
            if whole := _WHOLE.fullmatch(record.get(id, "")):
                record[id] = whole[1]
            elif record.get(id) in _GAPS:
                record[id] = ""
            if text in record:
                yield numbered_record(record, source, number, place, in_table=True)
            else:
                yield Skipped(f"{source.place}, {place}", f"the column {text!r} is empty")


def _is_header(row: Row, names: list[str]) -> bool:
    return sum(map(len, row.cells)) < 50 * len(names) and column_names(row.cells) == names
