"""Fits how much the ranker and the encoder count for each kind of mention, on documents that neither has seen."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from samewho.chains.codes import Floats
from samewho.chains.linking import KINDS, Opinions, opinions
from samewho.chains.network import Network, probabilities
from samewho.training.examples import Aligned, answers

# The ranker and the encoder count about alike, until documents show otherwise.
EVEN_POOLING = np.tile(np.array([0.6, 0.5, 0.2, 0], np.float32), (KINDS, 1))
# How hard the weights are drawn to `EVEN_POOLING`, in mentions' worth of evidence. It decides for a rare kind.
PRIOR = 5.0
_NEVER = np.float32(-1e4)


def fit_pooling(corpus: Sequence[Aligned], ranker: Network) -> Floats:
    """The weights under which the right antecedents are likeliest."""
    parts, count = [], 0
    for aligned in corpus:
        found = Opinions(*map(np.concatenate, zip(*opinions(aligned.mentions, ranker), strict=True)))
        right, known, _ = answers(aligned, found.i, found.j)
        parts.append((found.i[known] + count, found.j[known], found.kinds[known], found.values[known], right[known]))
        count += len(aligned.mentions)
    if not parts:
        return EVEN_POOLING
    *columns, right = map(np.concatenate, zip(*parts, strict=True))
    pairs, none = Opinions(*columns), np.zeros(count, np.float32)
    linked = np.bincount(pairs.i, right, count) > 0

    def loss(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weights = flat.reshape(EVEN_POOLING.shape)
        scores = pairs.pooled(weights.astype(np.float32))
        chances, alone = probabilities(pairs.i, scores, none)
        wanted = probabilities(pairs.i, np.where(right, scores, _NEVER), np.where(linked, _NEVER, none))[0]
        likelihood = np.where(linked, np.bincount(pairs.i, chances * right, count), alone)
        gradient = PRIOR * (weights - EVEN_POOLING)
        np.add.at(gradient, pairs.kinds, (chances - wanted)[:, None] * pairs.values)
        return -np.log(likelihood + 1e-30).sum() + PRIOR / 2 * ((weights - EVEN_POOLING) ** 2).sum(), gradient.ravel()

    best = minimize(loss, EVEN_POOLING.ravel().astype(np.float64), jac=True, method="L-BFGS-B")
    return best.x.reshape(EVEN_POOLING.shape).astype(np.float32)
