"""Bytes to text, by chardet."""

import codecs
import gzip
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from samewho.core import InputError

# A stream's encoding is told from its buffer, which is opened with this size.
SAMPLE_BYTES = 200_000

_MARKED = ("utf-8-sig", "utf-16", "utf-32")
_WIDE = ("utf-16", "utf-32", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")
# With DOS's cp850 among these, over half of our English samples in Windows-1252 were misread.
_CODE_PAGES = ("cp1252", "mac-roman")
# Text that declares one of these is Windows-1252 in practice, or else is not what it declares.
_UNRELIABLE = ("ascii", "iso8859-1", "utf-8", "utf-16", "utf-32")
_GZIP_MARK = b"\x1f\x8b"
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")


def _in_code_page(name: str, error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode(name, errors="replace"), error.end


for _name in _CODE_PAGES:
    codecs.register_error(f"samewho-{_name}", partial(_in_code_page, _name))


def _codec(data: bytes, encoding: str | None, declared: str | None = None) -> tuple[str, str]:
    """The encoding, and how to treat bytes that do not fit it.

    A code page is applied only to the bytes that are not UTF-8, since a table's first accent may come after the
    sample, and files that were joined end to end hold both.
    """
    import chardet

    candidates = ("ascii", "utf-8", "utf-8-sig", *_WIDE, *_CODE_PAGES)
    name = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=candidates, compat_names=False)["encoding"]
    if encoding and name not in _MARKED:
        return encoding, "replace"
    if name in _WIDE:
        return name, "replace"
    if declared and name in _CODE_PAGES:
        with suppress(LookupError, ValueError):
            "".encode(declared)  # Python also has codecs that are no charset, such as base64.
            if codecs.lookup(declared).name not in _UNRELIABLE:
                return declared, "replace"
            name = "cp1252"
    return "utf-8-sig", f"samewho-{name if name in _CODE_PAGES else 'cp1252'}"


def text_stream(stream: BinaryIO, encoding: str | None = None) -> TextIO:
    """The text of a stream, gzipped or not, with its line ends untouched.

    A byte order mark decides the encoding, then `encoding`, and then the look of the stream's start.
    """
    buffered = stream if type(stream) is io.BufferedReader else _buffered(stream)
    if buffered.peek(2).startswith(_GZIP_MARK):
        buffered = _buffered(gzip.GzipFile(fileobj=buffered))
    return io.TextIOWrapper(buffered, *_codec(buffered.peek(SAMPLE_BYTES), encoding), newline="")


def _buffered(stream: BinaryIO | gzip.GzipFile) -> io.BufferedReader:
    return io.BufferedReader(cast(io.RawIOBase, stream), SAMPLE_BYTES)


def decode(data: bytes, encoding: str | None = None, declared: str | None = None) -> str:
    """As `text_stream` does, for a page or a message that may have `declared` a charset.

    Valid UTF-8 overrules the declaration: it does not come about by chance, while stale declarations are common.
    """
    return data.decode(*_codec(data, encoding, declared))


def refuse_binary(text: str) -> None:
    opening = text[:4096]
    # A stray control character is no reason to lose a text. Random bytes hold one in every twelve.
    if opening.count("\0") + len(_CONTROL.findall(opening)) > 2 + len(opening) / 50:
        raise InputError("holds binary data, not text; if it is text, give its --encoding")


def storable(text: str) -> str:
    """Half of a surrogate pair is no character and cannot be stored. Its replacement keeps every offset."""
    return _LONE_SURROGATE.sub("\ufffd", text)


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    with path.open("rb", SAMPLE_BYTES) as stream, text_stream(stream) as text:
        yield text
