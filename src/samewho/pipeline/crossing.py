"""From summaries to entities, for the names that changed. It commits whole or not at all."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial

from samewho.core import Settings
from samewho.core.batches import batched
from samewho.core.summary import Statistics
from samewho.entities.clustering import cluster
from samewho.entities.crocs import cluster_as_published
from samewho.pipeline.extending import extended, to_compare
from samewho.pipeline.joining import Paired, join_short_forms
from samewho.pipeline.naming import name_entities
from samewho.pipeline.stage import MEMBERS_A_TASK, Stage
from samewho.pipeline.variants import keys_are_current, start_afresh, update_links
from samewho.pipeline.workers import Shared
from samewho.store.clusters import Cluster, Membership
from samewho.store.graph import reach
from samewho.store.packing import PackedMember


def _clusters(block: list[PackedMember], statistics: Statistics, settings: Settings) -> list[Cluster]:
    members = [member.unpack() for member in block]
    if settings.crocs:
        # Without a knowledge base's id, so that nothing joins what CROCS kept apart.
        return [
            Cluster([block[n].number for n in group], [1.0] * len(group), None)
            for group in cluster_as_published(members, statistics, settings.crocs, settings.theta)
        ]
    return [
        Cluster([block[n].number for n in group.members], group.confidences, group.kb_id)
        for group in cluster(members, statistics, settings.lean)
    ]


def _cluster(
    statistics: Shared[Statistics], settings: Settings, blocks: list[list[PackedMember]]
) -> list[list[Cluster]]:
    return [_clusters(block, statistics.value, settings) for block in blocks]


class Crossing(Stage):
    def run(self) -> None:
        store, crocs = self.store, self.settings.crocs
        with store.transaction(), store.large_cache():
            self.progress.stage("Matching names", "names", None)
            store.versions.apply_revisions()
            if store.recall("recluster") or not keys_are_current(store) or (crocs and not crocs.blocking):
                start_afresh(store)
            paired = Paired(store)
            changed = self._as_published(crocs.blocking, paired) if crocs else self._by_default(paired)
            paired.join(self, changed)
            name_entities(self, changed)
            store.settle()

    def _by_default(self, paired: Paired) -> set[int]:
        """Returns the names whose clusters or joins may have changed."""
        names = self.store.names
        pending = names.pending()
        variants, shorts = names.related(pending, "variant"), names.related(pending, "long")
        update_links(self.store, self.workers, pending)
        blocks = names.blocks({*pending, *variants})
        self._cluster(blocks, afresh=False)
        clustered = {name for block in blocks for name in block}
        asking = reach(
            clustered | shorts | names.related(clustered, "long"),
            lambda found: names.related(found, "variant") | paired.partners(found),
        )
        join_short_forms(self, names.blocks(asking))
        return asking

    def _as_published(self, blocking: bool, paired: Paired) -> set[int]:
        """A block is a whole connected set of compatible names, short forms included, or else every name."""
        names = self.store.names
        pending = names.pending()
        touched = {*pending, *names.related(pending)}
        update_links(self.store, self.workers, pending)
        changed = reach(touched, lambda found: names.related(found) | paired.partners(found))
        self._cluster(names.blocks(changed, None) if blocking else [sorted(changed)], afresh=True)
        return changed

    def _cluster(self, blocks: list[list[int]], *, afresh: bool) -> None:
        home = {name: n for n, block in enumerate(blocks) for name in block}
        members: dict[int, list[Membership]] = {}
        for member in self.store.clusters.of_names(home):
            members.setdefault(home[member.name], []).append(member)
        sent: deque[Sequence[list[Membership]]] = deque()

        def tasks() -> Iterator[list[list[PackedMember]]]:
            counted = self.counted("Clustering", "names", list(members.values()))
            chosen = ((block, [m.summary for m in block] if afresh else to_compare(block)) for block in counted)
            for batch in batched(chosen, lambda item: len(item[1]), MEMBERS_A_TASK):
                whole, compared = zip(*batch, strict=True)
                sent.append(whole)
                yield self.load(compared, [len(block) > 1 for block in compared])

        for found in self.workers.map(partial(_cluster, self.statistics, self.settings), tasks()):
            self.store.clusters.put([c for each in map(extended, sent.popleft(), found) for c in each])
