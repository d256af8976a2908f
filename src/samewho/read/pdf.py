"""PDF files."""

import io
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from samewho.core import InputError
from samewho.read import pdf_pages, pdf_scans
from samewho.read.isolation import isolated
from samewho.read.limits import LONGEST_TEXT, TOO_LONG
from samewho.read.pages import PagedFile, PrintedPage, paged_file
from samewho.read.source import Item, Source, stamp_of


def read_pdf(source: Source) -> Iterator[Item | Source]:
    with source.on_disk() as path:
        with path.open("rb") as file:
            stamp = stamp_of(file)
        document = source.recalled(stamp) or _extract(source, path, stamp)
        yield document
        if document.metadata.get("attached_files"):
            for name, content in isolated(pdf_pages.attachments, path):
                yield source.unpacked(io.BytesIO(content), name)


def _extract(source: Source, path: Path, stamp: Mapping[str, Any]) -> PagedFile:
    pages: list[PrintedPage] = []
    length, about = 0, {}
    for found in isolated(pdf_pages.contents, path):
        if isinstance(found, dict):
            about = found
            continue
        pages.append(found)
        if (length := length + len(found.text)) > 2 * LONGEST_TEXT:
            raise InputError(TOO_LONG)
    return paged_file(source, pages, {**about, **stamp}, partial(isolated, pdf_scans.pictures, path))
