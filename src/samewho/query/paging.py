"""Answers that are read in parts, so that a large corpus need not fit in memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar, overload

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    items: Sequence[T]
    total: int
    offset: int
    limit: int

    @property
    def next(self) -> int | None:
        return self.offset + self.limit if self.offset + self.limit < self.total else None


class View(Sequence[T]):
    """A sequence that reads as it is used. `page(offset, limit)` reads some items, or the rest where `limit` is -1."""

    def __init__(self, count: Callable[[], int], page: Callable[[int, int], Iterator[T]]) -> None:
        self._count, self._page = count, page

    def __len__(self) -> int:
        return self._count()

    def __iter__(self) -> Iterator[T]:
        return self._page(0, -1)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        wanted = range(len(self))[index]
        if isinstance(wanted, int):
            return next(self._page(wanted, 1))
        if not wanted:
            return []
        low, high = sorted((wanted[0], wanted[-1]))
        return list(self._page(low, high - low + 1))[:: wanted.step]

    def page(self, offset: int, limit: int) -> Page[T]:
        return Page(list(self._page(offset, limit)), len(self), offset, limit)

    def __repr__(self) -> str:
        shown = [repr(item) for item in self[:3]]
        return f"[{', '.join(shown + [f'... {len(self)} in all'] * (len(self) > len(shown)))}]"
