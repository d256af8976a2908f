"""Rebuilds the name matcher's statistics and weights: `python -m recipes.names DATA`."""

import json
import re
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import samewho.lexicon
from recipes.names import statistics
from recipes.names.pairs import (
    FILES,
    LabelledPair,
    ancora_pairs,
    labelled_pairs,
    lookalikes,
    nearest_strangers,
    stray_acronyms,
)
from samewho.lexicon.name_frequencies import shares
from samewho.names.comparison import read, weigh
from samewho.names.resemblance import Features, resemblance

Bounds = tuple[float, float]

FOLDER = Path(samewho.lexicon.__file__).parent / "data"
_CREDIT = "# Format 1. Derived from the 1990 US Census, Spain's INE (ine.es), Wikidata, ROR and counts of news text.\n"
# The L2 penalty: enough to keep the weight of a rare feature finite.
_PENALTY = 0.3
# A difference between two names may never count in their favour, whatever the scripted negatives suggest.
_DIFFERENCES = re.compile("slip|changed|cognate|order|spelling")
_SLIPS = re.compile("slip|changed|cognate|spelling")
# The small file must not drown among the large ones. Lookalikes grow with the square of the number of names, so
# this weight scales the knowledge base's 67,000 people to a corpus that names about 12,000.
_WEIGHT = {"opensanctions_name_bench": 3.0, "lookalikes": 0.03}


def write_statistics(data: Path) -> None:
    path = FOLDER / "name_frequencies.txt"
    text = _CREDIT + statistics.derive_people(data)
    text += statistics.derive_ordinary_words(data) + statistics.derive_places(data)
    # Words are counted in the singular, and it takes the list of places to leave "Paris" whole.
    path.write_text(text, encoding="utf-8", newline="\n")
    shares.cache_clear()
    path.write_text(text + statistics.derive_thing_words(data), encoding="utf-8", newline="\n")
    shares.cache_clear()


def _by_rule(pair: LabelledPair) -> Features | None:
    return weigh(read(pair.a), read(pair.b), pair.type).features


def _by_resemblance(pair: LabelledPair) -> Features | None:
    a, b = read(pair.a), read(pair.b)
    return None if weigh(a, b, pair.type).settled else resemblance(a, b, pair.type)


def _rule_bounds(feature: str) -> Bounds:
    return -np.inf, 0.0 if _DIFFERENCES.search(feature) else np.inf


def _resemblance_bounds(feature: str) -> Bounds:
    """Likeness may only count for a match, and difference against: the scripted negatives are the most alike."""
    if ":" not in feature or "extra" in feature:
        return -np.inf, np.inf
    return (-np.inf, 0.0) if "differ" in feature or "left" in feature else (0.0, np.inf)


def _is_misspelt(pair: LabelledPair) -> bool:
    """Whether it would take a slip to join the names. Short forms of other people's names prove nothing."""
    return any(value and _SLIPS.search(name) for name, value in (_by_rule(pair) or {}).items())


def fit_weights(data: Path) -> dict[str, float]:
    """Two logistic regressions on the tuning halves and AnCora's training split, each with negatives of its own."""
    sources = {file: [pair for pair in labelled_pairs(data, file) if not pair.held_out] for file in FILES}
    strangers = stray_acronyms([pair for pairs in sources.values() for pair in pairs])
    strangers += nearest_strangers(data, "PER") + nearest_strangers(data, "ORG")
    sources["ancora"] = list(ancora_pairs(data, "train"))
    misspelt = [pair for type in ("PER", "ORG", "LOC") for pair in lookalikes(data, type) if _is_misspelt(pair)]
    rules = _fit(sources | {"lookalikes": misspelt}, _by_rule, _rule_bounds)
    return rules | _fit(sources | {"strangers": strangers}, _by_resemblance, _resemblance_bounds)


def _fit(
    sources: dict[str, list[LabelledPair]],
    describe: Callable[[LabelledPair], Features | None],
    bounds_of: Callable[[str], Bounds],
) -> dict[str, float]:
    rows, labels, costs = [], [], []
    for source, pairs in sources.items():
        for pair in pairs:
            if features := describe(pair):
                rows.append(features)
                labels.append(pair.same)
                costs.append(_WEIGHT.get(source, 1.0))
    names = sorted({name for row in rows for name in row})
    x = np.array([[row.get(name, 0.0) for name in names] for row in rows], dtype=float)
    y, cost = np.array(labels, dtype=float), np.array(costs)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = x @ weights
        value = cost @ (np.logaddexp(0, log_odds) - y * log_odds) + _PENALTY * weights @ weights / 2
        return float(value), x.T @ (cost * (expit(log_odds) - y)) + _PENALTY * weights

    bounds = list(map(bounds_of, names))
    fitted = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-12).x
    return {name: round(float(weight), 2) for name, weight in zip(names, fitted, strict=True)}


def write_weights(data: Path) -> None:
    text = json.dumps({"format": 1, "weights": fit_weights(data)}, indent=1)
    (FOLDER / "name_weights.json").write_text(text + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    write_statistics(Path(sys.argv[1]))
    write_weights(Path(sys.argv[1]))
