"""From the evidence for each candidate to its probability: a softmax in which "none of them" always scores 0."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from samewho.knowledge.record import Record

LinkEvidence = dict[str, float]
Weights = Mapping[str, float]


@dataclass(slots=True, eq=False)
class LinkCandidate:
    record: Record
    evidence: LinkEvidence
    confidence: float = 0.0

    def reasons(self, weights: Weights) -> dict[str, float]:
        """What each piece of evidence adds to the candidate's log-odds, the weightiest first."""
        parts = {name: round(weights.get(name, 0.0) * value, 2) for name, value in self.evidence.items()}
        return {name: part for name, part in sorted(parts.items(), key=lambda item: -abs(item[1])) if part}


@cache
def fitted_weights() -> dict[str, dict[str, float]]:
    """The weights of each model: "name" and "places" for the gazetteer's two passes, and "records" for the others."""
    data = json.loads((files("samewho.knowledge") / "weights.json").read_text(encoding="utf-8"))
    return dict(data["weights"])


def rank(candidates: list[LinkCandidate], weights: Weights) -> None:
    """Sets each confidence, and puts the best first."""
    if not candidates:
        return
    get = weights.get
    scores = [sum([get(name, 0.0) * value for name, value in each.evidence.items() if value]) for each in candidates]
    top = max(0.0, *scores)
    odds = [math.exp(score - top) for score in scores]
    total = math.exp(-top) + sum(odds)
    for candidate, share in zip(candidates, odds, strict=True):
        candidate.confidence = share / total
    candidates.sort(key=lambda each: -each.confidence)
