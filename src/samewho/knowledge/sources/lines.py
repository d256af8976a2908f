"""A source file as numbered lines, however it is compressed, and the tally of what was wrong in it."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

from samewho.core import InputError

# Wikidata's largest items take about 5 MB.
LONGEST_LINE = 64_000_000
_EXAMPLES = 3
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_NOT_TEXT = {
    b"PK\x03\x04": "a workbook or a zip archive; save the sheet as CSV, or unpack it",
    b"\xd0\xcf\x11\xe0": "a workbook; save the sheet as CSV",
    b"SQLite format 3": "a database; to use several indexes at once, repeat --kb",
}

Decoder = Callable[[BinaryIO], TextIO]


def utf8(stream: BinaryIO) -> TextIO:
    return io.TextIOWrapper(stream, encoding="utf-8-sig", newline="")


@dataclass(slots=True)
class SourceReport:
    path: Path
    # Rows, items or statements.
    read: int = 0
    malformed: int = 0
    examples: list[str] = field(default_factory=list)
    ignored_columns: list[str] = field(default_factory=list)

    def reject(self, line: int, cause: object) -> None:
        self.malformed += 1
        if len(self.examples) < _EXAMPLES:
            self.examples.append(f"line {line}: {' '.join(str(cause).split())[:120]}")

    def truncated(self, how: str) -> InputError:
        return InputError(f"{self.path} is truncated: {how}; download or copy it again")

    def require_records(self) -> None:
        if not self.read:
            cause = f"every line is malformed ({self.examples[0]})" if self.malformed else "it holds no records"
            raise InputError(f"cannot use {self.path}: {cause}; see the formats in `samewho kb build --help`")

    def warnings(self, *, columns: bool = True) -> Iterator[str]:
        if self.malformed:
            lines = "1 malformed line" if self.malformed == 1 else f"{self.malformed:,} malformed lines"
            yield f"{self.path}: skipped {lines} ({'; '.join(self.examples)})"
        if columns and self.ignored_columns:
            yield f"{self.path}: did not use the columns {', '.join(map(repr, self.ignored_columns))}"


class _Counted(io.RawIOBase):
    """Reports the bytes that are read. Unlike `tell`, it works on a pipe."""

    def __init__(self, file: io.RawIOBase, advance: Callable[[int], None]) -> None:
        self._file, self._advance = file, advance

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._file.readinto(buffer) or 0
        self._advance(count)
        return count


@contextmanager
def open_lines(report: SourceReport, decode: Decoder, advance: Callable[[int], None]) -> Iterator[Iterator[str]]:
    path = report.path
    try:
        file = path.open("rb", buffering=0)
    except OSError as error:
        raise InputError(f"cannot read {path} ({error.strerror}); give the path of a dump or a list") from error
    with file:
        yield _lines(io.BufferedReader(_Counted(file, advance), 1 << 18), decode, report)


def _lines(stream: io.BufferedReader, decode: Decoder, report: SourceReport) -> Iterator[str]:
    try:
        start = stream.peek(16)
        if kind := next((kind for mark, kind in _NOT_TEXT.items() if start.startswith(mark)), None):
            raise InputError(f"{report.path} is {kind}")
        unpack = next((opener for mark, opener in _DECOMPRESSORS.items() if start.startswith(mark)), None)
        text = decode(cast(BinaryIO, unpack(stream) if unpack else stream))
        while line := text.readline(LONGEST_LINE):
            if len(line) == LONGEST_LINE:
                raise InputError(
                    f"{report.path} has a line of over {LONGEST_LINE:,} characters; put one record on each"
                )
            yield line
    except EOFError as error:
        raise report.truncated("its compressed data ends early") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{report.path} is not UTF-8 ({error.reason}); save it as UTF-8") from error
    except (OSError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{report.path} is damaged ({error}); download or copy it again") from error
