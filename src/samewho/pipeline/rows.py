"""Rows that have no id. Each is first known by its number in its file, and from then on by its text."""

import hashlib
import re
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from samewho.core import Document
from samewho.pipeline.alignment import resemblance
from samewho.read.source import Item
from samewho.store import Store
from samewho.store.packing import metadata_json

_NUMBERED = re.compile(r"(.*:)([0-9]{1,11})", re.DOTALL)
# A row is an edit of one that has gone if they share more than this much of their words.
_AN_EDIT = 0.5
# A changed row is compared with the rows that stood in its place, and with this many others that have gone.
_OTHERS = 20
# Changed rows wait for the end of their table, to see which rows have gone. Above this many characters they are new.
_MOST_WAITING = 100_000_000


def digest_of(*parts: str) -> bytes:
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=16).digest()


def row_of(source: str, place: str | None) -> tuple[str, int] | None:
    """A place without its row's number, and that number. None for a whole file, even one that is named like a row."""
    parts = _NUMBERED.fullmatch(place or "")
    return (parts[1], int(parts[2])) if parts and not source.endswith(parts[0].partition("\t")[2]) else None


class _Table:
    """Gives each row that a file has now the number under which the store knows it, or else one that is free."""

    def __init__(self, store: Store, source: str, stem: str) -> None:
        self._store, self.source, self._stem = store, source, stem
        # The stored rows that no row of the file has claimed: by number, by text, and by text and metadata.
        self._ids: OrderedDict[int, str] = OrderedDict()
        self._alike: dict[bytes, list[int]] = {}
        for id, place in store.versions.placed_in(source):
            if (row := row_of(source, place)) and row[0] == stem:
                self._ids[row[1]] = id
                text, metadata, _ = store.versions.content(id)
                for digest in (digest_of(text), digest_of(text, metadata)):
                    self._alike.setdefault(digest, []).append(row[1])
        self._taken, self._last_new = set(self._ids), 0
        # Both by the position in the file.
        self._numbers: dict[int, int] = {}
        self._waiting: dict[int, Document] = {}
        self._size = 0

    def take(self, position: int, row: Document) -> Iterator[tuple[Document, str]]:
        """The row with its place, unless it has to wait. A file that is read twice in a run gets the same numbers."""
        number = self._numbers.get(position) or self._same(position, digest_of(row.text, metadata_json(row)))
        if not number and self._ids and self._size < _MOST_WAITING:
            self._waiting.setdefault(position, row)
            self._size += len(row.text)
        else:
            yield self._placed(row, number or self._same(position, digest_of(row.text)) or self._new(position))

    def finish(self) -> Iterator[tuple[Document, str]]:
        """Every unchanged text claims its row before any edit can."""
        waiting, self._waiting, self._size = self._waiting, {}, 0
        same = {position: self._same(position, digest_of(row.text)) for position, row in waiting.items()}
        for position, row in waiting.items():
            yield self._placed(row, same[position] or self._edited(position, row.text) or self._new(position))

    def _placed(self, row: Document, number: int) -> tuple[Document, str]:
        return replace(row, id=f"{row.id.rpartition(':')[0]}:{number}"), f"{self._stem}{number}"

    def _claim(self, position: int, number: int) -> int:
        self._ids.pop(number, None)
        self._numbers[position] = number
        return number

    def _same(self, position: int, digest: bytes) -> int | None:
        """Copies of one text keep their order."""
        numbers = self._alike.get(digest, [])
        while numbers:
            if (number := numbers.pop()) in self._ids:
                return self._claim(position, number)
        return None

    def _edited(self, position: int, text: str) -> int | None:
        near = (self._numbers.get(position - 1, 0) + 1, position, *islice(self._ids, _OTHERS))
        gone = (number for number in dict.fromkeys(near) if number in self._ids)
        scores = {number: resemblance(self._store.versions.content(self._ids[number]).text, text) for number in gone}
        best = max(scores, key=scores.__getitem__, default=None)
        return self._claim(position, best) if best and scores[best] > _AN_EDIT else None

    def _new(self, position: int) -> int:
        number = position if position not in self._taken else max(position, self._last_new)
        while number in self._taken:
            number += 1
        self._taken.add(number)
        self._last_new = number
        return self._claim(position, number)


def with_places(
    store: Store, items: Iterable[Item], place_of: Callable[[Document], str | None]
) -> Iterator[tuple[Item, str | None]]:
    """Each item with its place. A row's id and place end with its lasting number, and not with its position."""
    tables: dict[tuple[str, str], _Table] = {}
    table: _Table | None = None
    for item in items:
        place = place_of(item) if isinstance(item, Document) else None
        row = row_of(item.source, place)
        if table and isinstance(item, Document) and item.source != table.source:
            yield from table.finish()
        if row and isinstance(item, Document):
            key = item.source, row[0]
            table = tables[key] = tables.get(key) or _Table(store, *key)
            yield from table.take(row[1], item)
        else:
            yield item, place
    for table in tables.values():
        yield from table.finish()
