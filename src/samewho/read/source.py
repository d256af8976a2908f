"""A file that is being read, on disk or inside another, and the choices that say how."""

import codecs
import hashlib
import io
import shutil
import tempfile
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any, TextIO, TypedDict

from samewho.core import Document, InputError, Skipped
from samewho.read.decoding import SAMPLE_BYTES, storable, text_stream
from samewho.read.limits import DEEPEST_NESTING, MB, Allowance, Metered

Item = Document | Skipped
# A text and its metadata.
Extract = tuple[str, Mapping[str, Any]]

# Enough of a file's start to tell its kind.
OPENING = 4096
# Raise it when a reader finds other text in the same file, so that stored texts are extracted again.
EXTRACTION = 1


class ReadingOptions(TypedDict, total=False):
    """The fields of `Reading` that are no part of a run's settings, as keyword arguments."""

    prefix: str
    text_column: str | None
    id_column: str | None
    encoding: str | None
    strict: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    """What a user can choose about reading. Each is the command line's option of that name."""

    given_mentions: bool = False
    prefix: str = ""
    text_column: str | None = None
    id_column: str | None = None
    encoding: str | None = None
    strict: bool = False

    def __post_init__(self) -> None:
        try:
            if self.encoding is not None:
                "".encode(codecs.lookup(self.encoding).name)
        except LookupError:
            raise InputError(
                f"{self.encoding!r} is not an encoding; give one such as utf-16-le, mac-roman or cp850"
            ) from None


def content_id(text: str) -> str:
    """An id for a text that has none. The same text gets the same one, so giving it again adds nothing."""
    return "text-" + hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=6).hexdigest()


def stamp_of(content: IO[bytes]) -> dict[str, Any]:
    """The metadata that says which bytes a text came from, and by which version of the readers."""
    checksum = hashlib.sha256()
    while chunk := content.read(MB):
        checksum.update(chunk)
    content.seek(0)
    return {"sha256": checksum.hexdigest(), "extraction": EXTRACTION}


def tidy_name(name: str) -> str:
    """macOS decomposes the accents in file names, and an id should not depend on that."""
    return unicodedata.normalize("NFC", storable(name))


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    # As reached from the input ("leaks/2019.zip/a.txt"), which makes it an id. Empty for standard input.
    name: str
    # The same from the root of the file system.
    origin: str
    stream: io.BufferedReader
    reading: Reading
    allowance: Allowance
    # The stored document with this id, if there is one.
    recall: Callable[[str], Document | None]
    # The origin and the text of each stored document that came from the file with this origin.
    recall_texts: Callable[[str], Iterable[tuple[str, str]]]
    depth: int = 0

    @property
    def place(self) -> str:
        return self.name or "standard input"

    @property
    def opening(self) -> bytes:
        return self.stream.peek(OPENING)[:OPENING]

    def text(self) -> TextIO:
        return text_stream(self.stream, self.reading.encoding)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        if self.stream.seekable():
            yield self.stream
            return
        with tempfile.SpooledTemporaryFile(20 * MB) as copy:
            shutil.copyfileobj(self.stream, copy)
            copy.seek(0)
            yield copy

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """An absolute path to its bytes, for another process."""
        if self.name and self.stream.seekable():
            yield Path(self.stream.name).resolve()
            return
        with tempfile.TemporaryDirectory(prefix="samewho-", ignore_cleanup_errors=True) as folder:
            with Path(folder, "copy").open("wb") as copy:
                shutil.copyfileobj(self.stream, copy)
            yield Path(folder, "copy")

    def unpacked(self, stream: IO[bytes] | io.BufferedIOBase, member: str = "") -> "Source":
        """What this file holds: a member with a name, or its own content without the compression."""
        if self.depth >= DEEPEST_NESTING:
            raise InputError(f"it is nested deeper than the limit of {DEEPEST_NESTING}; unpack it and give the result")
        metered: io.BufferedReader = io.BufferedReader(Metered(stream, self.allowance), SAMPLE_BYTES)
        inner = replace(self, stream=metered, depth=self.depth + 1)
        return inner.part(member) if member else inner

    def part(self, name: str) -> "Source":
        name = tidy_name(name)
        return replace(self, name=f"{self.name}/{name}" if self.name else name, origin=f"{self.origin}/{name}")

    def document(self, text: str, metadata: Mapping[str, Any] | None = None) -> Document:
        """The document of a file that holds one."""
        if self.reading.given_mentions:
            raise InputError("this kind of file cannot carry given mentions; use JSON Lines or CoNLL")
        known = {key: value for key, value in (metadata or {}).items() if value}
        return Document(id=self.name or content_id(text), text=storable(text), source=self.origin, metadata=known)

    def extracted(self, content: IO[bytes], extract: Callable[[], Extract]) -> Document:
        """Extraction costs as much as analysis, so a file whose checksum is in the store is not extracted again."""
        stamp = stamp_of(content)
        if stored := self.recalled(stamp):
            return stored
        text, metadata = extract()
        return self.document(text, {**metadata, **stamp})

    def recalled(self, stamp: Mapping[str, Any]) -> Document | None:
        """This file's stored document, if it has that stamp."""
        stored = None if self.reading.encoding else self.recall(self.reading.prefix + self.name)
        if stored and stamp.items() <= stored.metadata.items():
            return self.document(stored.text, stored.metadata)
        return None
