"""Which names are clustered together."""

from typing import Literal

from samewho.core import EntityType
from samewho.names import Match, compare, shared_type

Typed = tuple[str, EntityType]


def compare_typed(a: Typed, b: Typed) -> Match:
    # A party's members are tagged now as a body and now as a kind of people: the Tories, a Tory.
    return compare(a[0], b[0], "MISC" if {a[1], b[1]} == {"ORG", "MISC"} else shared_type(a[1], b[1]))


def relate(a: Typed, b: Typed) -> Literal["variant", "short", "long"] | None:
    """Variants share a block. A short form has a block of its own and finds its owners afterwards, so that it cannot
    chain the blocks of all who bear it into one.
    """
    if b < a:
        reverse = relate(b, a)
        return "short" if reverse == "long" else "long" if reverse == "short" else reverse
    found = compare_typed(a, b)
    if found.relation in ("short", "long"):
        return found.relation
    return "variant" if found.match else None
