import os
import time

import pytest

from samewho.core import InputError
from samewho.read.isolation import isolated, isolated_call


def test_a_crash_is_an_error_and_the_next_call_works():
    with pytest.raises(InputError, match="crashed"):
        isolated_call(os.abort)
    assert isolated_call(os.getpid) == isolated_call(os.getpid) != os.getpid()


def test_a_hang_is_ended_and_what_came_before_it_is_kept():
    items = isolated(map, time.sleep, [0, 3600], seconds=1)
    assert next(items) is None
    with pytest.raises(InputError, match="no progress for the limit of 1 s"):
        next(items)


def test_an_error_keeps_its_words_and_a_missing_package_its_name():
    with pytest.raises(RuntimeError, match="invalid literal"):
        isolated_call(int, "x")
    with pytest.raises(ImportError) as raised:
        isolated_call(__import__, "no_such_package")
    assert raised.value.name == "no_such_package"


def test_what_a_library_prints_is_no_reply():
    assert isolated_call(os.write, 1, b"noise") == 5


def test_calls_may_nest_and_be_left_unfinished():
    outer = isolated(range, 10**9)
    assert (next(outer), list(isolated(range, 2)), next(outer)) == (0, [0, 1], 1)
    outer.close()
    assert list(isolated(range, 3)) == [0, 1, 2]
