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
