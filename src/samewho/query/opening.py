"""Opens a store to read one state of it, whatever a run commits meanwhile."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from samewho.store import Store


@contextmanager
def reading(path: Path) -> Iterator[Store]:
    """For a command that only reads. It warns if a run has not ended."""
    with closing(Store(path)) as store, store.snapshot():
        if waiting := store.documents.waiting():
            message = "%s: %s documents of an unfinished run are not shown; if it was stopped, repeat its command"
            logging.getLogger("samewho").warning(message, path, f"{waiting:,}")
        yield store


@contextmanager
def reading_briefly(path: Path) -> Iterator[Store]:
    """For one request to a server, with a connection of its own that cannot write."""
    with closing(Store(path)) as store:
        store.execute("PRAGMA query_only = ON")
        # A new connection has an empty cache, and mapping the file halves the time to fill it.
        store.execute(f"PRAGMA mmap_size = {1 << 30}")
        with store.snapshot():
            yield store
