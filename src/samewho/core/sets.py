"""Sets that merge. SciPy has them too, but importing its module takes a third of the time for a short text."""

from collections.abc import Iterable


class DisjointSets:
    """Each set is known by one of its items: the least, unless `attach` chose another."""

    def __init__(self, items: Iterable[int]) -> None:
        self._parents = {item: item for item in items}

    def __getitem__(self, item: int) -> int:
        parents = self._parents
        while parents[item] != item:
            parents[item] = item = parents[parents[item]]
        return item

    def merge(self, a: int, b: int) -> None:
        a, b = self[a], self[b]
        self._parents[max(a, b)] = min(a, b)

    def attach(self, item: int, to: int) -> None:
        """Merges two sets, under the item that the second is known by."""
        self._parents[self[item]] = self[to]

    def roots(self) -> dict[int, int]:
        return {item: self[item] for item in self._parents}
