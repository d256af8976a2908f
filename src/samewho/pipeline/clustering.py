"""From a store's summaries to its entities. `resolve`, `link`, `tune` and cross-validation all come through here."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from samewho.core import Settings
from samewho.core.batches import batched
from samewho.core.summary import Cluster, Statistics
from samewho.entities.calibration import Weights
from samewho.entities.clustering import cluster
from samewho.papers.crocs import cluster_as_published
from samewho.pipeline.incremental import extended, to_compare
from samewho.pipeline.joins import PairedNames, join_by_address, join_short_forms
from samewho.pipeline.misread_names import MisreadNames
from samewho.pipeline.name_graph import keys_are_current, start_afresh, update_links
from samewho.pipeline.naming import name_entities
from samewho.pipeline.revisions import apply_revisions
from samewho.pipeline.stage import MEMBERS_A_TASK, Stage
from samewho.pipeline.workers import Shared
from samewho.store.clusters import Membership
from samewho.store.graph import reach
from samewho.store.packing import PackedMember


def update_entities(stage: Stage, summaries: Iterable[int] = ()) -> None:
    """Clusters the names that have changed, and names their entities and those of `summaries`, in one transaction."""
    with stage.store.transaction():
        revised = apply_revisions(stage.store)
        name_entities(stage, update_clusters(stage), {*summaries, *revised.touched})
        for id, summary in revised.absorbed.items():
            if successor := stage.store.entities.holding(summary):
                stage.store.entities.lead([id], successor)
        lost = stage.store.decisions.mark_lost()
        stage.store.settle()
    for decision in lost:
        stage.progress.note(
            f"decision {decision.number} ({decision.kind}) has lost its mentions, and no longer applies"
        )


def update_clusters(stage: Stage) -> set[int]:
    """Returns the names whose clusters or joins may have changed."""
    store, crocs = stage.store, stage.settings.crocs
    stage.progress.stage("Matching names", "names", None)
    if store.recall("recluster") or not keys_are_current(store) or (crocs and not crocs.blocking):
        start_afresh(store)
    paired = PairedNames(store)
    changed = _as_published(stage, paired, crocs.blocking) if crocs else _by_default(stage, paired)
    paired.join(stage, changed)
    return changed


def _by_default(stage: Stage, paired: PairedNames) -> set[int]:
    names, misread = stage.store.names, MisreadNames(stage.store)
    pending = names.pending()
    variants, shorts = names.related(pending, "variant"), names.related(pending, "long")
    update_links(stage.store, stage.workers, pending)
    blocks = names.blocks({*pending, *variants})
    _cluster_blocks(stage, blocks, afresh=False)
    clustered = {name for block in blocks for name in block}
    asking = reach(
        clustered | shorts | names.related(clustered, "long") | misread.partners(set(pending)),
        lambda found: (
            names.related(found, "variant")
            | paired.partners(found)
            | misread.partners(found)
            | {*stage.store.addresses.partners(found)}
        ),
    )
    join_short_forms(stage, names.blocks(asking))
    misread.join(stage, asking)
    join_by_address(stage.store, asking)
    return asking


def _as_published(stage: Stage, paired: PairedNames, blocking: bool) -> set[int]:
    """A block is a whole connected set of compatible names, short forms included, or else every name."""
    names = stage.store.names
    pending = names.pending()
    touched = {*pending, *names.related(pending)}
    update_links(stage.store, stage.workers, pending)
    changed = reach(touched, lambda found: names.related(found) | paired.partners(found))
    _cluster_blocks(stage, names.blocks(changed, None) if blocking else [sorted(changed)], afresh=True)
    return changed


def _cluster_blocks(stage: Stage, blocks: list[list[int]], *, afresh: bool) -> None:
    sent: deque[Sequence[list[Membership]]] = deque()

    def tasks() -> Iterator[list[list[PackedMember]]]:
        portions = stage.portions("Clustering", blocks)
        loaded = (block for portion in portions for block in stage.store.clusters.of_blocks(portion))
        chosen = ((block, [m.summary for m in block] if afresh else to_compare(block)) for block in loaded)
        for batch in batched(chosen, lambda item: len(item[1]), MEMBERS_A_TASK):
            whole, compared = zip(*batch, strict=True)
            sent.append(whole)
            yield stage.load(compared, [len(block) > 1 for block in compared])

    for found in stage.workers.map(partial(_cluster_task, stage.statistics, stage.settings, stage.weights), tasks()):
        stage.store.clusters.put([each for clusters in map(extended, sent.popleft(), found) for each in clusters])


def _cluster_task(
    statistics: Shared[Statistics], settings: Settings, weights: Weights, blocks: list[list[PackedMember]]
) -> list[list[Cluster]]:
    found = []
    for block in blocks:
        members = [member.unpack() for member in block]
        if settings.crocs:
            groups = cluster_as_published(members, statistics.value, settings.crocs, settings.theta)
            # Without a knowledge base's id, so that nothing joins what CROCS kept apart.
            clusters = [Cluster(group, [1.0] * len(group)) for group in groups]
        else:
            clusters = cluster(members, statistics.value, settings.lean, weights=weights)
        found.append([each._replace(members=[block[n].number for n in each.members]) for each in clusters])
    return found
