"""PDF files, by PDFium."""

import re
from collections.abc import Iterator
from contextlib import closing
from typing import IO, Any

from samewho.core import InputError, Skipped
from samewho.read.limits import LONGEST_TEXT, TOO_LONG
from samewho.read.printed_lines import mend
from samewho.read.source import Extract, Item, Source

_DATE = re.compile(r"D:(\d{4})(\d\d)(\d\d)")
_OCR = "run OCR on it, for example with OCRmyPDF"
_LETTER = re.compile(r"[^\W\d_]")


def read_pdf(source: Source) -> Iterator[Item]:
    with source.seekable() as file:
        document = source.extracted(file, lambda: _extract(file))
    yield document
    if scanned := document.metadata.get("scanned_pages"):
        listed = ", ".join(map(str, scanned[:20])) + ", …" * (len(scanned) > 20)
        yield Skipped(f"{source.place}, page{'s' * (len(scanned) > 1)} {listed}", f"an image with no text; {_OCR}")


def _extract(file: IO[bytes]) -> Extract:
    import pypdfium2
    from pypdfium2 import raw

    try:
        pdf = pypdfium2.PdfDocument(file)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError("encrypted; save a copy without the password") from None
        raise
    with closing(pdf):
        pages, scanned, length = [], [], 0
        for number in range(len(pdf)):
            with closing(pdf[number]) as page, closing(page.get_textpage()) as content:
                pages.append(content.get_text_range())
                if not _LETTER.search(pages[-1]) and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])):
                    scanned.append(number + 1)
            if (length := length + len(pages[-1])) > 2 * LONGEST_TEXT:
                raise InputError(TOO_LONG)
        about = _properties(pdf)
    text, starts = mend(pages)
    if not _LETTER.search(text):
        raise InputError(f"the PDF has no text, as when its pages are scanned; {_OCR}")
    return text, {**about, "page_starts": starts, "scanned_pages": scanned}


def _properties(pdf: Any) -> dict[str, str | None]:
    try:
        title, author, created = (
            pdf.get_metadata_value(key).strip("\0 ") for key in ("Title", "Author", "CreationDate")
        )
    except UnicodeError:
        return {}
    date = _DATE.match(created)
    return {"title": title, "author": author, "date": date and "-".join(date.groups())}
