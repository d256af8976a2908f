"""The user's cache folder, which several processes share."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from samewho.core.files import cache_root

_PATIENCE_SECONDS = 600


def cache_file(name: str) -> Path:
    folder = cache_root() / "knowledge"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / name


@contextmanager
def one_process_at_a_time(path: Path) -> Iterator[None]:
    """SQLite's write lock works on every system, and ends with the process that holds it."""
    with closing(sqlite3.connect(path.with_suffix(".lock"), timeout=_PATIENCE_SECONDS, isolation_level=None)) as lock:
        lock.execute("BEGIN IMMEDIATE")
        yield
