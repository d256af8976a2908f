"""How much samewho reads. docs/formats.md states each limit."""

import io
from collections.abc import Iterator
from typing import IO, Any, TextIO

from samewho.core import InputError

MB = 1_000_000
# In characters: three times "War and Peace".
LONGEST_TEXT = 10_000_000
# A line or a JSON value may carry mentions and metadata as well as its text.
LONGEST_RECORD = 10 * LONGEST_TEXT
# Files that are parsed whole, which takes several times their size in memory.
LARGEST_PAGE = 50 * MB
LARGEST_MAIL = 200 * MB
LARGEST_OFFICE_XML = 200 * MB
LARGEST_RTF = 200 * MB
LARGEST_XLS = 200 * MB
LARGEST_SHARED_STRINGS = 1000 * MB
# Of an XLS or ODS workbook, which is held whole, with the empty cells among the filled ones.
MOST_CELLS = 20_000_000
# Pages of prose pass the longest text well before this.
MOST_PAGES = 20_000
# For OCR: the pages of one file, which take half a day of one core, and the pixels of one image, above any phone's.
MOST_SCANNED_PAGES = 5_000
MOST_PIXELS = 250_000_000
# What a native library may take: seconds for one page, sheet or other step, and memory, which only Linux enforces.
LONGEST_STEP = 120
MOST_MEMORY = 4000 * MB
# Archives, compression and attachments, one inside another.
DEEPEST_NESTING = 10
# Prose shrinks to a third and repetitive markup to a fiftieth. Only padding comes near deflate's own limit of 1,032.
EXPANSION = 200
# Below this, no ratio is held against a file.
FREE_EXPANSION = 100 * MB

TOO_LONG = f"the text is longer than the limit of {LONGEST_TEXT:,} characters; split it into parts"
LONGEST_PATH = 4096


class ExpansionError(InputError):
    """Ends the reading of the whole file on disk, at whatever depth it is raised."""


class Allowance:
    """The bytes that one file on disk may unpack to, summed over everything that is packed inside it."""

    def __init__(self, size: int | None) -> None:
        """A pipe has no size, and no limit."""
        self._limit = self._left = float("inf") if size is None else max(FREE_EXPANSION, EXPANSION * size)

    def check(self, size: int) -> None:
        if size > self._left:
            raise ExpansionError(
                f"it unpacks to more than {self._limit / MB:,.0f} MB, and the limit is {EXPANSION} times a file's "
                f"size or {FREE_EXPANSION // MB} MB; if you trust it, unpack it and give the result"
            )

    def spend(self, size: int) -> None:
        self.check(size)
        self._left -= size


class Metered(io.RawIOBase):
    """A stream whose bytes count against an allowance."""

    def __init__(self, stream: IO[bytes] | io.BufferedIOBase, allowance: Allowance) -> None:
        self._stream, self._allowance = stream, allowance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # `read` would lose what it had unpacked when it meets the cut in a truncated file.
        data = getattr(self._stream, "read1", self._stream.read)(len(buffer))
        self._allowance.spend(len(data))
        buffer[: len(data)] = data
        return len(data)


def at_most(stream: IO[bytes], limit: int, what: str) -> bytes:
    data = bytearray()
    while chunk := stream.read(MB):
        data += chunk
        if len(data) > limit:
            raise InputError(f"it is larger than the limit of {limit // MB} MB for {what}; split it into parts")
    return bytes(data)


def lines_of(text: TextIO) -> Iterator[str]:
    while line := text.readline(LONGEST_RECORD + 1):
        if len(line) > LONGEST_RECORD:
            raise InputError(f"a line is longer than the limit of {LONGEST_RECORD:,} characters; split it into parts")
        yield line
