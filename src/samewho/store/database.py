"""Opens a store's SQLite file, and brings it to the current version."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from samewho.model import StoreError
from samewho.store.schema import APPLICATION_ID, MIGRATIONS, VERSION

# How long a writer waits for another to finish a transaction.
BUSY_SECONDS = 30
# SQL for "is one of these": a list goes in as one JSON parameter, so its length has no limit.
AMONG = "IN (SELECT value FROM json_each(?))"


def listed(values: Iterable[Any]) -> str:
    return json.dumps(list(values))


class Database:
    """A path of None is a store in memory."""

    def __init__(self, path: Path | None, *, create: bool) -> None:
        self.name = str(path) if path else "the store in memory"
        if path and not path.is_file():
            if path.is_dir():
                raise StoreError(f"{path} is a folder; give the path of a store file, such as {path / 'samewho.db'}")
            if not create:
                raise StoreError(f"{path} does not exist; make it with `samewho resolve INPUT -o {path}`")
            if not path.parent.is_dir():
                raise StoreError(f"the folder {path.parent} does not exist; make it, or put the store elsewhere")
        with self.explained():
            # A store's own file name must not be read as one of SQLite's, such as ":memory:".
            location = path.absolute() if path else ":memory:"
            self.connection = sqlite3.connect(location, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            try:
                self._prepare(create and not (path and path.stat().st_size))
            except BaseException:
                self.connection.close()
                raise

    def _prepare(self, new: bool) -> None:
        if not new and self.value("PRAGMA application_id") != APPLICATION_ID:
            raise self._not_a_store()
        version = self.value("PRAGMA user_version")
        if version > VERSION:
            raise StoreError(
                f"{self.name} is a store of version {version}, and this samewho reads up to {VERSION}; upgrade it"
            )
        if version < VERSION:
            with self.transaction():
                for script in MIGRATIONS[self.value("PRAGMA user_version") :]:
                    for statement in script.split(";"):
                        self.execute(statement)
                self.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                self.execute(f"PRAGMA user_version = {VERSION}")
            # With a write-ahead log, readers go on while a run writes.
            self.execute("PRAGMA journal_mode = WAL")
        self.execute("PRAGMA synchronous = NORMAL")
        self.execute("PRAGMA cache_size = -65536")

    def _not_a_store(self) -> StoreError:
        return StoreError(f"{self.name} is not a samewho store, and was left as it is; give another path")

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turns what SQLite says of the file and the disk into errors for the user."""
        try:
            yield
        except sqlite3.DatabaseError as error:
            name = getattr(error, "sqlite_errorname", "")
            if name == "SQLITE_NOTADB":
                raise self._not_a_store() from error
            remedies = {
                "SQLITE_BUSY": "another run is writing to it, so try again when that one ends",
                "SQLITE_FULL": "free some space and repeat the command, which resumes",
                "SQLITE_IOERR": "check the disk and repeat the command, which resumes",
                "SQLITE_CORRUPT": "restore it from a copy, or resolve the documents into a new store",
                "SQLITE_READONLY": "check its permissions and those of its folder",
                "SQLITE_CANTOPEN": "check its permissions and those of its folder",
            }
            remedy = remedies.get("_".join(name.split("_")[:2]))
            if remedy is None:
                raise
            raise StoreError(f"{self.name}: {error}; {remedy}") from error

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of it is stored, or none."""
        with self.explained():
            self.execute("BEGIN IMMEDIATE")
            try:
                yield
                self.connection.commit()
            except BaseException:
                self.connection.rollback()
                raise

    def execute(self, sql: str, *parameters: Any) -> sqlite3.Cursor:
        return self.connection.execute(sql, parameters)

    def many(self, sql: str, rows: Iterable[tuple[Any, ...]]) -> None:
        self.connection.executemany(sql, rows)

    def value(self, sql: str, *parameters: Any) -> Any:
        row = self.execute(sql, *parameters).fetchone()
        return row and row[0]

    def column(self, sql: str, *parameters: Any) -> list[Any]:
        return [row[0] for row in self.execute(sql, *parameters)]

    def close(self) -> None:
        self.connection.close()
