"""The functions are the standard library's, since the other process cannot import a test."""

import itertools
import os
import time

import pytest

from samewho.core import InputError
from samewho.read.isolation import isolated


def test_a_crash_and_a_hang_are_errors_and_the_next_call_works():
    with pytest.raises(InputError, match="crashed"):
        list(isolated(os.abort))
    with pytest.raises(InputError, match=r"no progress for the limit of 0\.2 s"):
        list(isolated(time.sleep, 600, seconds=0.2))
    with pytest.raises(RuntimeError, match="invalid literal"):
        list(isolated(int, "x"))
    assert list(isolated(range, 3)) == [0, 1, 2]


def test_a_call_that_is_left_half_read_does_not_spill_into_the_next():
    numbers = isolated(itertools.count)
    assert (next(numbers), list(isolated(range, 2)), next(numbers)) == (0, [0, 1], 1)
    numbers.close()
    assert list(isolated(range, 7, 9)) == [7, 8]
