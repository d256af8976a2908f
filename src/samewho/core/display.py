"""A notebook asks an object for its own HTML. The templates lie above this package, which is handed a way to them."""

from collections.abc import Callable
from typing import Any

_renderers: list[Callable[[Any], str]] = []


def use_renderer(render: Callable[[Any], str]) -> None:
    _renderers[:] = [render]


def as_html(value: object) -> str:
    [render] = _renderers
    return render(value)
