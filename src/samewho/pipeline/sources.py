"""Which file a document or a message is about, however its path was spelled."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from samewho.core import Document
from samewho.read.decoding import storable
from samewho.read.limits import LONGEST_PATH

# What follows a file's path in an id or a message: a row, a member of an archive, or a line.
_AFTER_PATH = re.compile(r"[:/#!,]|$")


def _real(path: str) -> str | None:
    try:
        # An id has composed accents, and the file's name may not.
        spellings = Path(path), Path(unicodedata.normalize("NFD", path))
        return next((storable(str(file.resolve())) for file in spellings if file.is_file()), None)
    except (OSError, ValueError):
        return None


class Sources:
    """Serves one run, since files come and go."""

    def __init__(self, prefix: str) -> None:
        self._prefix, self._real = prefix, lru_cache(maxsize=256)(_real)
        # What every place of this run starts with.
        self.place_prefix = f"{prefix}\t"

    def _files(self, text: str) -> Iterator[tuple[str, str]]:
        """Each file whose path the text opens with, and the rest of the text."""
        for end in _AFTER_PATH.finditer(text[:LONGEST_PATH]):
            if file := self._real(text[: end.start()]):
                yield file, text[end.start() :]

    def file_named_in(self, text: str) -> str | None:
        return next((file for file, _ in self._files(text)), None)

    def origin_of(self, text: str) -> str:
        """The text as a document's source would have it, from the root. With no file in it, as an id would."""
        return next((file + rest for file, rest in self._files(text)), self._prefix + text)

    def has_vanished(self, source: str) -> bool:
        """It was a file's, and that file is no longer there."""
        return not source.startswith("<") and not self.file_named_in(source)

    def place_of(self, document: Document) -> str | None:
        """What an id says besides the file's path. None if the id is the record's own."""
        found = self._files(document.id.removeprefix(self._prefix))
        own = (rest for file, rest in found if f"{document.source}/".startswith(f"{file}/"))
        return next((self.place_prefix + rest for rest in own), None)
