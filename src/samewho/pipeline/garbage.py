"""Python's collector of cycles wastes time in a run, which makes millions of objects and hardly a cycle."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_seldom() -> None:
    gc.set_threshold(100_000, 20, 100)


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """For the user's own process, which gets its setting back."""
    before = gc.get_threshold()
    collect_seldom()
    try:
        yield
    finally:
        gc.set_threshold(*before)
