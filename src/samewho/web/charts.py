"""The geometry and the labels of the two small charts."""

import math
from collections.abc import Mapping, Sequence
from datetime import date
from typing import NamedTuple

from samewho.core import Entity
from samewho.core.findings import Connection

# A network has so many around its centre, on its own page and in an entity's margin.
NEIGHBOURS, NEAREST = 16, 8
# Half the axes of the ring, in the units of the graph's view box, whose centre is the entity.
_LARGE_RING, _SMALL_RING = (330, 170), (118, 108)
_LONGEST_LABELS = {_LARGE_RING: 24, _SMALL_RING: 16}


class Node(NamedTuple):
    entity: Entity
    label: str
    documents: int
    x: float
    y: float
    # Its documents as a share of the most that any has, from 0 to 1.
    weight: float


class Graph(NamedTuple):
    nodes: list[Node]
    # The strongest ties among the nodes, each with its weight.
    ties: list[tuple[Node, Node, float]]
    view_box: str


def graph(shown: Sequence[Connection], ties: Mapping[tuple[str, str], int], *, small: bool = False) -> Graph:
    ring, most, nodes = _SMALL_RING if small else _LARGE_RING, max((each.documents for each in shown), default=1), {}
    for n, each in enumerate(shown):
        angle, name, longest = 2 * math.pi * n / len(shown), each.entity.name, _LONGEST_LABELS[ring]
        label = name if len(name) <= longest else name[: longest - 1].rstrip() + "…"
        x, y = round(ring[0] * math.sin(angle), 1), round(-ring[1] * math.cos(angle), 1)
        nodes[each.entity.id] = Node(each.entity, label, each.documents, x, y, each.documents / most)
    strongest = sorted(ties.items(), key=lambda tie: -tie[1])[: len(shown)]
    width, height = ring[0] + 3.3 * _LONGEST_LABELS[ring], ring[1] + 32
    drawn = [(nodes[a], nodes[b], min(shared / most, 1)) for (a, b), shared in strongest]
    return Graph(list(nodes.values()), drawn, f"{-width:.0f} {-height} {2 * width:.0f} {2 * height}")


def in_words(period: str) -> str:
    """A day, a month, a year, a decade or a century. Anything else stays as it is."""
    if period.isdecimal() and len(period) in (2, 3):
        return f"{period:0<4}–{period:9<4}"
    try:
        day = date.fromisoformat(period + "-01" * (len(period) == 7))
    except ValueError:
        return period
    return f"{day.day} " * (len(period) > 7) + f"{day:%b} {day.year}"
