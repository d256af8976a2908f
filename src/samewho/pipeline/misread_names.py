"""Joins a name that only OCR has read to the name that it is a slip for."""

from collections.abc import Collection
from dataclasses import replace

from samewho.core.summary import Member
from samewho.entities.clustering import cluster
from samewho.names.misreadings import is_misread, may_be_misread, outline
from samewho.pipeline.stage import Stage, unpack_samples
from samewho.store import Store
from samewho.store.owners import ClustersOfNames


class MisreadNames:
    """Made before the names that have gone are dropped, since others may have been joined to them."""

    def __init__(self, store: Store) -> None:
        self._uses = store.scans.names()
        alike: dict[str, set[int]] = {}
        for name, key in store.names.keys() if self._uses else ():
            alike.setdefault(outline(key), set()).add(name)
        self._groups = [names for names in alike.values() if len(names) > 1 and not names.isdisjoint(self._uses)]

    def partners(self, names: Collection[int]) -> set[int]:
        return {name for group in self._groups if any(name in names for name in group) for name in group}

    def join(self, stage: Stage, names: Collection[int]) -> None:
        """The right name is one that was typed, or else that our lists have, or else the commonest."""
        store, joins = stage.store, []
        for group in (group for group in self._groups if any(name in names for name in group)):
            spelt = {name: spelling for name in group if (spelling := store.names.spelling(name))}
            typed, clusters = store.scans.typed(group), ClustersOfNames(store, group)
            doubts = {name: sum(map(may_be_misread, spelling.split())) for name, spelling in spelt.items()}
            ranked = sorted(spelt, key=lambda n: (n not in typed, doubts[n], -self._uses.get(n, 0), spelt[n]))
            for slip in (
                name for name in ranked[1:] if name not in typed and is_misread(spelt[name], spelt[ranked[0]])
            ):
                owners = clusters.largest(clusters.of(ranked[:1]))
                for own in clusters.of([slip]):
                    if own not in owners and store.scans.all_by_ocr(clusters.summaries[own]):
                        summaries = [clusters.summaries[each] for each in (own, *owners)]
                        if found := _owner(stage, summaries, spelt[ranked[0]]):
                            joins.append((own, owners[found[0]], found[1]))
        store.clusters.rejoin(joins)


def _owner(stage: Stage, clusters: list[list[int]], name: str) -> tuple[int, float] | None:
    """Which of the others the first cluster would be in, had it this name, and how surely. So namesakes stay apart."""
    misread, *owners = unpack_samples(stage.samples(clusters))
    block = [_called(name, member) for member in misread.members]
    block += [member for owner in owners for member in owner.members]
    homes = [None] * len(misread.members) + [n for n, owner in enumerate(owners) for _ in owner.members]
    for members, confidences, _ in cluster(block, stage.statistics.value, stage.settings.lean, weights=stage.weights):
        theirs = [home for n in members if (home := homes[n]) is not None]
        if 0 in members and theirs:
            return max(theirs, key=theirs.count), confidences[members.index(0)]
    return None


def _called(name: str, member: Member) -> Member:
    summary = member.summary
    neighbours = [other._replace(name=name) if other.name == summary.name else other for other in member.neighbours]
    return Member(replace(summary, name=name, names={name: sum(summary.names.values())}), member.sentences, neighbours)
