"""Bytes to text, as people save them."""

import codecs
import gzip
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from samewho.core import InputError

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_GZIP_MARK = b"\x1f\x8b"
_WESTERN = "samewho-windows-1252"
# Text that declares one of these is Windows-1252 in practice, or else is not what it declares.
_UNRELIABLE = ("ascii", "iso8859-1", "utf-8", "utf-16", "utf-32")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", errors="replace"), error.end


codecs.register_error(_WESTERN, _as_windows_1252)


def _codec(start: bytes, encoding: str | None) -> tuple[str, str]:
    """The encoding, and how to treat bytes that do not fit it."""
    marked = next((name for mark, name in _MARKS if start.startswith(mark)), None)
    if marked or (encoding and not start.startswith(codecs.BOM_UTF8)):
        return marked or encoding or "", "replace"
    return "utf-8-sig", _WESTERN


def text_stream(stream: BinaryIO, encoding: str | None = None) -> TextIO:
    """The text of a stream, gzipped or not, with its line ends untouched.

    A byte order mark decides the encoding, and then `encoding`. Without either it is UTF-8, and bytes that cannot be
    UTF-8 are Windows-1252, the only other encoding in common use for English and Spanish.
    """
    buffered = io.BufferedReader(cast(io.RawIOBase, stream)) if type(stream) is not io.BufferedReader else stream
    if buffered.peek(2).startswith(_GZIP_MARK):
        buffered = io.BufferedReader(cast(io.RawIOBase, gzip.GzipFile(fileobj=buffered)))
    return io.TextIOWrapper(buffered, *_codec(buffered.peek(4), encoding), newline="")


def decode(data: bytes, encoding: str | None = None, declared: str | None = None) -> str:
    """As `text_stream` does, for a page or a message that may have `declared` a charset.

    Valid UTF-8 overrules the declaration: it does not come about by chance, while stale declarations are common.
    """
    name, errors = _codec(data, encoding)
    if declared and errors == _WESTERN:
        with suppress(UnicodeDecodeError):
            return data.decode(name)
        with suppress(LookupError, ValueError):
            if codecs.lookup(declared).name not in _UNRELIABLE:
                return data.decode(declared, "replace")
    return data.decode(name, errors)


def refuse_binary(text: str) -> None:
    opening = text[:4096]
    if opening.count("\0") > len(opening) / 3 and "\0\0" not in opening:
        order = "be" if opening.startswith("\0") else "le"
        raise InputError(f"looks like UTF-16 without a byte order mark; give --encoding utf-16-{order}")
    # A stray control character is no reason to lose a text. Random bytes hold one in every twelve.
    if opening.count("\0") + len(_CONTROL.findall(opening)) > 2 + len(opening) / 50:
        raise InputError("holds binary data, not text")


def storable(text: str) -> str:
    """Half of a surrogate pair is no character and cannot be stored. Its replacement keeps every offset."""
    return _LONE_SURROGATE.sub("\ufffd", text)


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    with path.open("rb") as stream, text_stream(stream) as text:
        yield text
