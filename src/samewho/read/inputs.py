"""Files, folders, standard input and Python values, as one stream of documents."""

import io
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Unpack, cast

from samewho.core import Document, InputError, Skipped
from samewho.read.decoding import SAMPLE_BYTES, storable
from samewho.read.formats import READABLE, TEXT, is_clutter, read, reason
from samewho.read.limits import LONGEST_PATH, LONGEST_TEXT, TOO_LONG, Allowance
from samewho.read.recognition import Recognition
from samewho.read.records import from_record
from samewho.read.source import Item, Reading, ReadingOptions, Source, content_id, tidy_name

Input = str | os.PathLike[str] | Mapping[str, Any]

STANDARD_INPUT = Path("-")


class _File(NamedTuple):
    path: Path
    # Given by the user, and not just found in a folder.
    named: bool


def files_in(path: Path) -> list[Path]:
    """In a fixed order, without hidden files. A folder that links lead to twice is read once."""
    if path == STANDARD_INPUT or (path.exists() and not path.is_dir()):
        return [path]
    if not path.exists():
        raise InputError(f"{path} does not exist; check the path")
    found: list[Path] = []
    unlisted: list[OSError] = []
    seen = {path.resolve()}
    for folder, folders, names in os.walk(path, onerror=unlisted.append, followlinks=True):
        # A folder's own name is preferred to that of a link beside it.
        below = [Path(folder, name) for name in folders if not is_clutter(name) or _is_a_maildir(Path(folder, name))]
        fresh = {child.resolve(): child.name for child in sorted(below, key=lambda c: (not c.is_symlink(), c))}
        folders[:] = sorted(name for real, name in fresh.items() if real not in seen)
        seen.update(fresh)
        found += [Path(folder, name) for name in sorted(names) if not is_clutter(name)]
    # A folder that cannot be listed stays among the files, to be skipped by name.
    found += [Path(error.filename) for error in unlisted]
    if not found:
        raise InputError(f"{path} holds no file to read; samewho reads {READABLE}")
    return found


def _is_a_maildir(folder: Path) -> bool:
    """A mailbox's own folders are hidden: ".Sent"."""
    return all(os.path.isdir(folder / part) for part in ("cur", "new"))  # noqa: PTH112 (it never raises)


def _is_a_path(text: str) -> bool:
    # Unlike pathlib's, these functions never raise.
    return len(text) < LONGEST_PATH and os.path.exists(os.path.expanduser(text.replace("\0", "")))  # noqa: PTH110, PTH111


def _size(item: Input | _File) -> int:
    if isinstance(item, _File):
        return item.path.stat().st_size if os.path.isfile(item.path) else 0  # noqa: PTH113 (it never raises)
    return len(item) if isinstance(item, str) else 0


class Reader:
    """Iterates over documents, and over what had to be skipped. A string is a text, and a path is a file or a folder.

    `position` out of `total` tells how far it has read; `total` is None for a stream of unknown length. Whoever has a
    store sets `recall` to its look-up of a document by id, which saves extracting the text of unchanged files, and
    `recall_texts`, by which a workbook's sheets are known again. Scans go through `recognition`.
    """

    def __init__(
        self, inputs: Iterable[Input], *, given_mentions: bool = False, **options: Unpack[ReadingOptions]
    ) -> None:
        self.reading = Reading(given_mentions=given_mentions, **options)
        self.recall: Callable[[str], Document | None] = lambda _: None
        self.recall_texts: Callable[[str], Iterable[tuple[str, str]]] = lambda _: ()
        self.recognition = Recognition()
        self.total: int | None = None
        alone = isinstance(inputs, list | tuple) and len(inputs) == 1
        self._items: Iterable[Input | _File] = (each for item in inputs for each in self._expand(item, alone))
        if isinstance(inputs, list | tuple):
            self._items = list(self._items)
            self.total = sum(map(_size, self._items)) or None
        self._done = 0
        self._stream: io.BufferedReader | None = None
        self._copies: Counter[str] = Counter()

    @staticmethod
    def _expand(item: Input, alone: bool) -> Iterable[Input | _File]:
        if not isinstance(item, str | os.PathLike | Mapping):
            raise InputError(f"an input is a text, a Path or a dict with a text, not {type(item).__name__}")
        if isinstance(item, os.PathLike):
            return [_File(path, path == Path(item)) for path in files_in(Path(item))]
        # Among other texts, "." or "/" is punctuation.
        if isinstance(item, str) and (alone or item.strip("./\\~ ")) and _is_a_path(item):
            raise InputError(
                f"{item!r} is a file or a folder, but a string is a text; pass pathlib.Path({item!r}) to read it, "
                f"or {{'text': {item!r}}} if it is the text"
            )
        return [item]

    @property
    def position(self) -> int:
        stream = self._stream
        return self._done + (stream.tell() if stream and not stream.closed and stream.seekable() else 0)

    def __iter__(self) -> Iterator[Item]:
        for found in self.recognition.completing(self._found()):
            yield self._finished(found) if isinstance(found, Document) else found

    def _found(self) -> Iterator[Item]:
        for number, item in enumerate(self._items, 1):
            yield from self._file(*item) if isinstance(item, _File) else [self._value(item, number)]
            self._stream = None
            self._done += _size(item)

    def _finished(self, document: Document) -> Item:
        if len(document.text) > LONGEST_TEXT:
            return Skipped(document.id, TOO_LONG)
        return replace(document, id=self.reading.prefix + self._numbered(document))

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
            return replace(from_record(record, "<python>", None, self.reading), _format=TEXT.label)
        except InputError as error:
            return Skipped(f"input {number}", str(error))

    def _file(self, path: Path, named: bool) -> Iterator[Item]:
        piped = path == STANDARD_INPUT
        name = "" if piped else tidy_name(path.as_posix())
        try:
            if not named and path.exists() and not (path.is_file() or path.is_dir()):
                raise InputError("a pipe, a socket or a device, which is read only if it is given by name")
            if not named and path.is_dir():
                raise InputError("the folder cannot be listed; check its permissions")
            with nullcontext(sys.stdin.buffer) if piped else path.open("rb", SAMPLE_BYTES) as stream:
                self._stream = cast(io.BufferedReader, stream)
                source = Source(
                    name=name,
                    origin="<stdin>" if piped else storable(str(path.resolve())),
                    stream=self._stream,
                    reading=self.reading,
                    allowance=Allowance(path.stat().st_size if not piped and path.is_file() else None),
                    recall=self.recall,
                    recall_texts=self.recall_texts,
                )
                if source.opening or not piped:
                    yield from read(source, named=named)
        except (OSError, InputError) as error:
            yield Skipped(name or "standard input", reason(error))
