"""Fits the weights of `samewho.entities`: of pairs, of merges, and of a short form's owners."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from recipes.clustering.logistic import Limits, Observations, fit_logistic, pooled
from recipes.clustering.pseudonames import Label
from samewho.core import Analysis, Document
from samewho.core.summary import Context, Member, Statistics
from samewho.entities.calibration import Weights, shipped_weights
from samewho.entities.clustering import ALL_PAIRS, cluster, known_groups, spread
from samewho.entities.evidence import Evidence, Sample, gather
from samewho.entities.merges import grow
from samewho.entities.owners import forbidden, owner_features
from samewho.entities.similarity import VIEWS
from samewho.pipeline.in_memory import store_of
from samewho.pipeline.name_graph import update_links
from samewho.pipeline.workers import Workers
from samewho.store import Store
from samewho.store.owners import candidate_owners

# The most pairs that one block contributes.
_PAIRS = 1500
# Evidence that can point only one way. Left free, some of it learns quirks of how the problems were made.
_LIMITS: dict[str, Limits] = {
    **dict.fromkeys(("mean", "nearest", "larger side", "same place", *VIEWS), (0, None)),
    **dict.fromkeys(("same guess", "same country", "same job", "only its kind is dropped"), (0, None)),
    **dict.fromkeys(("other guess", "other country", "an acronym that no owner uses"), (None, 0)),
    **dict.fromkeys(("one is a person", "other gender", "other field", "strangers"), (None, 0)),
    **dict.fromkeys(("given name", "person's ambiguity", "common person's name"), (None, 0)),
}
_OWN_LIMITS: dict[str, dict[str, Limits]] = {
    # Most people in the news are leaders or players. Left free, this triples English false merges in `regions.py`.
    "pairs": {"same field": (0, 0.1)},
    "namesakes": dict.fromkeys(("near centroids", "document centroids"), (0, None)),
    "owners": {"same document": (0, None)},
}
# Set by judgement, and added after the fit: the gold sets are too small to show it.
_SET = {"owners": {"its usual short form": 2.0}}


@dataclass(frozen=True)
class Problem:
    """Members with the entities that they are known to be. Labels hold only among members of one scope."""

    members: Sequence[Member]
    labels: Sequence[Label]
    statistics: Statistics
    scopes: Sequence[object] = ()
    # The members are one block, because the user asked for the namesakes of a name.
    asked: bool = False

    @contextmanager
    def _names(self) -> Iterator[tuple[Store, list[list[int]]]]:
        """The blocks of names that `resolve` would find, in a store where member n is summary n + 1."""
        analyses = (
            Analysis(Document(id=f"{n:09}", text="", lang=member.summary.lang), Context([], [member.summary]))
            for n, member in enumerate(self.members)
        )
        with store_of(analyses) as store:
            names = store.names.pending()
            update_links(store, Workers(1), names)
            yield store, store.names.blocks(names)

    @cached_property
    def blocks(self) -> list[list[int]]:
        if self.asked:
            return [list(range(len(self.members)))]
        with self._names() as (store, names):
            return [[row.summary - 1 for row in block] for block in store.clusters.of_blocks(names)]

    def _sample(self, group: Sequence[int]) -> Sample:
        return Sample(len(group), [self.members[n] for n in spread(group)])

    def _candidate_owners(self, weights: Weights) -> Iterator[list[list[list[int]]]]:
        """For each short form, its own clusters and those of its longer names, as `resolve` would pair them."""
        with self._names() as (store, names):
            for block in self.blocks:
                found = cluster([self.members[n] for n in block], self.statistics, weights=weights)
                store.clusters.put([each._replace(members=[block[n] + 1 for n in each.members]) for each in found])
            for sides in candidate_owners(store, names):
                yield [[[summary - 1 for summary in group] for group in side] for side in sides]

    def answers(self, rows: Sequence[int], columns: Sequence[int]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which pairs are one entity, and for which that is known."""
        labels, scopes = self.labels, self.scopes or [None] * len(self.labels)
        same = np.array([[not labels[a].isdisjoint(labels[b]) for b in columns] for a in rows])
        known = [[a != b and bool(labels[a] and labels[b]) and scopes[a] == scopes[b] for b in columns] for a in rows]
        return same & np.array(known), np.array(known)

    @cached_property
    def compared(self) -> list[tuple[list[Sample], Evidence, NDArray[np.bool_], NDArray[np.bool_]]]:
        found = []
        for block in self.blocks:
            groups = [[block[n] for n in group] for group in known_groups([self.members[n] for n in block])]
            groups = spread(groups, ALL_PAIRS // 2)
            sample = [n for group in groups for n in spread(group)]
            if len(groups) > 1 and sum(bool(self.labels[n]) for n in sample) > 1:
                everyone = np.arange(len(sample))
                evidence = gather([self.members[n] for n in sample], self.statistics, everyone, everyone)
                found.append(([self._sample(g) for g in groups], evidence, *self.answers(sample, sample)))
        return found

    def pairs(self) -> list[Observations]:
        """From the blocks that hold namesakes: only there does context tell anything."""
        found, random = [], np.random.default_rng(0)
        for _, evidence, same, known in self.compared:
            usable = known & ~evidence.conflicts
            if (usable & ~same).any() and same.any():
                usable &= random.random(same.shape) < _PAIRS / usable.sum()
                # Both answers weigh alike, so that the log-odds are a likelihood ratio.
                counts = np.where(same, (usable & same).sum(), (usable & ~same).sum())
                weights = usable * np.sqrt(len(same)) / np.maximum(counts, 1)
                found.append(Observations.of(evidence.features, same.astype(float), weights))
        return found

    def merges(self, weights: Weights) -> list[Observations]:
        found = []
        for samples, evidence, same, known in self.compared:
            tree = grow(samples, evidence, weights["pairs"])
            same, known = (matrix[np.ix_(tree.order, tree.order)] for matrix in (same, known))
            right, told = (np.array([m[a:b, b:c].sum() for a, b, c in tree.spans]) for m in (same, known))
            stakes = np.sqrt(tree.sizes.prod(0) / tree.sizes.sum(0)) * (told > 0) * ~tree.certain * ~tree.forbidden
            found.append(Observations.of(tree.features, right / np.maximum(told, 1), stakes))
        return found

    def owners(self, weights: Weights) -> list[Observations]:
        found = []
        for shorts, owners in self._candidate_owners(weights):
            shorts = [group for group in shorts if any(self.labels[n] for n in spread(group))]
            if shorts:
                sides = [[self._sample(group) for group in side] for side in (shorts, owners)]
                features, conflicts = owner_features(sides[0], sides[1], self.statistics, weights["pairs"])
                counts = [[[m.sum() for m in self.answers(spread(s), spread(o))] for o in owners] for s in shorts]
                right, told = np.array(counts).transpose(2, 0, 1)
                stakes = (told > 0) * ~forbidden(conflicts) * np.sqrt([[len(group)] for group in shorts])
                found.append(Observations.of(features, right / np.maximum(told, 1), stakes))
        return found


@dataclass(frozen=True, slots=True)
class Share:
    """Problems of one kind, and how much they count in each fit."""

    problems: Sequence[Problem]
    pairs: float = 0.0
    merges: float = 0.0
    namesakes: float = 0.0
    owners: float = 0.0


def fit_weights(shares: Sequence[Share]) -> Weights:
    """Each fit builds on those before it. A model has the features that `weights.json` lists for it."""
    weights: dict[str, dict[str, float]] = {}
    observers: dict[str, Callable[[Problem], list[Observations]]] = {
        "pairs": Problem.pairs,
        "merges": lambda problem: problem.merges(weights),
        "namesakes": lambda problem: problem.merges(weights),
        "owners": lambda problem: problem.owners(weights),
    }
    for name, observe in observers.items():
        parts = [
            part
            for share in shares
            if (total := getattr(share, name))
            for part in pooled([found for problem in share.problems for found in observe(problem)], total)
        ]
        fitted = [feature for feature in shipped_weights()[name] if feature not in _SET.get(name, {})]
        weights[name] = fit_logistic(parts, fitted, _LIMITS | _OWN_LIMITS.get(name, {})) | _SET.get(name, {})
    return weights
