"""Connected sets in a graph whose edges are read from the store, a whole frontier at a time."""

from collections.abc import Callable, Collection, Iterable

from samewho.core.sets import DisjointSets


def reach(seeds: Iterable[int], neighbours: Callable[[Collection[int]], Iterable[int]]) -> set[int]:
    found = set(seeds)
    frontier = set(found)
    while frontier:
        frontier = set(neighbours(frontier)) - found
        found |= frontier
    return found


def roots(nodes: Iterable[int], edges: Iterable[tuple[int, int]]) -> dict[int, int]:
    """For each node, the least node that it is connected to."""
    sets = DisjointSets(nodes)
    for a, b in edges:
        sets.merge(a, b)
    return sets.roots()
