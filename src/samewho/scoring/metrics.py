"""The coreference metrics, as Pradhan et al. (2014) define them for mentions that a system found itself.

Each is a function of one sparse table: how many mentions each chain of the key shares with each of the response.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple, Self

import numpy as np

from samewho.core.errors import InputError
from samewho.scoring.assignment import Indices, Weights, best_alignment_weight

Chains = Iterable[Collection[Hashable]]


class Score(NamedTuple):
    """Fractions from 0 to 1."""

    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, right_in_response: float, in_response: float, right_in_key: float, in_key: float) -> Self:
        precision = float(right_in_response / in_response) if in_response else 0.0
        recall = float(right_in_key / in_key) if in_key else 0.0
        return cls(precision, recall, 2 * precision * recall / (precision + recall) if precision + recall else 0.0)

    @classmethod
    def mean(cls, scores: Sequence[Self]) -> Self:
        return cls(*map(fmean, zip(*scores, strict=True))) if scores else cls(0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Partition:
    """The key's or the response's chains: the size and document of each, and the chain of each cell of the table."""

    sizes: Weights
    documents: Indices
    cells: Indices

    @property
    def cell_sizes(self) -> Weights:
        return self.sizes[self.cells]


@dataclass(frozen=True)
class Overlaps:
    """The cells of the table that are not zero."""

    key: Partition
    response: Partition
    shared: Weights


def muc(table: Overlaps) -> Score:
    """Vilain et al. (1995): the fewest links that build each chain."""
    links = (table.shared - 1).sum()
    return Score.of(links, (table.response.sizes - 1).sum(), links, (table.key.sizes - 1).sum())


def b_cubed(table: Overlaps) -> Score:
    """Bagga and Baldwin (1998): for each mention, the share of its chain that is right."""

    def counts(side: Partition) -> tuple[float, float]:
        return (table.shared**2 / side.cell_sizes).sum(), side.sizes.sum()

    return Score.of(*counts(table.response), *counts(table.key))


def ceaf_m(table: Overlaps) -> Score:
    """Luo (2005), φ₃: the mentions that the best one-to-one alignment of chains gets right."""
    aligned = best_alignment_weight(table.key.cells, table.response.cells, table.shared)
    return Score.of(aligned, table.response.sizes.sum(), aligned, table.key.sizes.sum())


def ceaf_e(table: Overlaps) -> Score:
    """Luo (2005), φ₄: as CEAF-m, but every chain weighs the same."""
    dice = 2 * table.shared / (table.key.cell_sizes + table.response.cell_sizes)
    aligned = best_alignment_weight(table.key.cells, table.response.cells, dice)
    return Score.of(aligned, len(table.response.sizes), aligned, len(table.key.sizes))


def blanc(table: Overlaps, *, corefud: bool = False) -> Score:
    """Luo et al. (2014): the mean of the scores on pairs that corefer and on pairs that do not.

    The CoNLL scorer leaves out a kind of pair that the key lacks; the CorefUD scorer, only one that both sides lack.
    """
    key, response = table.key, table.response
    linked = _pairs(table.shared).sum()
    apart = (
        _pairs_within(key.documents[key.cells], table.shared)
        - _pairs_within(key.cells, table.shared)
        - _pairs_within(response.cells, table.shared)
        + linked
    )
    key_linked, response_linked = (_pairs(side.sizes).sum() for side in (key, response))
    key_apart = _pairs_within(key.documents, key.sizes) - key_linked
    response_apart = _pairs_within(response.documents, response.sizes) - response_linked
    kinds = [(linked, response_linked, key_linked), (apart, response_apart, key_apart)]
    kinds = [(right, found, wanted) for right, found, wanted in kinds if wanted or (corefud and found)]
    return Score.mean([Score.of(right, found, right, wanted) for right, found, wanted in kinds])


def lea(table: Overlaps) -> Score:
    """Moosavi and Strube (2016): the share of each chain's links that is right, weighted by its size.

    A singleton has one link, to itself.
    """
    both_alone = (table.key.cell_sizes == 1) & (table.response.cell_sizes == 1)
    links = _pairs(table.shared) + both_alone

    def counts(side: Partition) -> tuple[float, float]:
        return (side.cell_sizes * links / np.maximum(_pairs(side.cell_sizes), 1)).sum(), side.sizes.sum()

    return Score.of(*counts(table.response), *counts(table.key))


def mention_detection(table: Overlaps) -> Score:
    found = table.shared.sum()
    return Score.of(found, table.response.sizes.sum(), found, table.key.sizes.sum())


def _pairs(sizes: Weights) -> Weights:
    return sizes * (sizes - 1) / 2


def _pairs_within(groups: Indices, sizes: Weights) -> float:
    return float(_pairs(np.bincount(groups, sizes).astype(float)).sum())


_METRICS: dict[str, Callable[[Overlaps], Score]] = {
    "mentions": mention_detection,
    "muc": muc,
    "bcub": b_cubed,
    "ceafm": ceaf_m,
    "ceafe": ceaf_e,
    "blanc": blanc,
    "lea": lea,
}
_CONLL = ("muc", "bcub", "ceafe")
METRICS = (*_METRICS, "conll")


def score_chains(
    keys: Iterable[Chains], responses: Iterable[Chains], *, singletons: bool = True, metrics: Sequence[str] = METRICS
) -> dict[str, Score]:
    """Scores by metric. `keys` and `responses` hold, for each document, its chains: sets of any hashable mentions.

    Counts are summed over the documents before they are divided. A corpus-wide clustering is one document.
    """
    return score_overlaps(overlaps(zip(keys, responses, strict=True), singletons=singletons), metrics)


def score_overlaps(table: Overlaps, metrics: Sequence[str] = METRICS) -> dict[str, Score]:
    if unknown := [name for name in metrics if name not in METRICS]:
        raise InputError(f"{unknown[0]!r} is not a metric. Choose from {', '.join(METRICS)}.")
    needed = {*metrics, *(_CONLL if "conll" in metrics else ())}
    scores = {name: metric(table) for name, metric in _METRICS.items() if name in needed}
    if "conll" in metrics:
        scores["conll"] = Score.mean([scores[name] for name in _CONLL])
    return {name: scores[name] for name in metrics}


def overlaps(documents: Iterable[tuple[Chains, Chains]], *, singletons: bool = True) -> Overlaps:
    """The table for these pairs of a key and a response. A mention that is in two chains counts in the first."""
    sizes: tuple[list[int], list[int]] = [], []
    homes: tuple[list[int], list[int]] = [], []
    cells: list[int] = []
    for number, pair in enumerate(documents):
        key, response = (_number_chains(chains, known, singletons) for chains, known in zip(pair, sizes, strict=True))
        for known, home in zip(sizes, homes, strict=True):
            home += [number] * (len(known) - len(home))
        shared = Counter((chain, response[mention]) for mention, chain in key.items() if mention in response)
        for (row, column), count in shared.items():
            cells += row, column, count
    table = np.array(cells, dtype=np.intp).reshape(-1, 3)
    sides = (Partition(np.array(sizes[n], float), np.array(homes[n], np.intp), table[:, n]) for n in (0, 1))
    return Overlaps(next(sides), next(sides), table[:, 2].astype(float))


def _number_chains(chains: Chains, sizes: list[int], singletons: bool) -> dict[Hashable, int]:
    """Each mention's chain, as a position in `sizes`, to which the chains' sizes are added."""
    numbers: dict[Hashable, int] = {}
    for chain in chains:
        fresh = {mention: len(sizes) for mention in chain if mention not in numbers}
        if len(fresh) > (0 if singletons else 1):
            numbers.update(fresh)
            sizes.append(len(fresh))
    return numbers
