"""Connected sets in a graph whose edges are read from the store, a whole frontier at a time."""

from collections.abc import Callable, Collection, Iterable


def reach(seeds: Iterable[int], neighbours: Callable[[Collection[int]], Iterable[int]]) -> set[int]:
    found = set(seeds)
    frontier = set(found)
    while frontier:
        frontier = set(neighbours(frontier)) - found
        found |= frontier
    return found


def roots(nodes: Iterable[int], edges: Iterable[tuple[int, int]]) -> dict[int, int]:
    """For each node, the least node that it is connected to."""
    parent = {node: node for node in nodes}

    def root(node: int) -> int:
        while parent[node] != node:
            parent[node] = node = parent[parent[node]]
        return node

    for a, b in edges:
        low, high = sorted((root(a), root(b)))
        parent[high] = low
    return {node: root(node) for node in parent}
