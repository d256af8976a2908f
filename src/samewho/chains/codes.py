"""Features as integers. Building strings for every pair of mentions would cost more than parsing the text."""

import zlib
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Codes = NDArray[np.uint32]
Floats = NDArray[np.float32]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

_REMEMBERED = 1 << 15
_ODD = np.uint32(0x9E3779B1)
_SHIFT = np.uint32(15)
_STEPS = np.array([0, 1, 2, 3, 4, 6, 8, 11, 16, 23, 32, 48, 64, 128, 256])
_BUCKETS = _STEPS.searchsorted(np.arange(-1, _STEPS[-1] + 1), "right").astype(np.uint32)


class _Codes(dict[Hashable, int]):
    """Only text and None are remembered, since True would be taken for 1."""

    def __missing__(self, value: Hashable) -> int:
        number = zlib.crc32(str(value).encode("utf-8", "replace"))
        if value is None or isinstance(value, str):
            if len(self) >= _REMEMBERED:
                self.clear()
            self[value] = number
        return number


# The same number for the same value in every process, which `hash` does not promise.
code = _Codes().__getitem__


def encode(values: Iterable[Hashable]) -> Codes:
    return np.fromiter(map(code, values), np.uint32)


def mix(first: ArrayLike, *others: ArrayLike) -> Codes:
    """One code for a combination of values, element by element."""
    mixed = np.asarray(first).astype(np.uint32, copy=False)
    for other in others:
        mixed = (mixed ^ (mixed >> _SHIFT)) * _ODD + np.asarray(other).astype(np.uint32, copy=False)
    return mixed


def bucket(counts: ArrayLike) -> Codes:
    """Exact for small counts and coarser for large ones."""
    return np.asarray(_BUCKETS.take(np.asarray(counts) + 1, mode="clip"))


def stack(features: Mapping[str, NDArray[Any]]) -> Codes:
    """A column for each feature. A value's code depends on its feature's name, and its high bits are well mixed."""
    columns = np.array(list(features.values()), np.uint32, ndmin=2) if features else np.empty((0, 0), np.uint32)
    columns += encode(features)[:, None]
    columns *= _ODD
    columns ^= columns >> 15
    columns *= _ODD
    return np.ascontiguousarray(columns.T)
