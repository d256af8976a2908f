"""The outcome of scoring, as a table and as JSON."""

from dataclasses import dataclass
from typing import Any

from samewho.scoring.metrics import Score
from samewho.scoring.protocol import Protocol

_TITLES = {
    "mentions": "Mentions",
    "muc": "MUC",
    "bcub": "B-cubed",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
    "conll": "CoNLL",
}


@dataclass(frozen=True)
class Report:
    protocol: Protocol
    scores: dict[str, Score]
    documents: int
    key_mentions: int
    response_mentions: int
    warnings: tuple[str, ...]

    def as_json(self) -> dict[str, Any]:
        return {
            "match": self.protocol.match.value,
            "singletons": self.protocol.singletons,
            "zeros": self.protocol.zeros.value,
            "documents": self.documents,
            "key_mentions": self.key_mentions,
            "response_mentions": self.response_mentions,
            "metrics": {name: score._asdict() for name, score in self.scores.items()},
            "warnings": list(self.warnings),
        }

    def as_table(self) -> str:
        lines = [
            f"Documents: {self.documents:,}. Mentions: {self.key_mentions:,} in the key, "
            f"{self.response_mentions:,} in the response.",
            f"Match: {self.protocol.match}. Singletons: {'kept' if self.protocol.singletons else 'left out'}.",
            "",
            f"{'':<11}{'Recall':>8}{'Precision':>11}{'F1':>8}",
        ]
        for name, (precision, recall, f1) in self.scores.items():
            lines.append(f"{_TITLES[name]:<11}{100 * recall:>8.2f}{100 * precision:>11.2f}{100 * f1:>8.2f}")
        return "\n".join(lines)
