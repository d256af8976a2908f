"""A document shows itself in a notebook, and resolves its own text. That code lies above this package, which is handed
a way to it.
"""

from collections.abc import Callable
from typing import Any, Literal

Hook = Literal["html", "resolved", "chunks"]
_finders: dict[Hook, Callable[[], Callable[..., Any]]] = {}


def provide(hook: Hook, find: Callable[[], Callable[..., Any]]) -> None:
    """`find` gives the function, so that it is imported only when it is used."""
    _finders[hook] = find


def call(hook: Hook, *arguments: object) -> Any:
    return _finders[hook]()(*arguments)
