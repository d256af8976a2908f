"""The documents that one run has read so far. They are listed in SQLite's temporary file, so memory stays flat."""

import sqlite3
from typing import NamedTuple


class Met(NamedTuple):
    """`content` is a digest of its text and its metadata."""

    source: str
    digest: bytes
    content: bytes


class Seen:
    """The file has no name, and holds no text."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.executescript(
            """PRAGMA journal_mode = OFF;
            CREATE TABLE met (id TEXT PRIMARY KEY, source TEXT, digest BLOB, content BLOB) WITHOUT ROWID;
            CREATE TABLE places (source TEXT, place TEXT, id TEXT, PRIMARY KEY (source, place)) WITHOUT ROWID;"""
        )

    def add(self, id: str, place: str | None, met: Met) -> None:
        self._db.execute("INSERT OR REPLACE INTO met VALUES (?, ?, ?, ?)", (id, *met))
        if place is not None:
            self._db.execute("INSERT OR REPLACE INTO places VALUES (?, ?, ?)", (met.source, place, id))

    def get(self, id: str) -> Met | None:
        rows = self._db.execute("SELECT source, digest, content FROM met WHERE id = ?", (id,))
        return next(map(Met._make, rows), None)

    def id_at(self, source: str, place: str) -> str | None:
        rows = self._db.execute("SELECT id FROM places WHERE source = ? AND place = ?", (source, place))
        return next((id for (id,) in rows), None)

    def sources(self) -> list[str]:
        return [source for (source,) in self._db.execute("SELECT DISTINCT source FROM met")]

    def close(self) -> None:
        self._db.close()
