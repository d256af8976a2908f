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
from samewho.pipeline.incremental import INSTALMENT, extended, instalments, to_compare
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
    _cluster_in_instalments(stage, blocks)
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
    blocks = names.blocks(changed, None) if blocking else [sorted(changed)]
    _cluster(stage, map(_whole, _loaded(stage, "Clustering", blocks)))
    return changed


def _loaded(stage: Stage, title: str, blocks: list[list[int]]) -> Iterator[list[Membership]]:
    return (block for portion in stage.portions(title, blocks) for block in stage.store.clusters.of_blocks(portion))


def _cluster_in_instalments(stage: Stage, blocks: list[list[int]]) -> None:
    """A huge block is clustered a part at a time. Then the parts' clusters meet, each by a sample of its members."""
    parted: list[list[int]] = []

    def parts() -> Iterator[tuple[list[Membership], list[int]]]:
        for block in _loaded(stage, "Clustering", blocks):
            compared = to_compare(block)
            if len(compared) < len(block) or len(block) <= INSTALMENT:
                yield block, compared
            else:
                parted.append(sorted({member.name for member in block}))
                yield from map(_whole, instalments(block))

    _cluster(stage, parts())
    if parted:
        _cluster(stage, ((block, to_compare(block)) for block in _loaded(stage, "Joining large clusters", parted)))


def _whole(block: list[Membership]) -> tuple[list[Membership], list[int]]:
    return block, [member.summary for member in block]


def _cluster(stage: Stage, chosen: Iterable[tuple[list[Membership], list[int]]]) -> None:
    """Each block comes with those of its summaries that are to be compared."""
    sent: deque[Sequence[list[Membership]]] = deque()

    def tasks() -> Iterator[list[list[PackedMember]]]:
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
