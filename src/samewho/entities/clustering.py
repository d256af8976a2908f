"""Clusters the summaries of one block of names into entities."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, TypeVar

import numpy as np

from samewho.core.sets import DisjointSets
from samewho.core.summary import Cluster, Member, Statistics
from samewho.entities.bisection import bisect
from samewho.entities.calibration import Weights, log_odds, probability, shipped_weights
from samewho.entities.correspondents import originals
from samewho.entities.evidence import Sample, gather
from samewho.entities.large_blocks import LARGE, settled_by_name
from samewho.entities.merges import caution, cut, grow
from samewho.entities.profiles import agreed_link
from samewho.entities.similarity import Vectors

T = TypeVar("T")

# All pairs are compared among this many summaries. A larger block is first bisected.
ALL_PAIRS = 500
# No more than this many are bisected together, which bounds the memory that their vectors take.
_MOST_AT_ONCE = 200_000
# The summaries that stand for a cluster when it is compared with others.
SAMPLE = 12
# Another round of merging follows while a round leaves no more than this share to compare.
_PROGRESS = 0.8


def spread(items: Sequence[T], most: int = SAMPLE) -> list[T]:
    """A sample that is evenly spaced, and so the same in every run."""
    return [items[n * len(items) // most] for n in range(most)] if len(items) > most else list(items)


def known_groups(block: Sequence[Member]) -> list[list[int]]:
    """Summaries with one match in a knowledge base, or with one address, are one entity from the start."""
    sets, firsts = DisjointSets(range(len(block))), dict[str, int]()
    for n, summary in enumerate(member.summary for member in block):
        for key in (*summary.addresses, *([summary.link.id] if summary.link else [])):
            sets.merge(n, firsts.setdefault(key, n))
    groups = defaultdict(list)
    for n, root in sets.roots().items():
        groups[root].append(n)
    return list(groups.values())


def cluster(
    block: Sequence[Member],
    statistics: Statistics,
    lean: float = 0.0,
    *,
    purpose: Literal["merges", "namesakes"] = "merges",
    weights: Weights | None = None,
) -> list[Cluster]:
    """`lean` is added to the log-odds of every merge. `purpose` names the weights that judge a merge."""
    places = originals(block)
    kept = sorted(set(places))
    found = _cluster([block[n] for n in kept], statistics, lean, purpose, weights or shipped_weights())
    standing_for = defaultdict(list)
    for n, place in enumerate(places):
        standing_for[place].append(n)
    clusters = []
    for members, confidences, kb_id in found:
        rows = sorted((n, p) for own, p in zip(members, confidences, strict=True) for n in standing_for[kept[own]])
        clusters.append(Cluster([n for n, _ in rows], [p for _, p in rows], kb_id))
    return clusters


def _cluster(
    block: Sequence[Member], statistics: Statistics, lean: float, purpose: str, weights: Weights
) -> list[Cluster]:
    groups = known_groups(block)
    confidences = [member.summary.link.confidence if member.summary.link else 1.0 for member in block]

    def whole(some: Sequence[Member]) -> float | None:
        first, *others = cluster(some, statistics, lean, weights=weights)
        return None if others else min(first.confidences)

    if purpose == "merges" and len(groups) >= LARGE:
        settled, confidence = settled_by_name(block, whole)
        for n in settled:
            confidences[n] = confidence
        taken = set(settled)
        joined = sorted(n for group in groups if not taken.isdisjoint(group) for n in group)
        groups = sorted(filter(None, [joined, *(group for group in groups if taken.isdisjoint(group))]))

    def merge(some: list[list[int]]) -> Iterator[list[int]]:
        samples = [Sample(len(group), [block[n] for n in spread(group)]) for group in some]
        members = [member for sample in samples for member in sample.members]
        everyone = np.arange(len(members))
        tree = grow(samples, gather(members, statistics, everyone, everyone), weights["pairs"])
        odds = log_odds(tree.features, weights[purpose])
        wary = caution(tree, [member.summary for member in members]) if purpose == "merges" else 0
        found, sure = cut(tree, probability(odds + lean - wary), probability(odds))
        origins = [n for n, sample in enumerate(samples) for _ in sample.members]
        for n, confidence in dict(zip(origins, sure, strict=True)).items():
            for member in some[n]:
                confidences[member] = min(confidences[member], confidence)
        return (sorted(n for group in {origins[leaf] for leaf in leaves} for n in some[group]) for leaves in found)

    while len(groups) > 1:
        before = _load(groups)
        parts = _parts(groups, block, statistics)
        groups = sorted(group for part in parts for group in (merge(part) if len(part) > 1 else part))
        if len(parts) == 1 or _load(groups) > _PROGRESS * before:
            break
    return [Cluster(group, [confidences[n] for n in group], _kb_id([block[n] for n in group])) for group in groups]


def _load(groups: Sequence[Sequence[int]]) -> int:
    return sum(min(len(group), SAMPLE) for group in groups)


def _parts(groups: list[list[int]], block: Sequence[Member], statistics: Statistics) -> list[list[list[int]]]:
    """CROCS's sampled bisection, until each part is small enough for all its pairs to be compared."""
    if _load(groups) <= ALL_PAIRS:
        return [groups]
    if len(groups) > _MOST_AT_ONCE:
        middle = len(groups) // 2
        return _parts(groups[:middle], block, statistics) + _parts(groups[middle:], block, statistics)
    vectors = Vectors([block[group[len(group) // 2]] for group in groups], statistics)
    random, parts, waiting = np.random.default_rng(len(groups)), [], [(groups, vectors.among())]
    while waiting:
        some, part = waiting.pop()
        halves = bisect(np.arange(len(some)), part.similarity(), random)
        # Peeling off a few at a time would take quadratic time.
        if max(map(len, halves)) > 0.95 * len(some):
            halves = np.array_split(np.concatenate(halves), 2)
        for half in halves:
            chosen = [some[n] for n in half.tolist()]
            if _load(chosen) <= ALL_PAIRS:
                parts.append(chosen)
            else:
                waiting.append((chosen, part.take(half)))
    return parts


def _kb_id(members: Sequence[Member]) -> str | None:
    link = agreed_link([member.summary for member in members])
    return link.id if link else None
