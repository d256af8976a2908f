"""Numba, with its machine code kept on disk where that is possible.

Numba renews a function's code only when that function's own file changes, so compiled code never calls across files.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    # Sums may be reordered so that they use vector instructions. The order is fixed when the function is compiled.
    options: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz", "nnan"}, "error_model": "numpy"}
    options |= {"nogil": True, "no_cfunc_wrapper": True}
    try:
        return cast(F, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return cast(F, numba.njit(**options)(function))
