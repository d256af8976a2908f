"""Joins between clusters of different names: a short form and its owner, those with one address, the user's pairs."""

from collections.abc import Collection, Iterator
from functools import partial

from samewho.core.batches import batched
from samewho.core.summary import Statistics
from samewho.entities.calibration import Weights
from samewho.entities.correspondents import are_one_person
from samewho.entities.owners import find_owners
from samewho.names import normal_form
from samewho.names.pairs import plain
from samewho.pipeline.stage import MEMBERS_A_TASK, PackedSample, Stage, unpack_samples
from samewho.pipeline.workers import Shared
from samewho.store import Store
from samewho.store.owners import ClustersOfNames, candidate_owners
from samewho.store.packing import unpack_summary

# The clusters of a short form, and those of the longer names that may own them.
_Question = tuple[list[PackedSample], list[PackedSample]]


def _find_joins(
    statistics: Shared[Statistics], lean: float, weights: Weights, questions: list[_Question]
) -> list[tuple[int, int, float]]:
    packed = {_number(sample): sample for sides in questions for side in sides for sample in side}
    samples, joins = dict(zip(packed, unpack_samples(packed.values()), strict=True)), []
    for shorts, owners in questions:
        asking, owning = ([samples[_number(sample)] for sample in side] for side in (shorts, owners))
        found = find_owners(asking, owning, statistics.value, lean, weights)
        joins += [(_number(shorts[short]), _number(owners[owner]), chance) for short, owner, chance in found]
    return joins


def _number(sample: PackedSample) -> int:
    """A cluster is known by its first summary."""
    _, members = sample
    return members[0].number


def join_short_forms(stage: Stage, blocks: list[list[int]]) -> None:
    """Each cluster of these blocks looks for its owner afresh."""
    store = stage.store
    store.clusters.unjoin(name for block in blocks for name in block)

    def tasks() -> Iterator[list[_Question]]:
        questions = (
            sides for some in stage.portions("Finding owners", blocks) for sides in candidate_owners(store, some)
        )
        for batch in batched(questions, lambda sides: 3 * sum(map(len, sides)), MEMBERS_A_TASK):
            wanted = {cluster[0]: cluster for sides in batch for side in sides for cluster in side}
            samples = dict(zip(wanted, stage.samples(list(wanted.values())), strict=True))
            yield [([samples[c[0]] for c in shorts], [samples[c[0]] for c in owners]) for shorts, owners in batch]

    for joins in stage.workers.map(partial(_find_joins, stage.statistics, stage.settings.lean, stage.weights), tasks()):
        store.clusters.join(joins)


def join_by_address(store: Store, names: Collection[int]) -> None:
    """The clusters that share an address join the one with the fullest name, and no other owner."""
    joins: list[tuple[int, int, float]] = []
    for holders in store.addresses.holders(names):
        if are_one_person({holder.spelling for holder in holders}):
            main = max(holders, key=lambda holder: (" " in holder.spelling, holder.uses, holder.spelling)).cluster
            joins += [(holder.cluster, main, 1.0) for holder in holders if holder.cluster != main]
    store.clusters.rejoin(joins)


class PairedNames:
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
        clusters = ClustersOfNames(store, {self._numbers[name] for pair in pairs for name in pair})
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

    def _bearers(self, store: Store, name: str, clusters: ClustersOfNames) -> list[int]:
        """Mr Blair and Mrs Blair share a key. Where the corpus spells a name as the user did, only that counts."""
        found = clusters.of([self._numbers[name]])
        loaded = (store.clusters.load(clusters.summaries[cluster], contexts=False) for cluster in found)
        exact = (any(plain(name) in map(plain, unpack_summary(m.data).names) for m in members) for members in loaded)
        return [cluster for cluster, spelled in zip(found, exact, strict=True) if spelled] or found
