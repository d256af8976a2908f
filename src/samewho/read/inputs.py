"""Files, folders, standard input and Python values, as one stream of documents."""

import os
import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from samewho.model import Document, InputError, Skipped
from samewho.read.decoding import text_stream
from samewho.read.records import content_id, from_record, json_lines, storable

Input = str | os.PathLike[str] | Mapping[str, Any]
Item = Document | Skipped

STANDARD_INPUT = Path("-")
TEXTS = (".txt", ".text", ".md", ".markdown")
RECORDS = (".jsonl", ".ndjson")


def kind_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def files_in(path: Path) -> list[Path]:
    """In a fixed order, without hidden files. A folder that links lead to twice is read once."""
    if path == STANDARD_INPUT or (path.exists() and not path.is_dir()):
        return [path]
    if not path.exists():
        raise InputError(f"{path} does not exist; check the path")
    found, seen = [], {path.resolve()}
    for folder, folders, names in os.walk(path, followlinks=True):
        fresh = {Path(folder, name).resolve(): name for name in sorted(folders) if not name.startswith(".")}
        folders[:] = [name for real, name in fresh.items() if real not in seen]
        seen.update(fresh)
        found += [Path(folder, name) for name in sorted(names) if not name.startswith(".")]
    if not any(kind_of(file) in TEXTS + RECORDS for file in found):
        raise InputError(f"{path} holds no file to read; samewho reads {', '.join(TEXTS + RECORDS)}, also gzipped")
    return found


def _size(item: Input) -> int:
    if isinstance(item, Path):
        return item.stat().st_size if item.is_file() else 0
    return len(item) if isinstance(item, str) else 0


class Reader:
    """Iterates over documents, and over what had to be skipped. A string is a text, and a path is a file or a folder.

    `position` out of `total` tells how far it has read; `total` is None for a stream of unknown length.
    """

    def __init__(self, inputs: Iterable[Input], *, given_mentions: bool = False, prefix: str = "") -> None:
        self.given_mentions, self.prefix = given_mentions, prefix
        self.total: int | None = None
        self._items: Iterable[Input] = (each for item in inputs for each in self._expand(item))
        if isinstance(inputs, list | tuple):
            self._items = list(self._items)
            self.total = sum(map(_size, self._items)) or None
        self._done = 0
        self._stream: BinaryIO | None = None
        self._copies: Counter[str] = Counter()

    @staticmethod
    def _expand(item: Input) -> Iterable[Input]:
        if not isinstance(item, str | os.PathLike | Mapping):
            raise InputError(f"an input is a text, a Path or a dict with a text, not {type(item).__name__}")
        return files_in(Path(item)) if isinstance(item, os.PathLike) else [item]

    @property
    def position(self) -> int:
        stream = self._stream
        return self._done + (stream.tell() if stream and not stream.closed and stream.seekable() else 0)

    def __iter__(self) -> Iterator[Item]:
        for number, item in enumerate(self._items, 1):
            for found in self._file(item) if isinstance(item, Path) else [self._value(item, number)]:
                yield replace(found, id=self.prefix + self._numbered(found)) if isinstance(found, Document) else found
            self._stream = None
            self._done += _size(item)

    def _numbered(self, document: Document) -> str:
        """Copies of a text without an id are separate documents."""
        if not document.id.startswith("text-") or document.id != content_id(document.text):
            return document.id
        self._copies[document.id] += 1
        copy = self._copies[document.id]
        return document.id if copy == 1 else f"{document.id}-{copy}"

    def _value(self, item: Input, number: int) -> Item:
        try:
            record = {"text": item} if isinstance(item, str) else item
            return from_record(record, "<python>", None, given_mentions=self.given_mentions)
        except InputError as error:
            return Skipped(f"input {number}", str(error))

    def _file(self, path: Path) -> Iterator[Item]:
        name = storable(path.as_posix())
        try:
            if path == STANDARD_INPUT:
                yield from self._standard_input()
            elif kind_of(path) not in TEXTS + RECORDS:
                yield Skipped(name, f"not a kind of file that samewho reads ({', '.join(TEXTS + RECORDS)})")
            else:
                source = storable(str(path.resolve()))
                with path.open("rb") as self._stream, text_stream(self._stream) as text:
                    if kind_of(path) in RECORDS:
                        yield from json_lines(text, name, source, given_mentions=self.given_mentions)
                    else:
                        yield self._text(text.read(), name, source)
        except (OSError, EOFError, zlib.error) as error:
            yield Skipped(name, f"could not be read to its end ({getattr(error, 'strerror', None) or error})")

    def _text(self, text: str, name: str, source: str) -> Item:
        if self.given_mentions:
            return Skipped(name, "plain text cannot carry given mentions; use JSON Lines")
        if "\0" in text:
            return Skipped(name, "holds binary data, or UTF-16 without a byte order mark; save it as UTF-8")
        return Document(id=name, text=text, source=source)

    def _standard_input(self) -> Iterator[Item]:
        """JSON Lines if it begins with an object, and otherwise one text."""
        text, opening = text_stream(sys.stdin.buffer), []
        for line in text:
            opening.append(line)
            if line.strip():
                break
        if opening and opening[-1].lstrip().startswith(('{"', '{ "')):
            yield from json_lines(chain(opening, text), None, "<stdin>", given_mentions=self.given_mentions)
        elif opening:
            whole = "".join([*opening, text.read()])
            yield self._text(whole, content_id(whole), "<stdin>")
