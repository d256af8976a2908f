"""A file of pages as one document, with whatever OCR has found on those that are scans."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

from samewho.core import Document, InputError, Skipped
from samewho.read.decoding import storable
from samewho.read.limits import MOST_SCANNED_PAGES
from samewho.read.pictures import Picture
from samewho.read.printed_lines import BREAK, mend
from samewho.read.source import Item, Source, content_id

NEEDS_OCR = "a scan or a picture, and reading it needs OCR; run: pip install 'samewho[ocr]'"

_LETTER = re.compile(r"[^\W\d_]")
_MOST_LISTED = 20


class PrintedPage(NamedTuple):
    """Of a scan, the text is only what was stamped or typed on it."""

    text: str = ""
    is_scan: bool = False
    # Its text is what another program's OCR laid over a scan.
    has_ocr_layer: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class PagedFile(Document):
    """A document that has no text yet. `Reader` completes it, so nothing outside this package meets one."""

    pages: Sequence[PrintedPage]
    # The pictures of the pages with these numbers, counted from 1. It serves only until the next item is read.
    pictures: Callable[[list[int]], Iterator[Picture]]

    @property
    def scanned(self) -> list[int]:
        return [number for number, page in enumerate(self.pages, 1) if page.is_scan]


def paged_file(
    source: Source,
    pages: Sequence[PrintedPage],
    metadata: Mapping[str, Any],
    pictures: Callable[[list[int]], Iterator[Picture]],
) -> PagedFile:
    check_scanned_pages(sum(page.is_scan for page in pages))
    known = source.document("", metadata).metadata
    return PagedFile(id=source.name, text="", source=source.origin, metadata=known, pages=pages, pictures=pictures)


def check_scanned_pages(count: int) -> None:
    if count > MOST_SCANNED_PAGES:
        raise InputError(f"it has more than the limit of {MOST_SCANNED_PAGES:,} scanned pages; split it into parts")


def completed(file: PagedFile, found: Mapping[int, str], failures: Mapping[int, str]) -> list[Item]:
    """Each scanned page has the text that OCR `found`, or else the reason that it was not read."""
    place, pages = file.id or "standard input", dict(enumerate(file.pages, 1))
    texts = {n: f"{found[n]}\n{BREAK}{page.text}" if found.get(n) else page.text for n, page in pages.items()}
    # Stamps alone are not what the file says.
    if not any(_LETTER.search(text) for n, text in texts.items() if n not in failures):
        if failures:
            return [Skipped(place, failures[min(failures)])]
        if not file.metadata.get("attached_files"):
            return [Skipped(place, "OCR finds no text in it, as in a photograph" if found else "its pages are blank")]
    text, starts = mend(list(texts.values()))
    by_ocr = [n for n, page in pages.items() if page.has_ocr_layer or found.get(n)]
    about = {**file.metadata, "page_starts": starts, "scanned_pages": file.scanned, "ocr_pages": by_ocr}
    # Without this mark, the next run tries the file again.
    about["extraction"] = None if failures else about["extraction"]
    known = {key: value for key, value in about.items() if value}
    plain = Document(**{field.name: getattr(file, field.name) for field in fields(Document)})
    document = replace(plain, id=file.id or content_id(text), text=storable(text), metadata=known)
    return [document, *_unread(place, failures)]


def _unread(place: str, failures: Mapping[int, str]) -> Iterator[Skipped]:
    for reason in dict.fromkeys(failures.values()):
        numbers = [number for number in sorted(failures) if failures[number] == reason]
        listed = ", ".join(map(str, numbers[:_MOST_LISTED])) + ", …" * (len(numbers) > _MOST_LISTED)
        yield Skipped(f"{place}, page{'s' * (len(numbers) > 1)} {listed}", reason)
