"""One decision of clustering, worked out again: what each feature added to its log-odds."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from samewho.core.summary import Member, Statistics
from samewho.entities import merges, owners
from samewho.entities.calibration import Features, log_odds, shipped_weights
from samewho.entities.clustering import known_groups, spread
from samewho.entities.evidence import Sample, gather

# The constant of the pairs' model: what two texts with nothing in common score.
NOTHING_SHARED = "nothing shared"


class Weighing(NamedTuple):
    """Two groups are one entity if the sizes sum to more than 0, and nothing conflicts."""

    sizes: dict[str, float]
    # The members that were asked about come first.
    sides: tuple[list[Member], list[Member]]
    conflicts: list[str]


def _add(
    sizes: dict[str, float], features: Features, weights: Mapping[str, float], pick: Callable[[NDArray[Any]], Any]
) -> None:
    for name, value in features.items():
        if name in weights:
            sizes[name] += weights[name] * float(pick(value) if isinstance(value, np.ndarray) else value)


def _of_pairs(features: Features, weight: float, shares: NDArray[np.float64]) -> dict[str, float]:
    """A decision's feature that averages the log-odds of pairs, as the pairs' own features."""
    sizes = defaultdict[str, float](float)
    scaled = {name: weight * each for name, each in shipped_weights()["pairs"].items()}
    _add(sizes, features, scaled, lambda matrix: (matrix * shares).sum())
    sizes[NOTHING_SHARED] = sizes.pop("bias")
    return sizes


def weigh_merge(block: Sequence[Member], first: int, second: int, statistics: Statistics, lean: float) -> Weighing:
    """The merge at which two members of a block meet. They must not share a match or an address."""
    groups = known_groups(block)
    sampled = [spread(group) for group in groups]
    samples = [Sample(len(group), [block[n] for n in own]) for group, own in zip(groups, sampled, strict=True)]
    members = [member for sample in samples for member in sample.members]
    everyone = np.arange(len(members))
    evidence, weights = gather(members, statistics, everyone, everyone), shipped_weights()
    tree = merges.grow(samples, evidence, weights["pairs"])

    leaves, order = [n for own in sampled for n in own], tree.order.tolist()
    standing_for = {n: n if n in own else own[0] for group, own in zip(groups, sampled, strict=True) for n in group}
    places = [order.index(leaves.index(standing_for[n])) for n in (first, second)]
    merge = next(n for n, (start, _, end) in enumerate(tree.spans) if start <= min(places) and max(places) < end)
    start, middle, end = tree.spans[merge]
    left, right = order[start:middle], order[middle:end]
    left, right = (left, right) if places[0] < places[1] else (right, left)

    shares = np.zeros((len(members), len(members)))
    independence = merges.independence(evidence)
    shares[np.ix_(left, right)] = np.outer(independence[left], independence[right])
    odds, others = log_odds(evidence.features, weights["pairs"]), dict(weights["merges"])
    across, best = odds[np.ix_(left, right)], np.zeros_like(shares)
    if len(left) < len(right):
        best[left, np.array(right)[across.argmax(1)]] = 1 / len(left)
    else:
        best[np.array(left)[across.argmax(0)], right] = 1 / len(right)
    averages = {name: others.pop(name) for name in ("mean", "nearest")}
    sizes = _of_pairs(evidence.features, 1.0, averages["mean"] * shares / shares.sum() + averages["nearest"] * best)
    # The tree caps a pair's odds.
    whole = sum(weight * float(np.asarray(tree.features[name])[merge]) for name, weight in averages.items())
    sizes[NOTHING_SHARED] += whole - sum(sizes.values())
    _add(sizes, tree.features, others, lambda row: row[merge])
    sizes["caution"] = -float(merges.caution(tree, [member.summary for member in members])[merge])
    sizes["lean"] = lean

    sides = []
    for asked, own, other in (first, left, right), (second, right, left):
        nearest = sorted(own, key=lambda n: -odds[n, other].max())
        sides.append([block[asked], *(members[n] for n in nearest if leaves[n] != asked)])
    conflicts = [name for name, found in evidence.causes.items() if found[np.ix_(left, right)].any()]
    return Weighing(dict(sizes), (sides[0], sides[1]), conflicts)


def weigh_join(short: Sample, rivals: Sequence[Sample], owner: int, statistics: Statistics, lean: float) -> Weighing:
    """Whether a short form's cluster belongs to one of the clusters that may own it."""
    weights = shipped_weights()
    features, conflicts = owners.owner_features([short], rivals, statistics, weights["pairs"])

    def chosen(matrix: NDArray[Any] | float) -> Any:
        return np.broadcast_to(matrix, (1, len(rivals)))[0, owner]

    sides = list(short.members), list(rivals[owner].members)
    rows, columns = np.arange(len(sides[0])), len(sides[0]) + np.arange(len(sides[1]))
    evidence = gather([*sides[0], *sides[1]], statistics, rows, columns)
    context = {name: value for name, value in evidence.features.items() if name != "name"}
    odds = log_odds(context, weights["pairs"])
    best = np.eye(len(columns))[odds.argmax(1)] / len(rows)
    sizes, others = _of_pairs(context, weights["owners"]["nearest"], best), dict(weights["owners"])
    # The feature is capped, and its cosines leave out the rivals' names too.
    sizes[NOTHING_SHARED] += others.pop("nearest") * float(chosen(features["nearest"])) - sum(sizes.values())
    _add(sizes, features, others, chosen)
    sizes["caution"] = -float(chosen(owners.caution(features)))
    sizes["lean"] = lean

    found = [name for name, matrix in conflicts.items() if chosen(matrix)]
    if "conflict" in found:
        found = [name for name, matrix in evidence.causes.items() if matrix.any()]
    nearest = [sides[1][n] for n in np.argsort(-odds.max(0), kind="stable")]
    return Weighing(dict(sizes), (sides[0], nearest), found)
