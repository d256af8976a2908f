"""From summaries to entities, for the names that changed. It commits whole or not at all."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from typing import NamedTuple, TypeVar

from samewho.entities.clustering import cluster, spread
from samewho.entities.crocs import cluster_as_published
from samewho.entities.evidence import Party
from samewho.entities.owners import find_owners
from samewho.entities.profiles import profile
from samewho.lexicon.terms import searchable
from samewho.model import Entity, Settings
from samewho.model.summary import Statistics
from samewho.names import Aliases
from samewho.pipeline.progress import Progress
from samewho.pipeline.variants import update_links
from samewho.pipeline.workers import Workers, batched
from samewho.store import Store
from samewho.store.clusters import Cluster
from samewho.store.packing import PackedMember, unpack_summary

T = TypeVar("T")

_MEMBERS_A_TASK = 3000
# An entity's keyphrases come from this many of its documents.
_PROFILE_SAMPLE = 60


class _PackedParty(NamedTuple):
    size: int
    sample: list[PackedMember]

    def unpack(self) -> Party:
        return Party(self.size, [member.unpack() for member in self.sample])


_Question = tuple[list[_PackedParty], list[_PackedParty]]
_Profile = tuple[str, list[PackedMember], list[PackedMember]]


def _cluster(statistics: Statistics, settings: Settings, blocks: list[list[PackedMember]]) -> list[Cluster]:
    if settings.crocs:
        # Without a knowledge base's id, so that nothing joins what CROCS kept apart.
        return [
            Cluster([block[n].number for n in group], [1.0] * len(group), None)
            for block in blocks
            for group in cluster_as_published([m.unpack() for m in block], statistics, settings.crocs, settings.theta)
        ]
    return [
        Cluster([block[n].number for n in group.members], group.confidences, group.kb_id)
        for block in blocks
        for group in cluster([member.unpack() for member in block], statistics, settings.lean)
    ]


def _join(statistics: Statistics, settings: Settings, questions: list[_Question]) -> list[tuple[int, int, float]]:
    return [
        (shorts[short].sample[0].number, owners[owner].sample[0].number, probability)
        for shorts, owners in questions
        for short, owner, probability in find_owners(
            [party.unpack() for party in shorts], [party.unpack() for party in owners], statistics, settings.lean
        )
    ]


def _profile(statistics: Statistics, tasks: list[_Profile]) -> list[tuple[Entity, set[str]]]:
    entities = (
        profile(id, [unpack_summary(m.data) for m in members], [m.unpack() for m in sample], statistics)
        for id, members, sample in tasks
    )
    return [(entity, set(map(searchable, entity.aliases))) for entity in entities]


class Crossing:
    def __init__(self, store: Store, settings: Settings, workers: Workers, progress: Progress) -> None:
        self.store, self.settings, self.workers, self.progress = store, settings, workers, progress
        self.statistics = store.clusters.statistics()

    def run(self) -> None:
        store = self.store
        with store.transaction():
            self.progress.stage("Matching names", "names", None)
            crocs = self.settings.crocs and asdict(self.settings.crocs)
            if crocs != store.recall("crocs") or (crocs and not crocs["blocking"]):
                store.names.mark_all()
                store.remember("crocs", crocs)
            changed = self._as_published(crocs["blocking"]) if crocs else self._by_default()
            self._name(store.clusters.affected(name for block in changed for name in block))
            store.settle()

    def _update_links(self) -> set[int]:
        return update_links(self.store, self.workers, Aliases(self.store.recall("aliases", ())))

    def _by_default(self) -> list[list[int]]:
        store = self.store
        blocks = store.names.blocks(self._update_links())
        names = {name for block in blocks for name in block}
        self._cluster(blocks)
        asking = store.names.blocks(names | store.names.related(names, "long"))
        self._join(asking)
        return asking

    def _as_published(self, blocking: bool) -> list[list[int]]:
        """A block is a whole connected set of compatible names, short forms included, or else every name."""
        names = self.store.names
        waiting = names.related(names.pending()) | self._update_links()
        blocks = [] if blocking else [sorted(waiting)]
        while blocking and waiting:
            block = fresh = {waiting.pop()}
            while fresh := names.related(fresh) - block:
                block |= fresh
            waiting -= block
            blocks.append(sorted(block))
        self._cluster(blocks)
        return blocks

    def _counted(self, title: str, unit: str, items: Sequence[T]) -> Iterator[T]:
        self.progress.stage(title, unit, len(items))
        for count, item in enumerate(items, 1):
            yield item
            self.progress.advance(count, count)

    def _cluster(self, blocks: list[list[int]]) -> None:
        clusters = self.store.clusters
        numbers = filter(None, map(clusters.summaries_of, self._counted("Clustering", "names", blocks)))
        loaded = (clusters.load(block, contexts=len(block) > 1) for block in numbers)
        task = partial(_cluster, self.statistics, self.settings)
        for found in self.workers.map(task, batched(loaded, len, _MEMBERS_A_TASK)):
            clusters.put(found)

    def _join(self, blocks: list[list[int]]) -> None:
        store = self.store
        store.clusters.unjoin(name for block in blocks for name in block)

        def parties(names: Iterable[int]) -> list[_PackedParty]:
            return [_PackedParty(len(c), store.clusters.load(spread(c))) for c in store.clusters.of(names)]

        def questions() -> Iterator[_Question]:
            for block in self._counted("Finding owners", "names", blocks):
                if longer := store.names.related(block, "short") - set(block):
                    yield parties(block), parties(longer)

        tasks = batched(questions(), lambda q: sum(len(p.sample) for side in q for p in side), _MEMBERS_A_TASK)
        for joins in self.workers.map(partial(_join, self.statistics, self.settings), tasks):
            store.clusters.join(joins)

    def _name(self, groups: list[list[int]]) -> None:
        clusters = self.store.clusters

        def tasks() -> Iterator[_Profile]:
            ids = self.store.entities.assign_ids(groups, clusters)
            for id, group in zip(self._counted("Naming", "entities", ids), groups, strict=True):
                numbers = clusters.summaries_in(group)
                sample = clusters.load(spread(numbers, _PROFILE_SAMPLE))
                yield id, sample if len(sample) == len(numbers) else clusters.load(numbers, contexts=False), sample

        batches = batched(tasks(), lambda task: len(task[1]), _MEMBERS_A_TASK)
        for entities in self.workers.map(partial(_profile, self.statistics), batches):
            self.store.entities.put(entities)
