"""Rows that have no id. Each is first known by its number in its file, and from then on by its text."""

import hashlib
import re
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice

from samewho.core import Document
from samewho.pipeline.alignment import resemblance
from samewho.pipeline.sources import Sources
from samewho.read.source import Item
from samewho.store import Store
from samewho.store.packing import metadata_json

_NUMBERED = re.compile(r"(.*:)([0-9]{1,11})", re.DOTALL)
# A row is an edit of one that has gone if they share more than this much of their words.
AN_EDIT = 0.5
# A changed row is compared with the rows that stood in its place, and with this many others that have gone.
_OTHERS = 20
# Changed rows wait for the end of the input, to see which rows have gone. Above this many characters they are new.
_MOST_WAITING = 100_000_000


def digest_of(*parts: str) -> bytes:
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=16).digest()


def row_of(source: str, place: str | None) -> tuple[str, int] | None:
    """A place without its row's number, and that number. None for a whole file, even one that is named like a row."""
    parts = _NUMBERED.fullmatch(place or "")
    return (parts[1], int(parts[2])) if parts and not source.endswith(parts[0].partition("\t")[2]) else None


def _digest_of_text(row: Document) -> bytes:
    return digest_of(row.text)


def _digest_with_metadata(row: Document) -> bytes:
    return digest_of(row.text, metadata_json(row))


class _Table:
    """Gives each row that a file has now the number under which the store knows it, or else one that is free."""

    def __init__(self, store: Store, source: str, stem: str, is_stored: Callable[[str], bool]) -> None:
        self._store, self._source, self._stem, self._is_stored = store, source, stem, is_stored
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
        self.waiting_size = 0

    def take(self, position: int, row: Document) -> Iterator[tuple[Document, str]]:
        """The row with its place, unless it has to wait. A file that is read twice in a run gets the same numbers."""
        if position in self._waiting:
            return
        if number := self._numbers.get(position) or self._same(position, _digest_with_metadata(row)):
            yield self._placed(row, number)
        elif self.waiting_size < _MOST_WAITING and (self._ids or self._is_stored(row.text)):
            self._waiting[position] = row
            self.waiting_size += len(row.text) + 1
        else:
            yield self._placed(row, self._same(position, _digest_of_text(row)) or self._new(position, row))

    def unplaced(self) -> list[tuple[int, Document]]:
        return [(position, row) for position, row in self._waiting.items() if position not in self._numbers]

    def claim_unchanged(self) -> None:
        for position, row in self.unplaced():
            self._same(position, _digest_of_text(row))

    def finish(self) -> Iterator[tuple[Document, str]]:
        """Every unchanged text claims its row before any edit can."""
        self.claim_unchanged()
        waiting, self._waiting, self.waiting_size = self._waiting, {}, 0
        for position, row in waiting.items():
            number = self._numbers.get(position) or self._edited(position, row.text) or self._new(position, row)
            yield self._placed(row, number)

    def unclaimed(self) -> list[str]:
        return [self._ids[number] for number in sorted(self._ids)]

    def digests(self) -> list[bytes]:
        """Of the unclaimed rows."""
        return [digest for digest, numbers in self._alike.items() if any(n in self._ids for n in numbers)]

    def give_up(self, digest: bytes) -> str | None:
        """The id of such an unclaimed row, which has moved to another table."""
        number = self._unclaimed_like(digest)
        return self._ids.pop(number) if number else None

    def receive(self, position: int, row: Document, id: str) -> None:
        """The row is this document of another table, and keeps its id."""
        self._store.versions.relocate(id, self._source, f"{self._stem}{self._new(position, row)}")

    def _placed(self, row: Document, number: int) -> tuple[Document, str]:
        return replace(row, id=f"{row.id.rpartition(':')[0]}:{number}"), f"{self._stem}{number}"

    def _claim(self, position: int, number: int) -> int:
        self._ids.pop(number, None)
        self._numbers[position] = number
        return number

    def _unclaimed_like(self, digest: bytes) -> int | None:
        """Copies of one text keep their order."""
        numbers = self._alike.get(digest, [])
        while numbers:
            if (number := numbers.pop()) in self._ids:
                return number
        return None

    def _same(self, position: int, digest: bytes) -> int | None:
        number = self._unclaimed_like(digest)
        return self._claim(position, number) if number else None

    def _edited(self, position: int, text: str) -> int | None:
        near = (self._numbers.get(position - 1, 0) + 1, position, *islice(self._ids, _OTHERS))
        gone = (number for number in dict.fromkeys(near) if number in self._ids)
        scores = {number: resemblance(self._store.versions.content(self._ids[number]).text, text) for number in gone}
        best = max(scores, key=scores.__getitem__, default=None)
        return self._claim(position, best) if best and scores[best] > AN_EDIT else None

    def _is_free(self, number: int, row: Document) -> bool:
        """A row that has moved to another table has taken its id along."""
        versions, id = self._store.versions, self._placed(row, number)[0].id
        return number not in self._taken and (not versions.latest(id) or versions.content(id).text == row.text)

    def _new(self, position: int, row: Document) -> int:
        number = position if self._is_free(position, row) else max(position, self._last_new)
        while not self._is_free(number, row):
            number += 1
        self._taken.add(number)
        self._last_new = number
        return self._claim(position, number)


class Rows:
    """Follows the rows of one run's tables, within a table and from one to another."""

    def __init__(self, store: Store, sources: Sources) -> None:
        self._store, self._sources = store, sources
        self._tables: dict[tuple[str, str], _Table] = {}
        self._stored_tables = store.versions.tables(sources.place_prefix)
        self._read: set[str] = set()
        self._waiting_size = 0
        # The ids of the stored rows that were not found, though their file was read. Complete once the input has ended.
        self.absent: list[str] = []

    def with_places(self, items: Iterable[Item]) -> Iterator[tuple[Item, str | None]]:
        """Each item with its place. A row's id and place end with its lasting number, and not with its position."""
        for item in items:
            place = self._sources.place_of(item) if isinstance(item, Document) else None
            if self._stored_tables:
                self._read.add(item.source)
            if isinstance(item, Document) and (row := row_of(item.source, place)):
                yield from self._take(self._table(item.source, row[0]), row[1], item)
            else:
                yield item, place
        yield from self._finish()

    def _table(self, source: str, stem: str) -> _Table:
        if (source, stem) not in self._tables:
            self._tables[source, stem] = _Table(self._store, source, stem, self._is_stored)
        return self._tables[source, stem]

    @cached_property
    def _stored_texts(self) -> set[bytes]:
        return set(map(digest_of, self._store.versions.row_texts())) if self._stored_tables else set()

    def _is_stored(self, text: str) -> bool:
        return bool(self._stored_texts) and digest_of(text) in self._stored_texts

    def _take(self, table: _Table, position: int, row: Document) -> Iterator[tuple[Document, str]]:
        before = table.waiting_size
        if self._waiting_size - before > _MOST_WAITING:
            for other in self._tables.values():
                if other is not table:
                    yield from other.finish()
            self._waiting_size = before
        yield from table.take(position, row)
        self._waiting_size += table.waiting_size - before

    def _finish(self) -> Iterator[tuple[Document, str]]:
        """A row has moved, and is no copy, if its file was read without it or is gone."""
        file_of = self._sources.file_named_in
        read = {file_of(source) for source in self._read} - {None}
        reread = [self._table(*key) for key in self._stored_tables if file_of(key[0]) in read]
        tables = list(self._tables.values())
        for table in tables:
            table.claim_unchanged()
        renamed: list[_Table] = []
        if self._waiting_size:
            vanished = [self._table(*key) for key in self._stored_tables if self._sources.has_vanished(key[0])]
            sizes = [len(table.unclaimed()) for table in vanished]
            self._follow_moves([*reread, *vanished], tables, _digest_with_metadata)
            renamed = [table for table, size in zip(vanished, sizes, strict=True) if len(table.unclaimed()) < size]
            # Last month's file may have been deleted, and this month's have the same words under another date.
            self._follow_moves(reread, tables, _digest_of_text)
        for table in tables:
            yield from table.finish()
        self.absent = [id for table in (*reread, *renamed) for id in table.unclaimed()]

    def _follow_moves(
        self, origins: list[_Table], destinations: list[_Table], key: Callable[[Document], bytes]
    ) -> None:
        holders: dict[bytes, list[_Table]] = defaultdict(list)
        for table in origins:
            for digest in table.digests():
                holders[digest].append(table)
        with self._store.transaction():
            for table in destinations:
                for position, row in table.unplaced():
                    digest = key(row)
                    if id := next(filter(None, (each.give_up(digest) for each in holders.get(digest, ()))), None):
                        table.receive(position, row, id)
