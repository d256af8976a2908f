"""The clusters that hold some names, and those that a short form's clusters may join."""

from collections.abc import Collection, Iterable

from samewho.core.summary import MOST_OWNERS
from samewho.store import Store


class ClustersOfNames:
    """The clusters that hold some names, read at once."""

    def __init__(self, store: Store, names: Collection[int]) -> None:
        self._holding = store.clusters.holding(names)
        self.summaries: dict[int, list[int]] = {}
        for row in store.clusters.of_clusters({cluster for found in self._holding.values() for cluster in found}):
            self.summaries.setdefault(row.cluster or 0, []).append(row.summary)
        self._order = {cluster: n for n, cluster in enumerate(self.summaries)}

    def of(self, names: Iterable[int]) -> list[int]:
        return sorted({c for name in names for c in self._holding.get(name, ())}, key=self._order.__getitem__)

    def largest(self, clusters: Iterable[int]) -> list[int]:
        return sorted(clusters, key=lambda cluster: -len(self.summaries[cluster]))[:MOST_OWNERS]


def candidate_owners(store: Store, blocks: list[list[int]]) -> list[tuple[list[list[int]], list[list[int]]]]:
    """For each block that is short for other names: its own clusters, and the largest of theirs, as summaries."""
    home = {name: n for n, block in enumerate(blocks) for name in block}
    longer: dict[int, set[int]] = {}
    for name, other in store.names.links(home, "short"):
        if home.get(other) != home[name]:
            longer.setdefault(home[name], set()).add(other)
    clusters = ClustersOfNames(store, {name for n, names in longer.items() for name in (*names, *blocks[n])})
    sides = ((clusters.of(blocks[n]), clusters.largest(clusters.of(names))) for n, names in longer.items())
    summaries = clusters.summaries
    return [([summaries[c] for c in shorts], [summaries[c] for c in owners]) for shorts, owners in sides]
