"""From the rule that fired and its evidence to a probability: a logistic model with a weight for each feature."""

import json
import math
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from samewho.names.result import Match, Relation

THRESHOLD = 0.5
# Later stages join equal names with little more evidence, so a doubtful spelling is only "compatible".
_SURE = 0.9


class NameEvidence(NamedTuple):
    """What a rule found. A rule that decides alone has no features."""

    rule: str | None
    relation: Relation
    features: dict[str, float] | None = None
    settled: bool = True  # False where the rules could only say that the words do not line up

    def reversed(self) -> "NameEvidence":
        if self.relation not in ("short", "long"):
            return self
        return NameEvidence(self.rule, "long" if self.relation == "short" else "short", self.features)


APART = NameEvidence(None, "different")
CONFLICT = NameEvidence(None, "conflict")
UNLIKE = NameEvidence(None, "different", settled=False)
OVERLAP = NameEvidence(None, "conflict", settled=False)
EQUAL = NameEvidence("equal", "equal")

_DECIDED = {
    "different": Match(False, 0.0, None),
    "conflict": Match(False, 0.0, None, "conflict"),
    "short": Match(False, 0.0, None, "short"),
    "long": Match(False, 0.0, None, "long"),
    "equal": Match(True, 1.0, "equal", "equal"),
}


@cache
def weights() -> dict[str, float]:
    text = (files("samewho.lexicon") / "data" / "name_weights.json").read_text(encoding="utf-8")
    return dict(json.loads(text)["weights"])


@cache
def _verdict(thousandths: int, rule: str | None, relation: Relation) -> Match:
    score = thousandths / 1000
    if score >= THRESHOLD:
        return Match(True, score, rule, "compatible" if relation == "equal" and score < _SURE else relation)
    return Match(False, score, None, relation if relation in ("short", "long") else "different")


def judge(evidence: NameEvidence) -> Match:
    rule, relation, features, _ = evidence
    if features is None:
        return _DECIDED[relation]
    weight, log_odds = weights(), 0.0
    for feature, value in features.items():
        if value:
            log_odds += weight.get(feature, 0.0) * value
    return _verdict(int(500.5 + 500 * math.tanh(log_odds / 2)), rule, relation)
