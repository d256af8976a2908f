"""A tree of possible merges over a block's summaries, and the evidence for each merge."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samewho.core.summary import Statistics, Summary
from samewho.entities.calibration import Features, log_odds
from samewho.entities.evidence import COPY, Evidence, Sample
from samewho.entities.similarity import VIEWS
from samewho.lexicon.name_frequencies import given_name_share
from samewho.lexicon.nouns import common_words, is_a_kind
from samewho.lexicon.terms import terms_of_name
from samewho.names import ambiguity, is_everyday

# A name is rare in so far as the logarithm of its bearers is below this.
RARE = 3.0
# Contexts have next to nothing in common where the root of their cosine is below this.
STRANGERS = 0.25
# Labelled data has few sides and blocks above these sizes, so a larger one says no more.
_LARGEST_SIDE, _LARGEST_BLOCK = 12, 200
# A false merge accuses the wrong person, so `resolve` counts it as up to twice as bad as a missed one.
CAUTION = math.log(2)
# And as up to five times worse again where the texts describe two lines of work, and have nothing in common.
_CAUTION_OF_STRANGERS = math.log(5)
# What the pairs across a merge say, besides their log-odds.
_FLAGS = ("same field", "other field", "one is linked", "other language", "same guess", "other guess")
# Distances that outweigh any average of real ones: a known cluster merges first, and a conflict last.
_CERTAIN, _FORBIDDEN = 1e3, 1e9


@dataclass(frozen=True, slots=True)
class Tree:
    """Merge n joins the members order[start:middle] and order[middle:end], where (start, middle, end) is spans[n].

    Members are numbered through the samples in turn, and a merge comes after the merges inside it.
    """

    order: NDArray[np.intp]
    spans: list[tuple[int, int, int]]
    features: Features
    # How many summaries each side stands for, whether the two are of one sample, and whether they conflict.
    sizes: NDArray[np.float64]
    certain: NDArray[np.bool_]
    forbidden: NDArray[np.bool_]


def _is_a_sign_off(name: str, summaries: Sequence[Summary], statistics: Statistics) -> bool:
    """One word that much of a large corpus holds, and of which nothing is said, has one bearer: an agency's name."""
    holders = (statistics.frequencies.get(term, 0) for term in terms_of_name(name))
    if " " in name or min(holders, default=0) < max(_LARGEST_BLOCK, statistics.documents / 3):
        return False
    silent = sum(each.mention_count == 1 and not (each.descriptions or each.addresses) for each in summaries)
    ordinary = given_name_share(name.title()) or name.lower() in common_words(summaries[0].lang)
    return not ordinary and silent > 0.9 * len(summaries)


def name_features(summaries: Sequence[Summary], statistics: Statistics) -> dict[str, float]:
    """What the name alone says: how many are likely to bear it."""
    name = Counter(summary.name for summary in summaries).most_common(1)[0][0]
    type = Counter(summary.type for summary in summaries).most_common(1)[0][0]
    unique, single = _is_a_sign_off(name, summaries, statistics), " " not in name
    bearers, person = 0.0 if unique else ambiguity(name, type, statistics.name_shares), type == "PER" and not unique
    rare = max(1 - bearers / RARE, 0)
    return {
        "bias": 1.0,
        "person": person,
        "place": type == "LOC",
        "person's ambiguity": bearers * person,
        "common person's name": max(bearers - 3.5, 0) * person,
        "rare full name": rare * (not single),
        "person's rare full name": rare * (person and not single),
        "coined word": rare * (unique or (single and not person and not is_everyday(name))),
        "team": summaries[0].team,
        "thing's ambiguity": bearers * (not person),
        "one word of a person": single and person,
        "one word of a thing": single and not person,
        "a kind of body": is_a_kind(name, summaries[0].lang) and not person,
    }


def caution(tree: Tree, summaries: Sequence[Summary]) -> NDArray[np.float64]:
    """What is taken from the log-odds of each merge. A rare name, or an organisation's, needs only the better odds."""
    bodies = sum(s.type == "ORG" and not (s.team or is_a_kind(s.name, s.lang)) for s in summaries)
    common = (2 * bodies <= len(summaries)) * (1 - tree.features["person's rare full name"])
    return np.asarray(CAUTION * common + _CAUTION_OF_STRANGERS * tree.features["strangers"])


def _average_linkage(distances: NDArray[np.float64]) -> tuple[NDArray[np.intp], list[tuple[int, int, int]]]:
    """A tree's order and spans."""
    count = len(distances)
    if count == 2:
        return np.arange(2), [(0, 1, 2)]
    from scipy.cluster.hierarchy import linkage

    pairs = distances[np.arange(count)[:, None] < np.arange(count)]
    merges = linkage(pairs - pairs.min(), "average").astype(int).tolist()
    sizes, starts = [1] * count + [merge[3] for merge in merges], [0] * (2 * count - 1)
    for n, (left, right, _, _) in reversed(list(enumerate(merges, count))):
        starts[left], starts[right] = starts[n], starts[n] + sizes[left]
    spans = [(starts[left], starts[right], starts[right] + sizes[right]) for left, right, _, _ in merges]
    return np.array(starts[:count]).argsort(), spans


def independence(evidence: Evidence) -> NDArray[np.float64]:
    """Each member's weight. Copies of one article are one piece of evidence between them."""
    return np.asarray(1 / np.maximum((evidence.cosines[VIEWS.index("document")] > COPY).sum(1), 1))


def grow(samples: Sequence[Sample], evidence: Evidence, weights: Mapping[str, float]) -> Tree:
    """Average linkage on the log-odds of pairs. It settles the order of the merges, and not which to make."""
    sampled = [len(sample.members) for sample in samples]
    origin = np.arange(len(samples)).repeat(sampled)
    odds, together = log_odds(evidence.features, weights), origin[:, None] == origin[None, :]
    order, spans = _average_linkage(np.where(together, -_CERTAIN, np.where(evidence.conflicts, _FORBIDDEN, -odds)))
    start, middle, end = np.array(spans).T

    near, document = (evidence.cosines[VIEWS.index(view)] for view in ("near", "document"))
    copies, weight = document > COPY, independence(evidence)[order]
    stands_for = (np.array([sample.size for sample in samples]) / sampled)[origin[order]]

    def sums(*matrices: NDArray[np.generic] | float) -> NDArray[np.float64]:
        """For each matrix, the weighted sums across the two sides of each merge, and inside each side."""
        table = np.zeros((len(matrices), len(order) + 1, len(order) + 1))
        table[:, 1:, 1:] = np.array(matrices).take(order, 1).take(order, 2) * (weight * weight[:, None])
        table.cumsum(1, out=table).cumsum(2, out=table)
        top, bottom, left, right = np.array(
            [(start, start, middle), (middle, middle, end), (middle, start, middle), (end, middle, end)]
        )
        return table[:, bottom, right] - table[:, top, right] - table[:, bottom, left] + table[:, top, left]

    running = np.zeros((3, len(order) + 1))
    np.cumsum([weight, weight * stands_for, stands_for], 1, out=running[:, 1:])
    counts, independent, sizes = running[:, np.array([middle, end])] - running[:, np.array([start, middle])]
    independent, pairs = np.log(independent.clip(1, _LARGEST_SIDE)), counts[0] * counts[1]
    alike = sums(near, document)
    centroids = np.sqrt(np.maximum(alike[:, 0], 0) / np.sqrt(np.maximum(alike[:, 1:], 1e-3).prod(1)))
    flags = {name: evidence.features[name] for name in _FLAGS}
    flags["conflict"] = evidence.conflicts & ~together
    # Most blocks raise few flags, and a sum over all pairs is dear.
    across = {name: sums(flag)[0, 0] if np.any(flag) else np.zeros(len(spans)) for name, flag in flags.items()}
    nearest = np.minimum(odds.take(order, 0).take(order, 1), 6)
    between = [nearest[a:b, b:c] for a, b, c in spans]
    others = ~(together | copies)
    prior = name_features([member.summary for sample in samples for member in sample.members], evidence.statistics)
    features: Features = {
        **prior,
        "mean": sums(odds)[0, 0] / pairs,
        # Each member of the smaller side, with its best match on the other.
        "nearest": np.array([x.max(int(len(x) < x.shape[1])).sum() / min(x.shape) for x in between]),
        "near centroids": centroids[0],
        "document centroids": centroids[1],
        # What strangers score in this block, whatever kind of text it is.
        "low odds": float(np.percentile(odds[others], 25)) if others.any() else 0.0,
        "smaller side": independent.min(0),
        "larger side": independent.max(0),
        "block's size": math.log(min(max(weight.sum() * len(samples) / len(order), 1), _LARGEST_BLOCK)),
        # Namesakes show in a block whose summaries have little in common on the whole.
        "block's mean": float(odds[others].mean()) * max(1 - 2 / float(weight.sum()), 0) if others.any() else 0.0,
    }
    # Two lines of work and nothing in common make namesakes even of a rare name.
    features["other field"] = (across["other field"] > 1e-7) & (across["same field"] < 1e-7)
    comparable = 1 - across["other language"] / pairs
    features["strangers"] = features["other field"] * comparable * np.maximum(1 - centroids[1] / STRANGERS, 0)
    features |= {name: across[name] / pairs for name in ("one is linked", "same guess", "other guess")}
    features["smaller side of a common name"] = independent.min(0) * prior["person's ambiguity"]
    certain = origin[order[start]] == origin[order[end - 1]]
    return Tree(order, spans, features, sizes, certain, across["conflict"] > 1e-7)


def cut(tree: Tree, leaning: NDArray[np.float64], chances: NDArray[np.float64]) -> tuple[list[list[int]], list[float]]:
    """The clusters with the best expected B³ by the `leaning` chances, and the confidence in each member.

    A merge gains or loses in proportion to the harmonic mean of its sides, so a doubtful one is made where a likelier
    and larger one depends on it.
    """
    gains = (2 * leaning - 1) * tree.sizes.prod(0) / tree.sizes.sum(0)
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
    home = [n for n, (start, end) in enumerate(chosen) for _ in range(start, end)]
    order, confidences = tree.order.tolist(), [1.0] * len(home)
    merges = zip(tree.spans, tree.sizes.T.tolist(), tree.certain.tolist(), chances.tolist(), strict=True)
    for (start, middle, end), (left_size, right_size), certain, chance in merges:
        if home[start] == home[end - 1] and not certain:
            for n in order[start if left_size <= right_size else middle : end if right_size <= left_size else middle]:
                confidences[n] = min(confidences[n], chance)
    return [order[start:end] for start, end in chosen], confidences
