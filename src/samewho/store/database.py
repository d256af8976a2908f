"""Opens a store's SQLite file, and brings it to the current version."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from itertools import product
from pathlib import Path
from typing import Any

from samewho.core import StoreError
from samewho.core.files import atomic_path, sqlite_uri
from samewho.store.lock import sole_writer
from samewho.store.schema import APPLICATION_ID, MIGRATIONS

# How long a writer waits for another to finish a transaction.
BUSY_SECONDS = 30
_UNWRITABLE = ("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_IOERR")
# A larger store is rewritten by way of SQLite's temporary file, which has no name, and not in memory.
_LARGEST_IN_MEMORY = 1 << 30
# SQL for "is one of these": a list goes in as one JSON parameter, so its length has no limit.
AMONG = "IN (SELECT value FROM json_each(?))"


def listed(values: Iterable[Any]) -> str:
    return json.dumps(list(values))


def _statements(script: str) -> Iterator[str]:
    """`executescript` would commit first. A semicolon in a string or a trigger ends no statement."""
    statement = ""
    for part in script.split(";"):
        statement += part + ";"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement


class Database:
    """A path of None is a store in memory."""

    def __init__(self, path: Path | None, *, create: bool, migrations: Sequence[str] = MIGRATIONS) -> None:
        self.name = str(path) if path else "the store in memory"
        if path and not path.is_file():
            if path.is_dir():
                raise StoreError(f"{path} is a folder; give the path of a store file, such as {path / 'samewho.db'}")
            if path.exists():
                raise self._not_a_store()
            if not create:
                raise StoreError(f"{path} does not exist; make it with `samewho resolve INPUT -o {path}`")
            if not path.parent.is_dir():
                raise StoreError(f"the folder {path.parent} does not exist; make it, or put the store elsewhere")
        self.path = path and path.resolve()
        self._migrations, self._writing = migrations, False
        with self.explained():
            if self.path and create and not self._size(""):
                try:
                    self._create(self.path)
                except OSError as error:
                    remedy = "check the disk, and the permissions of its folder"
                    raise StoreError(f"{self.name} cannot be made ({error.strerror}); {remedy}") from error
            try:
                self._open("mode=rw")
            except sqlite3.OperationalError as error:
                # A reader makes two small files beside the store. On a full or read-only disk it does without them.
                unwritable = error.sqlite_errorname.startswith(_UNWRITABLE)
                if create or not unwritable or self._size("-wal"):
                    raise
                self._open("immutable=1")

    def _size(self, suffix: str) -> int:
        with suppress(FileNotFoundError):
            return Path(f"{self.path}{suffix}").stat().st_size
        return 0

    def _create(self, path: Path) -> None:
        """Under another name, so that a store is never seen half made."""
        with sole_writer(path, self.name):
            if self._size(""):
                return
            # One name for every run, so that the next clears away what a killed one left.
            name = f".{path.name}.samewho-draft"
            # A deleted store's log would be read as the new one's.
            for file, end in product((name, path.name), ("wal", "shm", "journal")):
                path.with_name(f"{file}-{end}").unlink(missing_ok=True)
            with atomic_path(path, name) as draft:
                self.connection = sqlite3.connect(draft, isolation_level=None)
                with closing(self.connection):
                    self.execute("PRAGMA journal_mode = MEMORY")
                    self._migrate()
                    # With a write-ahead log, readers go on while a run writes.
                    self.execute("PRAGMA journal_mode = WAL")

    def _open(self, mode: str) -> None:
        location = sqlite_uri(self.path, mode) if self.path else ":memory:"
        self.connection = sqlite3.connect(
            location, BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
        )
        try:
            if self.path and self.value("PRAGMA application_id") != APPLICATION_ID:
                raise self._not_a_store()
            if self._version() < len(self._migrations):
                self._upgrade(writable=mode == "mode=rw")
            # Deleted text is overwritten, and none is sorted in files elsewhere.
            for setting in ("synchronous = NORMAL", "cache_size = -16384", "secure_delete = ON", "temp_store = MEMORY"):
                self.execute(f"PRAGMA {setting}")
        except BaseException:
            self.connection.close()
            raise

    def _upgrade(self, *, writable: bool) -> None:
        """An older store that cannot be written, as in an archive, is read from a migrated copy in memory."""
        try:
            if writable:
                with self.writer():
                    self._migrate()
                return
        except StoreError as error:
            if not getattr(error.__cause__, "sqlite_errorname", "").startswith(_UNWRITABLE):
                raise
        with closing(self.connection) as stored:
            self.connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
            stored.backup(self.connection)
        self._migrate()
        self.execute("PRAGMA query_only = ON")

    def _version(self) -> int:
        version, known = int(self.value("PRAGMA user_version")), len(self._migrations)
        if version > known:
            raise StoreError(
                f"{self.name} is a store of version {version}, and this samewho reads up to {known}; upgrade samewho"
            )
        return version

    def _migrate(self) -> None:
        with self.transaction():
            for script in self._migrations[self._version() :]:
                for statement in _statements(script):
                    self.execute(statement)
            self._complete_migration()
            self.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            self.execute(f"PRAGMA user_version = {len(self._migrations)}")

    def _complete_migration(self) -> None:
        """Whatever SQL cannot do, in the same transaction."""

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
    def writer(self) -> Iterator[None]:
        """Keeps other writers out, over any number of transactions."""
        outer = self._writing
        with self.explained(), sole_writer(self.path, self.name) if self.path and not outer else nullcontext():
            self._writing = True
            try:
                self._version()
                yield
            finally:
                self._writing = outer

    @contextmanager
    def transaction(self, begin: str = "BEGIN IMMEDIATE") -> Iterator[None]:
        """All of it is stored, or none. One inside another is a part of that one."""
        if self.connection.in_transaction:
            yield
            return
        with self.explained():
            try:
                self.execute(begin)
                yield
                self.connection.commit()
            except BaseException:
                self.connection.rollback()
                raise

    def snapshot(self) -> AbstractContextManager[None]:
        """All that is read inside it comes from one state of the store, whatever a run commits meanwhile."""
        return self.transaction("BEGIN")

    def rewrite(self) -> str | None:
        """Even with `secure_delete`, a page may keep a stale copy of a row that moved. Returns why it failed, if so."""
        self.execute(f"PRAGMA temp_store = {'FILE' if self._size('') > _LARGEST_IN_MEMORY else 'MEMORY'}")
        try:
            self.execute("VACUUM")
            return None
        except sqlite3.OperationalError as error:
            return str(error)
        finally:
            self.execute("PRAGMA temp_store = MEMORY")

    def purge_log(self) -> bool:
        """Empties the write-ahead log, which still holds what was deleted. A reader can stand in the way."""
        self.execute("PRAGMA busy_timeout = 2000")
        try:
            return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")
        except sqlite3.OperationalError:
            return False
        finally:
            self.execute(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")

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
