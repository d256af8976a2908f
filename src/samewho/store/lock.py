"""One writer at a time, for a whole run. SQLite's own lock lasts only for a transaction."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from samewho.core import StoreError

# Long enough to outlast a correction or a small addition.
WAIT_SECONDS = 10.0
_POLL_SECONDS = 0.05


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    return found.st_dev, found.st_ino


def _take(path: Path) -> sqlite3.Connection | None:
    """An empty database serves as the lock: that works on every system, and ends with the process that holds it."""
    before = _identity(path)
    connection = sqlite3.connect(path, timeout=0, isolation_level=None)
    try:
        connection.execute("PRAGMA journal_mode = OFF")
        connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if not error.sqlite_errorname.startswith("SQLITE_BUSY") and _identity(path) == before:
            connection.close()
            raise
    # The last holder deletes the file, and a lock on a deleted file keeps nobody out.
    if connection.in_transaction and before and _identity(path) == before:
        return connection
    connection.close()
    return None if before else _take(path) if _identity(path) else None


@contextmanager
def sole_writer(store: Path, name: str) -> Iterator[None]:
    path, deadline = store.with_name(store.name + "-lock"), time.monotonic() + WAIT_SECONDS
    while not (connection := _take(path)):
        if time.monotonic() > deadline:
            raise StoreError(f"another run is writing to {name}; try again when that one ends")
        time.sleep(_POLL_SECONDS)
    with closing(connection):
        try:
            yield
        finally:
            # Windows keeps a file that is open, and one that is left does no harm.
            with suppress(OSError):
                path.unlink()
