"""The geometry and the labels of the two small charts."""

import math
from datetime import date
from typing import NamedTuple

from samewho.core import Entity
from samewho.query.appearances import GRAPHED, Cooccurrences

# Half the axes of the ring, in the units of the graph's view box, whose centre is the entity.
_RING = 122, 112
_LONGEST_LABEL = 16


class Node(NamedTuple):
    entity: Entity
    label: str
    documents: int
    x: float
    y: float
    # Its documents as a share of those of the first, from 0 to 1.
    weight: float


class Graph(NamedTuple):
    nodes: list[Node]
    # The strongest ties among the nodes, each with its weight.
    ties: list[tuple[Node, Node, float]]


def graph(company: Cooccurrences) -> Graph:
    shown = company.entities[:GRAPHED]
    nodes = {}
    for n, (entity, documents) in enumerate(shown):
        angle, name = 2 * math.pi * n / len(shown), entity.name
        label = name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1].rstrip() + "…"
        x, y = round(_RING[0] * math.sin(angle), 1), round(-_RING[1] * math.cos(angle), 1)
        nodes[entity.id] = Node(entity, label, documents, x, y, documents / shown[0][1])
    strongest = sorted(company.links.items(), key=lambda link: -link[1])[:GRAPHED]
    return Graph(list(nodes.values()), [(nodes[a], nodes[b], shared / shown[0][1]) for (a, b), shared in strongest])


def in_words(period: str) -> str:
    """A day, a month, a year, a decade or a century. Anything else stays as it is."""
    if period.isdecimal() and len(period) in (2, 3):
        return f"{period:0<4}–{period:9<4}"
    try:
        day = date.fromisoformat(period + "-01" * (len(period) == 7))
    except ValueError:
        return period
    return f"{day.day} " * (len(period) > 7) + f"{day:%b} {day.year}"
