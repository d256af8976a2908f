"""Which names are clustered together."""

from typing import Literal

from samewho.core import EntityType
from samewho.names import compare

Typed = tuple[str, EntityType]


def relate(a: Typed, b: Typed) -> Literal["variant", "short", "long"] | None:
    """Variants share a block. A short form has a block of its own and finds its owners afterwards, so that it cannot
    chain the blocks of all who bear it into one.
    """
    if b < a:
        reverse = relate(b, a)
        return "short" if reverse == "long" else "long" if reverse == "short" else reverse
    found = compare(a[0], b[0], a[1] if a[1] == b[1] else None)
    if found.relation in ("short", "long"):
        return found.relation
    return "variant" if found.match else None
