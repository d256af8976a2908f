"""From clusters to entities: a person's decisions, ids, names and keyphrases."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from samewho.core import Entity
from samewho.core.batches import batched
from samewho.core.decisions import Decision
from samewho.entities.constraints import bearers, constrain
from samewho.entities.profiles import profile
from samewho.lexicon.terms import searchable
from samewho.pipeline.stage import MEMBERS_A_TASK, SUMMARIES_AT_A_TIME, Stage
from samewho.store.ids import inherit
from samewho.store.packing import PackedMember, unpack_summary


class _Profile(NamedTuple):
    id: str
    members: list[PackedMember]
    decisions: tuple[Decision, ...]


def _profile(tasks: list[_Profile]) -> list[tuple[Entity, set[str]]]:
    found = []
    for id, members, decisions in tasks:
        entity = profile(id, [unpack_summary(member.data) for member in members])
        if decisions:
            dropped = {number for d in decisions if d.kind == "merge" for number in d.overrides}
            name = next((d.name for d in reversed(decisions) if d.name and d.number not in dropped), entity.name)
            type = next((d.type for d in reversed(decisions) if d.type), entity.type)
            entity = replace(
                entity, name=name, type=type, label=entity.label if type == "MISC" else None, decisions=decisions
            )
        found.append((entity, set(map(searchable, (entity.name, *entity.aliases, *entity.addresses)))))
    return found


def name_entities(
    stage: Stage, names: Iterable[int] = (), summaries: Iterable[int] = (), restored: Mapping[int, str] | None = None
) -> None:
    """Brings up to date the pending entities, and those that hold these names or these summaries.

    `restored` gives the ids that some summaries had before a decision that has been undone.
    """
    store, restored = stage.store, restored or {}
    store.entities.mark_ids(set(restored.values()))
    pending, sizes = store.entities.pending(), store.clusters.changed(names, {*summaries, *restored})
    stage.progress.stage("Naming", "clusters", total := len(sizes))
    # An id that an undo restores may be anywhere by now, so all that it touches is named together.
    waiting = (cluster for cluster in list(sizes) if cluster in sizes)
    for seeds in batched(waiting, lambda cluster: 0 if restored else sizes[cluster], SUMMARIES_AT_A_TIME):
        roots = store.clusters.affected(seeds)
        pending -= _name(stage, roots, pending, restored)
        for cluster in roots:
            sizes.pop(cluster, None)
        stage.progress.advance(total - len(sizes), total - len(sizes))
    store.entities.clear(dict.fromkeys(pending))


def _name(stage: Stage, roots: Mapping[int, int], pending: set[str], restored: Mapping[int, str]) -> set[str]:
    """Returns the ids that it has dealt with."""
    store = stage.store
    groups, earlier, placed = _found(stage, roots)
    constraints = store.decisions.about([summary for group in groups for summary in group])
    decided: dict[int, int] = {}
    everyone = groups
    held = store.holdings.exist()
    if constraints or held:
        order = {summary: n for n, summary in enumerate(placed)}
        groups, decided = constrain(
            groups, constraints, lambda some, candidates: stage.likeliest([[n] for n in some], candidates)
        )
        # A summary whose mentions have all been assigned elsewhere is clustered still, and is in no entity.
        emptied = store.holdings.emptied()
        kept = (sorted(set(group) - emptied, key=order.__getitem__) for group in groups)
        groups = sorted(filter(None, kept), key=lambda group: order[group[0]])

    ids, heirs = inherit(groups, earlier, restored, store.clusters.mention_count)
    nameless = [n for n in range(len(groups)) if n not in ids]
    ids.update(zip(nameless, store.entities.new_ids([groups[n][0] for n in nameless]), strict=True))

    now = {summary: ids[n] for n, group in enumerate(groups) for summary in group}
    moved = [
        summary
        for group in everyone
        for summary in group
        if (now.get(summary), decided.get(summary)) != (earlier.get(summary), placed[summary])
    ]
    changed = pending.intersection([*earlier.values(), *restored.values()])
    changed.update(id for n in moved for id in (now.get(n), earlier.get(n)) if id)
    decisions = {n: store.decisions.get(numbers) for n, numbers in bearers(groups, ids, constraints).items()}
    changed.update(ids[n] for n in decisions)
    store.entities.assign((now.get(summary), decided.get(summary), summary) for summary in sorted(moved))
    store.entities.clear({id: ids[heirs[id]] if id in heirs else None for id in changed - {ids[n] for n in nameless}})
    _describe(stage, [(ids[n], group, decisions.get(n, ())) for n, group in enumerate(groups) if ids[n] in changed])
    if held:
        store.holdings.join_chains(placed)
    return changed


def _found(stage: Stage, roots: Mapping[int, int]) -> tuple[list[list[int]], dict[int, str], dict[int, int | None]]:
    """The groups that clustering found, and the entity and the decision that each summary has had so far, in order."""
    groups: dict[int, list[int]] = {}
    earlier, placed = {}, {}
    for summary, _, cluster, _, entity, decision in stage.store.clusters.of_clusters(roots):
        groups.setdefault(roots[cluster or 0], []).append(summary)
        placed[summary] = decision
        if entity:
            earlier[summary] = entity
    return list(groups.values()), earlier, placed


def _describe(stage: Stage, entities: Sequence[tuple[str, list[int], tuple[Decision, ...]]]) -> None:
    def tasks() -> Iterator[list[_Profile]]:
        for batch in batched(entities, lambda e: len(e[1]), MEMBERS_A_TASK):
            ids, groups, decisions = zip(*batch, strict=True)
            yield list(map(_Profile, ids, stage.load(groups, [False] * len(groups), corrected=True), decisions))

    for found in stage.workers.map(_profile, tasks()):
        stage.store.entities.put(found)
