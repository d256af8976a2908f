"""The name under which each sheet of a workbook is read. It lasts when sheets are added, sorted or renamed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice

from samewho.read.markup import without_markup
from samewho.read.source import Source
from samewho.read.tables import Row

# A sheet is known again by the texts in this many of its rows.
_SAMPLE = 200


def _forms(cell: str) -> tuple[str, str]:
    """The store has a cell without its HTML, or with it if version 0.1.0 read it."""
    return cell, without_markup(cell)


def sheet_sources(workbook: Source, sheets: Mapping[str, Iterator[Row]]) -> dict[str, Source]:
    """By title. One sheet, at first the first, has the file's name alone, so that adding a sheet changes no id."""
    stored: dict[str, set[str]] = defaultdict(set)
    for origin, text in workbook.recall_texts(workbook.origin):
        stored[origin].add(text)
    origins = {title: origin for title in sheets if (origin := workbook.part(title).origin) in stored}

    # The store has no title for the sheet that has the file's name, and an old one for a sheet that was renamed.
    matches = []
    for position, (title, rows) in enumerate(sheets.items()):
        if stored and title not in origins:
            cells = {form for row in islice(rows, _SAMPLE) for cell in row.cells for form in _forms(cell)}
            matches += [(-len(cells & texts), position, origin, title) for origin, texts in stored.items()]
    for shared, _, origin, title in sorted(matches):
        if shared and title not in origins and origin not in origins.values():
            origins[title] = origin

    for title in sheets:
        if title not in origins:
            origins[title] = workbook.part(title).origin if workbook.origin in origins.values() else workbook.origin
    parts = {title: origin.removeprefix(workbook.origin).removeprefix("/") for title, origin in origins.items()}
    return {title: workbook.part(part) if part else workbook for title, part in parts.items()}
