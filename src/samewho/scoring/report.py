"""The outcome of scoring, as a table and as JSON."""

from dataclasses import dataclass
from typing import Any

from samewho.scoring.metrics import Score
from samewho.scoring.protocol import Protocol, Task
from samewho.scoring.replicancia import NameCounts

_HEADER = f"{'':<11}{'Recall':>8}{'Precision':>11}{'F1':>8}"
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
class ScoreReport:
    protocol: Protocol
    scores: dict[str, Score]
    names: NameCounts | None
    documents: int
    key_mentions: int
    response_mentions: int
    warnings: tuple[str, ...]

    def as_json(self) -> dict[str, Any]:
        metrics = {name: score._asdict() for name, score in self.scores.items()}
        if self.names is not None:
            metrics["names"] = _score(self.names)._asdict() | _counts(self.names)
        return {
            "match": self.protocol.match.value,
            "singletons": self.protocol.singletons,
            "zeros": self.protocol.zeros.value,
            "documents": self.documents,
            "key_mentions": self.key_mentions,
            "response_mentions": self.response_mentions,
            "metrics": metrics,
            "warnings": list(self.warnings),
        }

    def as_table(self) -> str:
        lines = [
            f"Documents: {self.documents:,}. Mentions: {self.key_mentions:,} in the key, "
            f"{self.response_mentions:,} in the response.",
            f"Match: {self.protocol.match}. Singletons: {'kept' if self.protocol.singletons else 'left out'}.",
            "",
            _HEADER,
        ]
        lines += (_row(_TITLES[name], score) for name, score in self.scores.items())
        if self.names is not None:
            counts = ", ".join(f"{name.upper()} {count}" for name, count in _counts(self.names).items())
            lines.append(f"{_row('Names', _score(self.names))}   {counts}")
        return "\n".join(lines)


def task_table(task: Task, score: Score) -> str:
    return f"{_HEADER}\n{_row('Names' if task is Task.NAMES else 'B-cubed', score)}"


def _row(title: str, score: Score) -> str:
    return f"{title:<11}{100 * score.recall:>8.2f}{100 * score.precision:>11.2f}{100 * score.f1:>8.2f}"


def _score(names: NameCounts) -> Score:
    return Score(names.precision, names.recall, names.f1)


def _counts(names: NameCounts) -> dict[str, int]:
    return {
        "pos": names.possible,
        "act": names.actual,
        "cor": names.correct,
        "mis": names.missing,
        "spu": names.spurious,
    }
