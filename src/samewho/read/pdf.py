"""PDF files."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

from samewho.core import InputError, Skipped
from samewho.read import pdf_pages
from samewho.read.isolation import isolated
from samewho.read.limits import LONGEST_TEXT, TOO_LONG
from samewho.read.printed_lines import mend
from samewho.read.source import Extract, Item, Source

_OCR = "run OCR on it, for example with OCRmyPDF"
_LETTER = re.compile(r"[^\W\d_]")


def read_pdf(source: Source) -> Iterator[Item | Source]:
    with source.on_disk() as path:
        with path.open("rb") as file:
            document = source.extracted(file, lambda: _extract(path))
        yield document
        if scanned := document.metadata.get("scanned_pages"):
            listed = ", ".join(map(str, scanned[:20])) + ", …" * (len(scanned) > 20)
            place = f"{source.place}, page{'s' * (len(scanned) > 1)} {listed}"
            yield Skipped(place, f"an image with no text; {_OCR}")
        if document.metadata.get("attached_files"):
            for name, content in isolated(pdf_pages.attachments, path):
                yield source.unpacked(io.BytesIO(content), name)


def _extract(path: Path) -> Extract:
    pages: list[str] = []
    scanned, length, about = [], 0, {}
    for found in isolated(pdf_pages.contents, path):
        if isinstance(found, dict):
            about = found
            continue
        pages.append(found.text)
        if found.is_scan:
            scanned.append(len(pages))
        if (length := length + len(found.text)) > 2 * LONGEST_TEXT:
            raise InputError(TOO_LONG)
    text, starts = mend(pages)
    if not _LETTER.search(text) and not about.get("attached_files"):
        raise InputError(f"the PDF has no text, as when its pages are scanned; {_OCR}")
    return text, {**about, "page_starts": starts, "scanned_pages": scanned}
