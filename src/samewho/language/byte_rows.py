"""A row of numbers for each token, at a byte a number, since a long document holds them all."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]


@dataclass(slots=True)
class ByteRows:
    """Each row has its own scale, so a number is off by at most 0.4% of the largest in its row."""

    small: NDArray[np.int8]
    scales: Floats

    @classmethod
    def zeros(cls, count: int, width: int) -> "ByteRows":
        return cls(np.zeros((count, width), np.int8), np.zeros((count, 1), np.float32))

    def __setitem__(self, which: slice, rows: Floats) -> None:
        self.scales[which] = scales = abs(rows).max(1, keepdims=True, initial=1e-9) / 127
        self.small[which] = np.rint(rows / scales)

    def __getitem__(self, which: NDArray[np.integer]) -> Floats:
        return np.asarray(self.small.take(which, 0) * self.scales.take(which, 0))

    def keep(self, which: NDArray[np.integer]) -> None:
        self.small, self.scales = self.small[which], self.scales[which]

    def products(self, mine: NDArray[np.integer], other: "ByteRows", theirs: NDArray[np.integer]) -> Floats:
        """Of each of these rows with one of the other's."""
        sums = np.einsum("ij,ij->i", self.small.take(mine, 0), other.small.take(theirs, 0), dtype=np.float32)
        return np.asarray(sums * self.scales[mine, 0] * other.scales[theirs, 0])

    def cells(self, rows: NDArray[np.integer], columns: Indices) -> Floats:
        return np.asarray(self.small[rows, columns] * self.scales[rows, 0])


@dataclass(frozen=True, slots=True)
class SideBySide:
    """A matrix that is never held whole. Each of its rows is several rows of the table, end to end."""

    table: ByteRows
    places: Indices

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.places), self.places.shape[1] * self.table.small.shape[1]

    def take(self, which: Indices, axis: int) -> "SideBySide":
        return SideBySide(self.table, self.places.take(which, axis))

    def __getitem__(self, which: Indices | slice) -> Floats:
        return self.table[self.places[which]].reshape(-1, self.shape[1])
