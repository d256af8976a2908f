"""Logistic models that turn evidence into probabilities. `python -m recipes.clustering` fits their weights."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray

Features = dict[str, NDArray[Any] | float]
Weights = Mapping[str, Mapping[str, float]]


@cache
def shipped_weights() -> Weights:
    weights: Weights = json.loads((files("samewho.entities") / "weights.json").read_text(encoding="utf-8"))
    return weights


def log_odds(features: Features, weights: Mapping[str, float]) -> NDArray[np.float64]:
    """The models share features, and each reads those that it has a weight for."""
    constant, total = 0.0, None
    for name, value in features.items():
        if name not in weights:
            continue
        if isinstance(value, np.ndarray):
            part = value * np.float32(weights[name])
            total = part if total is None else total + part
        else:
            constant += value * weights[name]
    return np.asarray(constant if total is None else total + constant, np.float64)


def probability(odds: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(0.5 + 0.5 * np.tanh(odds / 2))
