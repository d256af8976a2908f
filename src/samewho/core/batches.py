"""Cuts a stream into batches."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def batched(items: Iterable[T], weight: Callable[[T], int], limit: int) -> Iterator[list[T]]:
    """Runs of items that together weigh about `limit`."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += weight(item)
        if total >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
