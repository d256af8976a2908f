"""`link` on records cut from the entity sets, beside exact strings and RapidFuzz; and its time on 100,000 records.

python benchmarks/link.py DATA [accuracy] [time]

Each set is linked with weights that were fitted without it. RapidFuzz gets the best of its scorers and thresholds for
all the sets together.
"""

import argparse
import random
import time
from itertools import product
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz, process, utils
from scipy.sparse.csgraph import connected_components

import samewho
from recipes.clustering.problems import ENTITY_SETS
from recipes.datasets import read_rows
from recipes.records import SETS, cut, fit, observe
from samewho.core import Settings
from samewho.entities.records.linking import link
from samewho.pipeline.records import prepared
from samewho.scoring.tasks import b_cubed_of_labels

SCORERS, THRESHOLDS = (fuzz.ratio, fuzz.token_sort_ratio, fuzz.token_set_ratio), (80, 85, 90, 95)


def fuzzy(scorer, threshold):
    def labels(records):
        names, places = np.unique([utils.default_process(record["name"]) for record in records], return_inverse=True)
        alike = process.cdist(names, names, scorer=scorer, score_cutoff=threshold, dtype=np.uint8)
        return connected_components(alike)[1][places].tolist()

    return labels


def accuracy(data):
    tables = {name: cut(data, name) for name in SETS}

    def error(name, method):
        gold = [(n, label) for n, table in enumerate(tables[name]) for label in table.labels]
        found = [(n, label) for n, table in enumerate(tables[name]) for label in method(table.records)]
        return 100 - 100 * b_cubed_of_labels(gold, found).f1

    def held_out(name):
        weights = fit({other: parts for other, parts in observed.items() if other[:8] != name[:8]})
        return lambda records: [group for group, *_ in link(prepared(records, Settings()), weights)]

    observed = {name: list(map(observe, own)) for name, own in tables.items()}
    rivals = [[error(name, fuzzy(*each)) for name in ENTITY_SETS] for each in product(SCORERS, THRESHOLDS)]
    rows = {
        "exact": [error(name, lambda records: [each["name"].casefold() for each in records]) for name in ENTITY_SETS],
        "RapidFuzz": min(rivals, key=sum),
        "link": [error(name, held_out(name)) for name in ENTITY_SETS],
    }
    print("100 - B³ F1", *ENTITY_SETS, "mean", sep="\t")
    for method, errors in rows.items():
        print(method, *(f"{each:.1f}" for each in (*errors, np.mean(errors))), sep="\t")


def duration(data):
    """The records are those of the knowledge base, and a third of them go by an alias."""
    chance, rows = random.Random(0), list(read_rows(data / "kb/entities.jsonl.gz"))
    records = [
        {
            "name": chance.choice([row["label"]] * 2 + list(row.get("aliases") or ())[:1]),
            "type": row.get("type"),
            "description": row.get("description"),
        }
        for row in chance.choices(rows, k=100_000)
    ]
    began = time.perf_counter()
    ids = samewho.link(records)
    print(f"{len(records):,} records, {len(set(ids)):,} entities, {time.perf_counter() - began:.0f} s on one core")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=["accuracy", "time"])
    options = parser.parse_args()
    for part in options.parts:
        {"accuracy": accuracy, "time": duration}[part](options.data)
