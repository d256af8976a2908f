"""An integer for each token. A list would take ten times the memory."""

from array import array
from collections.abc import Iterable, MutableSequence

Integers = MutableSequence[int]


def integers(values: Iterable[int] = ()) -> Integers:
    return array("i", values)
