"""Logistic regression on named features, with soft labels and weights."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from samewho.entities.calibration import Features

# The least and the most that a weight may be.
Limits = tuple[float | None, float | None]


class Observations(NamedTuple):
    names: tuple[str, ...]
    values: NDArray[np.float64]
    labels: NDArray[np.float64]
    weights: NDArray[np.float64]

    @classmethod
    def of(cls, features: Features, labels: NDArray[np.float64], weights: NDArray[np.float64]) -> "Observations":
        """Keeps the cases that have some weight. Every feature has, or broadcasts to, the labels' shape."""
        kept = weights > 0
        columns = [np.broadcast_to(value, labels.shape)[kept] for value in features.values()]
        return cls(tuple(features), np.array(columns, np.float64).T, labels[kept], weights[kept])


def pooled(parts: Sequence[Observations], total: float) -> list[Observations]:
    """The parts, scaled so that together they weigh `total`."""
    scale = total / max(sum(float(part.weights.sum()) for part in parts), 1e-9)
    return [part._replace(weights=part.weights * scale) for part in parts if len(part.labels)]


def fit_logistic(
    parts: Sequence[Observations], names: Sequence[str], limits: Mapping[str, Limits], shrinkage: float = 1e-4
) -> dict[str, float]:
    """A weight for each of the features that `names` lists."""
    columns = [parts[0].names.index(name) for name in names]
    values = np.concatenate([part.values[:, columns] for part in parts])
    labels = np.concatenate([part.labels for part in parts])
    weights = np.concatenate([part.weights for part in parts])
    weights = weights / weights.sum()

    def loss(w: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = values @ w
        value = weights @ (np.logaddexp(0, odds) - labels * odds) + shrinkage * w @ w / 2
        return float(value), values.T @ (weights * (expit(odds) - labels)) + shrinkage * w

    bounds = [limits.get(name, (None, None)) for name in names]
    found = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, method="L-BFGS-B", options={"ftol": 1e-10}).x
    return {name: round(float(weight), 3) for name, weight in zip(names, found, strict=True)}
