"""Fits the weights of `link` on records cut from the gold sets, and replaces them in `entities/weights.json`.

python -m recipes.records DATA
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import numpy as np

from recipes.clustering.logistic import Limits, Observations, fit_logistic, pooled
from recipes.clustering.problems import ENTITY_SETS
from recipes.datasets import Row, gold_rows
from samewho.core import Settings
from samewho.core.passages import sentence_spans
from samewho.entities.calibration import Weights, shipped_weights
from samewho.entities.records.evidence import Group, Record
from samewho.entities.records.linking import OTHER_NAME, SAME_NAME, Option, group
from samewho.pipeline.records import prepared

# The John Smiths are the only namesakes that these sets have in number.
SETS = dict.fromkeys(ENTITY_SETS, 1.0) | {"john-smith": 0.3}
# A longer mention is a phrase, which no extractor would give as a name.
_LONGEST_NAME = 6
_ARTICLE = re.compile(r"^(?:[Tt]he|el|la|los|las) |\s*['’]s$")
_LIMITS: dict[str, Limits] = {
    # Set, since every gold record has a sentence: one name is one entity where nothing tells its records apart.
    "undescribed": (1, 1),
    **dict.fromkeys(("shared words", "same field", "same link", "likeness", "size"), (0, None)),
    **dict.fromkeys(("rare full name", "coined word"), (0, None)),
    **dict.fromkeys(("other type", "one is a person", "rivals", "person's ambiguity", "thing's ambiguity"), (None, 0)),
}


class Table(NamedTuple):
    """Records whose labels can be compared."""

    records: list[Row]
    labels: list[str]


def cut(data: Path, name: str) -> list[Table]:
    """A record for each name of each entity in each document. Its description is the sentence where it first stands."""
    tables: dict[object, Table] = defaultdict(lambda: Table([], []))
    for row in gold_rows(data, name):
        text, seen = row["text"], set()
        sentences = list(sentence_spans(text))
        for mention in (each for each in row["mentions"] if each.get("proper", True)):
            words = _ARTICLE.sub("", " ".join(text[mention["start"] : mention["end"]].split()))
            label = mention.get("entity") or row["gold"][0]
            if words[:1].isupper() and len(words.split()) <= _LONGEST_NAME and (label, words) not in seen:
                seen.add((label, words))
                sentence = next(text[start:end] for start, end in sentences if end > mention["start"])
                type = "PER" if "gold" in row else mention.get("type")
                tables[row.get("topic")].records.append({"name": words, "type": type, "description": sentence})
                tables[row.get("topic")].labels.append(label)
    return list(tables.values())


def observe(table: Table) -> dict[str, Observations]:
    """By model, each record's options, where all before it have been placed rightly."""
    records = prepared(table.records, Settings())
    labels = dict(zip(records, table.labels, strict=True))
    met: dict[str, list[tuple[Option, bool, float]]] = defaultdict(list)

    def choose(record: Record, options: Sequence[Option]) -> Group | None:
        answers = [(option, labels[option.group.records[0]] == labels[record]) for option in options]
        for option, right in answers:
            # Each record counts once, however many groups it is weighed against.
            met[option.model] += [] if option.conflict else [(option, right, 1 / len(options))]
        return next((option.group for option, right in answers if right), None)

    group(records, choose)
    return {
        model: Observations(
            tuple(own[0][0].features),
            np.array([list(option.features.values()) for option, _, _ in own], np.float64),
            np.array([right for _, right, _ in own], np.float64),
            np.array([weight for _, _, weight in own]),
        )
        for model, own in met.items()
        if own
    }


def fit(observed: Mapping[str, Sequence[Mapping[str, Observations]]]) -> Weights:
    """From what was observed in each table of each set."""
    weights = {}
    for model in (SAME_NAME, OTHER_NAME):
        found = ((name, [each[model] for each in tables if model in each]) for name, tables in observed.items())
        parts = [part for name, own in found for part in pooled(own, SETS[name])]
        weights[model] = fit_logistic(parts, parts[0].names, _LIMITS, shrinkage=5e-4)
    return weights


if __name__ == "__main__":
    weights = fit({name: list(map(observe, cut(Path(sys.argv[1]), name))) for name in SETS})
    path = Path(str(files("samewho.entities") / "weights.json"))
    path.write_text(json.dumps({**shipped_weights(), **weights}, indent=2) + "\n", "utf-8", newline="\n")
