"""Word documents and Excel workbooks."""

import datetime
import warnings
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from samewho.core import Document, InputError, Skipped
from samewho.read.columns import names_its_text, table_documents
from samewho.read.limits import LARGEST_DOCX_XML, LARGEST_SHARED_STRINGS, MB, ExpansionError
from samewho.read.sheets import sheet_sources
from samewho.read.source import Extract, Item, Source
from samewho.read.tables import Row

# Office keeps both its old formats and its encrypted files in this container.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {f"{_WORD}tab": "\t", f"{_WORD}br": "\n", f"{_WORD}cr": "\n", f"{_WORD}noBreakHyphen": "-"}
# Formatting, text that a tracked change took away, and the second copy of a text box.
_UNSEEN = ("}pPr", "}del", "}moveFrom", "}Fallback")


def _check(source: Source, file: IO[bytes], held_whole: str, limit: int) -> None:
    """`held_whole` is the end of the names of the parts that the library keeps in memory."""
    if file.read(4) == _COMPOUND_FILE:
        raise InputError(
            "encrypted, or in the format of Office 2003; save a copy without a password, in today's format"
        )
    with zipfile.ZipFile(file) as package:
        parts = package.infolist()
    source.allowance.spend(sum(part.file_size for part in parts))
    if sum(part.file_size for part in parts if part.filename.endswith(held_whole)) > limit:
        raise InputError(f"its text unpacks to more than the limit of {limit // MB:,} MB; split it into parts")
    file.seek(0)


def read_docx(source: Source) -> Iterator[Document]:
    with source.seekable() as file:
        _check(source, file, ".xml", LARGEST_DOCX_XML)
        yield source.extracted(file, lambda: _docx(file))


def _docx(file: IO[bytes]) -> Extract:
    import docx
    from docx.oxml.parser import parse_xml

    document = docx.Document(file)
    parts = {str(part.partname): part for part in document.part.package.iter_parts()}
    notes = [parse_xml(parts[name].blob) for name in ("/word/footnotes.xml", "/word/endnotes.xml") if name in parts]
    paragraphs: list[list[str]] = []
    for root in (document.element, *notes):
        _gather(root, [], paragraphs)
    text = "\n\n".join(filter(None, ("".join(pieces).strip() for pieces in paragraphs)))
    if not text:
        raise InputError("the document has no text; if it holds scanned pages, run OCR on them")
    # Asked for properties that the file lacks, python-docx makes some up.
    if not any("core" in name for name in parts):
        return text, {}
    about = document.core_properties
    return text, {"title": about.title, "author": about.author, "date": about.created and f"{about.created:%Y-%m-%d}"}


def _gather(element: Any, pieces: list[str], paragraphs: list[list[str]]) -> None:
    """python-docx's own `text` leaves out tracked insertions, text boxes and form fields."""
    tag = str(element.tag)
    if tag == f"{_WORD}p":
        paragraphs.append(pieces := [])
    if tag == f"{_WORD}t":
        pieces.append(element.text or "")
    elif tag in _CHARACTERS:
        pieces.append(_CHARACTERS[tag])
    elif not tag.endswith(_UNSEEN):
        for child in element:
            _gather(child, pieces, paragraphs)


def read_xlsx(source: Source) -> Iterator[Item]:
    """Each sheet is a table."""
    import openpyxl

    with source.seekable() as file:
        _check(source, file, "sharedStrings.xml", LARGEST_SHARED_STRINGS)
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        sheets = [sheet for sheet in workbook.worksheets if next(_rows(sheet), None)]
        if not sheets:
            raise InputError("the workbook is empty")
        # Beside a sheet that names its text column, one that does not is notes or sums.
        tables = [sheet for sheet in sheets if names_its_text(_rows(sheet), source)] or sheets
        known_as = sheet_sources(source, {sheet.title: _rows(sheet) for sheet in tables})
        for sheet in sheets:
            try:
                if sheet not in tables:
                    raise InputError("it has no text column, as another sheet has; if it does, give --text-column")
                yield from table_documents(_rows(sheet), known_as[sheet.title], "row")
            except ExpansionError:
                raise
            except InputError as error:
                yield Skipped(f"{source.place}, sheet {sheet.title!r}", str(error))


def _rows(sheet: Any) -> Iterator[Row]:
    # Some programs state a sheet's size wrongly, which would cut it short or pad it with millions of cells.
    sheet.reset_dimensions()
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if any(cells := [_cell(value) for value in values]):
            yield Row(number, cells)


def _cell(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # Excel writes a carriage return so.
    return "" if value is None else str(value).replace("_x000D_", "\r").strip()
