"""The zip files in which Office and OpenDocument keep a document's XML."""

import re
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from samewho.core import Document, InputError
from samewho.read.isolation import isolated_call
from samewho.read.limits import LARGEST_OFFICE_XML, MB
from samewho.read.source import Extract, Source

ENCRYPTED = "encrypted; save a copy without a password"
# Office keeps both its old formats and its encrypted files in this container.
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
# "Strict Open XML" differs from what the libraries read in its namespaces, and in nothing that bears on the text.
_STRICT = re.compile(rb"(?<=[\"'])http://purl\.oclc\.org/ooxml/(\w+)/")
_TRANSITIONAL = rb"http://schemas.openxmlformats.org/\1/2006/"


def check_package(source: Source, file: IO[bytes], held_whole: str = ".xml", limit: int = LARGEST_OFFICE_XML) -> None:
    """`held_whole` is the end of the names of the parts that are parsed in memory."""
    if file.read(4) == COMPOUND_FILE:
        raise InputError(
            "encrypted, or in the format of Office 2003; save a copy without a password, in today's format"
        )
    with zipfile.ZipFile(file) as package:
        parts = package.infolist()
        source.allowance.spend(sum(part.file_size for part in parts))
        if sum(part.file_size for part in parts if part.filename.endswith(held_whole)) > limit:
            raise InputError(f"its text unpacks to more than the limit of {limit // MB:,} MB; split it into parts")
        if b"encryption-data" in _opening(package, "META-INF/manifest.xml"):
            raise InputError(ENCRYPTED)
    file.seek(0)


def _opening(package: zipfile.ZipFile, name: str) -> bytes:
    if name not in package.namelist():
        return b""
    with package.open(name) as part:
        return part.read(MB)


@contextmanager
def transitional(file: IO[bytes]) -> Iterator[IO[bytes]]:
    """The package itself, or a copy of a strict one in the usual namespaces."""
    with zipfile.ZipFile(file) as package:
        if not _STRICT.search(_opening(package, "_rels/.rels")):
            yield file
            return
        with tempfile.TemporaryFile() as copy:
            with zipfile.ZipFile(copy, "w") as converted:
                for name in package.namelist():
                    with package.open(name) as old, converted.open(name, "w", force_zip64=True) as new:
                        # A sheet may be huge, and declares its namespaces at its start.
                        while chunk := old.read(10 * MB):
                            new.write(_STRICT.sub(_TRANSITIONAL, chunk))
            yield copy


def packaged_document(source: Source, extract: Callable[[Path], Extract]) -> Iterator[Document | Source]:
    """`extract` runs in a process of its own. The parts that it lists as "embedded_files" are read as attachments."""
    with source.on_disk() as path, path.open("rb") as file:
        check_package(source, file)
        document = source.extracted(file, lambda: isolated_call(extract, path))
        yield document
        with zipfile.ZipFile(file) as package:
            for name in document.metadata.get("embedded_files", ()):
                with package.open(name) as part:
                    yield source.unpacked(part, name.rpartition("/")[2])


def joined(paragraphs: Iterable[str], *, may_be_empty: bool = False) -> str:
    """With a blank line between two, so that no later stage takes them for one wrapped line."""
    text = "\n\n".join(filter(None, map(str.strip, paragraphs)))
    if not text and not may_be_empty:
        raise InputError("the document has no text; if it holds scanned pages, save it as PDF")
    return text


def credited(author: str | None, comment: str) -> str:
    """A comment, as a turn of a transcript."""
    return f"{author}: {comment}" if author and comment.strip() else comment
