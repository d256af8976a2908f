"""Fits the weights of `samewho.entities`: of pairs, of merges, and of a short form's owners."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from samewho.core.summary import Member, Statistics
from samewho.entities.calibration import Weights
from samewho.entities.clustering import ALL_PAIRS, known_groups, spread
from samewho.entities.evidence import Evidence, Party, gather
from samewho.entities.in_memory import Blocks, cluster_blocks, party
from samewho.entities.merges import grow
from samewho.entities.owners import MOST_OWNERS, owner_features
from samewho.entities.similarity import VIEWS
from samewho.training.disguises import Label
from samewho.training.logistic import Limits, Observations, fit_logistic, pooled

# The most pairs that one block contributes.
_PAIRS = 1500
# Evidence that can point only one way. Left free, some of it learns quirks of how the problems were made.
_LIMITS: dict[str, Limits] = {
    **dict.fromkeys(("mean", "nearest", "larger side", "owner's size", "other language", "same place"), (0, None)),
    **dict.fromkeys(VIEWS, (0, None)),
    **dict.fromkeys(("other type", "one is a person", "other gender", "other place", "other field"), (None, 0)),
    **dict.fromkeys(("outnumbers the owner", "given name", "person's ambiguity", "common person's name"), (None, 0)),
    "strangers": (None, 0),
}
_OWN_LIMITS: dict[str, dict[str, Limits]] = {
    "owners": {"same document": (0, None), "the owner's documents use it": (0, None)},
    # Few labelled names are very common or very rare, so a bend at either end would be fitted to one or two.
    "namesakes": dict.fromkeys(("common person's name", "rare full name", "person's rare full name"), (0, 0)),
}


@dataclass(frozen=True)
class Problem:
    """Members with the entities that they are known to be. Labels hold only among members of one scope."""

    members: Sequence[Member]
    labels: Sequence[Label]
    statistics: Statistics
    scopes: Sequence[object] = ()
    # The members are one block, because the user asked for the namesakes of a name.
    asked: bool = False

    @cached_property
    def blocks(self) -> Blocks:
        return Blocks([list(range(len(self.members)))], [[]]) if self.asked else Blocks.of(self.members)

    def answers(self, rows: Sequence[int], columns: Sequence[int]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Which pairs are one entity, and for which that is known."""
        labels, scopes = self.labels, self.scopes or [None] * len(self.labels)
        same = np.array([[not labels[a].isdisjoint(labels[b]) for b in columns] for a in rows])
        known = [[a != b and bool(labels[a] and labels[b]) and scopes[a] == scopes[b] for b in columns] for a in rows]
        return same & np.array(known), np.array(known)

    @cached_property
    def compared(self) -> list[tuple[list[Party], Evidence, NDArray[np.bool_], NDArray[np.bool_]]]:
        found = []
        for block in self.blocks.members:
            groups = [[block[n] for n in group] for group in known_groups([self.members[n] for n in block])]
            groups = spread(groups, ALL_PAIRS // 2)
            sample = [n for group in groups for n in spread(group)]
            if len(groups) > 1 and sum(bool(self.labels[n]) for n in sample) > 1:
                everyone = np.arange(len(sample))
                evidence = gather([self.members[n] for n in sample], self.statistics, everyone, everyone)
                found.append(([party(self.members, g) for g in groups], evidence, *self.answers(sample, sample)))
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
        for parties, evidence, same, known in self.compared:
            tree = grow(parties, evidence, weights["pairs"])
            same, known = (matrix[np.ix_(tree.order, tree.order)] for matrix in (same, known))
            right, told = (np.array([m[a:b, b:c].sum() for a, b, c in tree.spans]) for m in (same, known))
            stakes = np.sqrt(tree.sizes.prod(0) / tree.sizes.sum(0)) * (told > 0) * ~tree.certain * ~tree.forbidden
            found.append(Observations.of(tree.features, right / np.maximum(told, 1), stakes))
        return found

    def owners(self, weights: Weights) -> list[Observations]:
        groups = [group.members for group in cluster_blocks(self.members, self.blocks, self.statistics, 0, weights)]
        found = []
        for question in self.blocks.questions(groups):
            shorts, owners = ([groups[n] for n in side] for side in question)
            shorts = [group for group in shorts if any(self.labels[n] for n in spread(group))]
            owners = sorted(owners, key=lambda group: -len(group))[:MOST_OWNERS]
            if shorts:
                sides = [[party(self.members, group) for group in side] for side in (shorts, owners)]
                features, conflicts = owner_features(sides[0], sides[1], self.statistics, weights["pairs"])
                counts = [[[m.sum() for m in self.answers(spread(s), spread(o))] for o in owners] for s in shorts]
                right, told = np.array(counts).transpose(2, 0, 1)
                stakes = (told > 0) * ~conflicts * np.sqrt([[len(group)] for group in shorts])
                found.append(Observations.of(features, right / np.maximum(told, 1), stakes))
        return found


@dataclass(frozen=True, slots=True)
class Source:
    """Problems of one kind, and how much they count in each fit."""

    problems: Sequence[Problem]
    pairs: float = 0.0
    merges: float = 0.0
    namesakes: float = 0.0
    owners: float = 0.0


def fit_weights(sources: Sequence[Source]) -> Weights:
    """Each fit builds on those before it."""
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
            for source in sources
            if (share := getattr(source, name))
            for part in pooled([found for problem in source.problems for found in observe(problem)], share)
        ]
        weights[name] = fit_logistic(parts, _LIMITS | _OWN_LIMITS.get(name, {}))
    return weights
