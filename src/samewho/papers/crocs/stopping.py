"""When to stop splitting: the Bayesian information criterion, as docs/crocs.md derives it."""

import math
from collections.abc import Sequence

import numpy as np

from samewho.entities.bisection import Items, Matrix, Similarity


def bic(residuals: Matrix, parameters: int) -> float:
    """The log-likelihood of a Gaussian of the likeliest variance, less half of log n a parameter. Higher is better."""
    count, variance = len(residuals), max(float(np.mean(residuals**2)), 1e-12)
    return -count / 2 * (math.log(2 * math.pi * variance) + 1) - parameters / 2 * math.log(count)


def affinities(parts: Sequence[Items], similarity: Similarity) -> Matrix:
    """Each item's mean similarity to the items of the other parts."""
    items = np.concatenate(parts)
    labels = np.repeat(np.arange(len(parts)), list(map(len, parts)))
    across = labels[:, None] != labels
    return np.asarray((similarity(items, items) * across).sum(axis=1) / across.sum(axis=1))


def worth_splitting(parts: Sequence[Items], similarity: Similarity, chance: float) -> bool:
    """Apart, the parts are no more alike than chance. Together, they share a higher mean, which costs a parameter."""
    observed = affinities(parts, similarity)
    apart = bic(observed - min(observed.mean(), chance), parameters=1)
    together = bic(observed - observed.mean(), parameters=2)
    return apart > together
