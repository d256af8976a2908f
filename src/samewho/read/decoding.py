"""Bytes to text, as people save them."""

import codecs
import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO, cast

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_GZIP_MARK = b"\x1f\x8b"
_WESTERN = "samewho-windows-1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", errors="replace"), error.end


def text_stream(stream: BinaryIO) -> TextIO:
    """The text of a stream, gzipped or not, with its line ends untouched.

    A byte order mark decides the encoding. Without one it is UTF-8, and bytes that cannot be UTF-8 are Windows-1252,
    the only other encoding in common use for English and Spanish.
    """
    codecs.register_error(_WESTERN, _as_windows_1252)
    buffered = io.BufferedReader(cast(io.RawIOBase, stream))
    if buffered.peek(2).startswith(_GZIP_MARK):
        buffered = io.BufferedReader(cast(io.RawIOBase, gzip.GzipFile(fileobj=buffered)))
    start = buffered.peek(4)
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return io.TextIOWrapper(buffered, encoding=encoding, errors="replace", newline="")
    return io.TextIOWrapper(buffered, encoding="utf-8-sig", errors=_WESTERN, newline="")


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    with path.open("rb") as stream, text_stream(stream) as text:
        yield text
