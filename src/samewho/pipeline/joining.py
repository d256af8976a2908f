"""Joins between clusters of different names: a short form to its owner, and the names that the user has paired."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial

from samewho.core.batches import batched
from samewho.core.summary import Statistics
from samewho.entities.owners import MOST_OWNERS, find_owners
from samewho.names import normal_form
from samewho.names.pairs import plain
from samewho.pipeline.stage import MEMBERS_A_TASK, PackedParty, Stage
from samewho.pipeline.workers import Shared
from samewho.store import Store
from samewho.store.packing import unpack_summary

_Question = tuple[list[PackedParty], list[PackedParty]]


def _owners(statistics: Shared[Statistics], lean: float, questions: list[_Question]) -> list[tuple[int, int, float]]:
    return [
        (shorts[short].sample[0].number, owners[owner].sample[0].number, probability)
        for shorts, owners in questions
        for short, owner, probability in find_owners(
            [party.unpack() for party in shorts], [party.unpack() for party in owners], statistics.value, lean
        )
    ]


class _Clusters:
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


def join_short_forms(stage: Stage, blocks: list[list[int]]) -> None:
    """Each cluster of these blocks looks for its owner afresh."""
    store, longer = stage.store, dict[int, set[int]]()
    home = {name: n for n, block in enumerate(blocks) for name in block}
    store.clusters.unjoin(home)
    for name, other in store.names.links(home, "short"):
        if home.get(other) != home[name]:
            longer.setdefault(home[name], set()).add(other)
    clusters = _Clusters(store, {name for n, names in longer.items() for name in (*names, *blocks[n])})

    def tasks() -> Iterator[list[_Question]]:
        asking = stage.counted("Finding owners", "names", list(longer))
        sides = ((clusters.of(blocks[n]), clusters.largest(clusters.of(longer[n]))) for n in asking)
        for batch in batched(sides, lambda side: 3 * sum(map(len, side)), MEMBERS_A_TASK):
            wanted = sorted({cluster for question in batch for side in question for cluster in side})
            parties = dict(zip(wanted, stage.parties([clusters.summaries[c] for c in wanted]), strict=True))
            yield [([parties[c] for c in shorts], [parties[c] for c in owners]) for shorts, owners in batch]

    for joins in stage.workers.map(partial(_owners, stage.statistics, stage.settings.lean), tasks()):
        store.clusters.join(joins)


class Paired:
    """The user's pairs of names, where the corpus has both."""

    def __init__(self, store: Store) -> None:
        pairs = store.names.alias_pairs()
        keys = {name: normal_form(name) for pair in pairs for name in pair}
        numbers = store.names.numbers(keys.values())
        self._numbers = {name: numbers[key] for name, key in keys.items() if key in numbers}
        self._pairs = [pair for pair in pairs if all(name in self._numbers for name in pair)]

    def partners(self, names: Collection[int]) -> set[int]:
        pairs = [(self._numbers[a], self._numbers[b]) for a, b in self._pairs]
        return {name for a, b in pairs if a in names or b in names for name in (a, b)}

    def join(self, stage: Stage, names: Collection[int]) -> None:
        """The clusters of the shorter name, or else of the rarer, each join one of the other's.

        So namesakes who bear the main name stay apart, and so do different matches in a knowledge base.
        """
        store, joins = stage.store, []
        pairs = [pair for pair in self._pairs if any(self._numbers[name] in names for name in pair)]
        clusters = _Clusters(store, {self._numbers[name] for pair in pairs for name in pair})
        kb_ids = store.clusters.kb_ids(clusters.summaries)
        for pair in pairs:
            bearers = {name: self._bearers(store, name, clusters) for name in pair}
            size = {name: sum(len(clusters.summaries[c]) for c in bearers[name]) for name in pair}
            longer = {name: store.names.related([self._numbers[name]], "short") for name in pair}
            shortened = {a: self._numbers[b] in longer[a] for a, b in (pair, pair[::-1])}
            alias, main = sorted(pair, key=lambda name: (not shortened[name], size[name], len(name), name))
            for cluster in bearers[alias]:
                own = kb_ids.get(cluster)
                owners = clusters.largest(c for c in bearers[main] if not own or kb_ids.get(c, own) == own)
                if owners and cluster not in bearers[main]:
                    [n] = stage.likeliest([clusters.summaries[cluster]], [clusters.summaries[c] for c in owners])
                    joins.append((cluster, owners[n], 1.0))
        store.clusters.rejoin(joins)

    def _bearers(self, store: Store, name: str, clusters: _Clusters) -> list[int]:
        """Mr Blair and Mrs Blair share a key. Where the corpus spells a name as the user did, only that counts."""
        found = clusters.of([self._numbers[name]])
        loaded = (store.clusters.load(clusters.summaries[cluster], contexts=False) for cluster in found)
        exact = (any(plain(name) in map(plain, unpack_summary(m.data).names) for m in members) for members in loaded)
        return [cluster for cluster, spelled in zip(found, exact, strict=True) if spelled] or found
