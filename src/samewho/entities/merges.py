"""A tree of possible merges over a block's summaries, and the evidence for each merge."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform

from samewho.entities.calibration import Features, log_odds
from samewho.entities.evidence import COPY, Evidence, Party
from samewho.entities.similarity import VIEWS
from samewho.model.summary import Summary
from samewho.names import ambiguity

# A name is rare in so far as the logarithm of its bearers is below this.
RARE = 3.0
# Contexts have next to nothing in common where the root of their cosine is below this.
STRANGERS = 0.25
# Distances that outweigh any average of real ones: a party merges first, and a conflict last.
_CERTAIN, _FORBIDDEN = 1e3, 1e9


@dataclass(frozen=True, slots=True)
class Tree:
    """Merge n joins the members order[start:middle] and order[middle:end], where (start, middle, end) is spans[n].

    Members are numbered as in the parties' samples, and a merge comes after the merges inside it.
    """

    order: NDArray[np.intp]
    spans: list[tuple[int, int, int]]
    features: Features
    # How many summaries each side stands for, whether the two are of one party, and whether they conflict.
    sizes: NDArray[np.float64]
    certain: NDArray[np.bool_]
    forbidden: NDArray[np.bool_]


def name_features(summaries: Sequence[Summary]) -> dict[str, float]:
    """What the name alone says: how many are likely to bear it."""
    name = Counter(summary.name for summary in summaries).most_common(1)[0][0]
    type = Counter(summary.type for summary in summaries).most_common(1)[0][0]
    bearers, person, single = ambiguity(name, type), type == "PER", " " not in name
    return {
        "bias": 1.0,
        "person": person,
        "place": type == "LOC",
        "person's ambiguity": bearers * person,
        "common person's name": max(bearers - 3.5, 0) * person,
        "rare full name": max(1 - bearers / RARE, 0) * (not single),
        "thing's ambiguity": bearers * (not person),
        "one word of a person": single and person,
        "one word of a thing": single and not person,
    }


def grow(parties: Sequence[Party], evidence: Evidence, weights: Mapping[str, float]) -> Tree:
    """Average linkage on the log-odds of pairs. It settles the order of the merges, and not which to make."""
    party = np.repeat(np.arange(len(parties)), [len(p.sample) for p in parties])
    odds, together = log_odds(evidence.features, weights), party[:, None] == party[None, :]
    distances = np.where(together, -_CERTAIN, np.where(evidence.conflicts, _FORBIDDEN, -odds))
    merges = linkage(squareform(distances - distances.min(), checks=False), "average")
    order = leaves_list(merges).astype(np.intp)
    extents = [(place, place + 1) for place in np.argsort(order).tolist()]
    spans = []
    for left, right in merges[:, :2].astype(int).tolist():
        spans.append((extents[left][0], extents[left][1], extents[right][1]))
        extents.append((extents[left][0], extents[right][1]))
    start, middle, end = np.array(spans).T

    # Copies of one article are one piece of evidence between them.
    copies = np.maximum((evidence.cosines[VIEWS.index("document")] > COPY).sum(1), 1)
    stands_for = np.array([p.size / len(p.sample) for p in parties])[party]
    weight, grid = (1 / copies)[order], np.ix_(order, order)

    def sums(matrix: NDArray[np.floating] | NDArray[np.bool_]) -> tuple[NDArray[np.float64], ...]:
        """Weighted sums across the two sides of each merge, and inside each side, from a summed-area table."""
        table = np.zeros((len(order) + 1, len(order) + 1))
        table[1:, 1:] = (matrix[grid] * weight * weight[:, None]).cumsum(0).cumsum(1)
        blocks = ((start, middle, middle, end), (start, middle, start, middle), (middle, end, middle, end))
        return tuple(table[b, d] - table[a, d] - table[b, c] + table[a, c] for a, b, c, d in blocks)

    def sides(values: NDArray[np.float64]) -> NDArray[np.float64]:
        running = np.concatenate([[0], values.cumsum()])
        return np.array([running[middle] - running[start], running[end] - running[middle]])

    def centroids(view: str) -> NDArray[np.float64]:
        across, left, right = sums(evidence.cosines[VIEWS.index(view)])
        lengths = np.sqrt(np.maximum(left, 1e-3) * np.maximum(right, 1e-3))
        return np.asarray(np.sqrt(np.maximum(across, 0) / lengths))

    counts, independent = sides(weight), np.log(np.maximum(sides(weight * stands_for[order]), 1))
    ordered = odds[grid]
    crossings = [ordered[a:b, b:c] for a, b, c in spans]
    others = ~together & (evidence.cosines[VIEWS.index("document")] <= COPY)
    prior = name_features([member.summary for p in parties for member in p.sample])
    features: Features = {
        **prior,
        "mean": sums(odds)[0] / counts.prod(0),
        # Each member of the smaller side, with its best match on the other.
        "nearest": np.array([np.minimum(x.max(int(x.shape[0] < x.shape[1])), 6).mean() for x in crossings]),
        "near centroids": centroids("near"),
        "document centroids": centroids("document"),
        "smaller side": independent.min(0),
        "larger side": independent.max(0),
        "block's size": math.log(max(float(weight.sum()) * len(parties) / len(order), 1)),
        # Namesakes show in a block whose summaries have little in common on the whole.
        "block's mean": float(odds[others].mean()) * max(1 - 2 / float(weight.sum()), 0) if others.any() else 0.0,
    }
    # Two lines of work and nothing in common make namesakes even of a rare name.
    same_field, other_field = (sums(np.asarray(evidence.features[name]))[0] for name in ("same field", "other field"))
    features["other field"] = (other_field > 1e-7) & (same_field < 1e-7)
    features["strangers"] = features["other field"] * np.maximum(1 - features["document centroids"] / STRANGERS, 0)
    features["smaller side of a common name"] = independent.min(0) * prior["person's ambiguity"]
    certain = np.array([party[order[a]] == party[order[c - 1]] for a, _, c in spans])
    forbidden = sums(evidence.conflicts & ~together)[0] > 1e-7
    return Tree(order, spans, features, sides(stands_for[order]), certain, forbidden)


def cut(tree: Tree, chances: NDArray[np.float64]) -> tuple[list[list[int]], NDArray[np.float64]]:
    """The clusters with the best expected B³, and the confidence in each member.

    A merge gains or loses in proportion to the harmonic mean of its sides, so a doubtful one is made where a likelier
    and larger one depends on it.
    """
    gains = (2 * chances - 1) * tree.sizes.prod(0) / tree.sizes.sum(0)
    gains = np.where(tree.certain, 0, np.where(tree.forbidden, -np.inf, gains))
    # For each span: its value as one cluster, and its best value with the clusters that give it.
    state = {(n, n + 1): (0.0, 0.0, [(n, n + 1)]) for n in range(len(tree.order))}
    for (start, middle, end), gain, certain in zip(tree.spans, gains.tolist(), tree.certain.tolist(), strict=True):
        left, right = state.pop((start, middle)), state.pop((middle, end))
        whole, apart = left[0] + right[0] + gain, left[1] + right[1]
        state[start, end] = (
            (whole, whole, [(start, end)]) if certain or whole > apart else (whole, apart, left[2] + right[2])
        )
    chosen = state[0, len(tree.order)][2]
    home = np.repeat(np.arange(len(chosen)), [end - start for start, end in chosen])
    confidences = np.ones(len(tree.order))
    for n, (start, middle, end) in enumerate(tree.spans):
        if home[start] == home[end - 1] and not tree.certain[n]:
            left_size, right_size = tree.sizes[:, n]
            joined = tree.order[
                start if left_size <= right_size else middle : end if right_size <= left_size else middle
            ]
            confidences[joined] = np.minimum(confidences[joined], chances[n])
    return [tree.order[start:end].tolist() for start, end in chosen], confidences
