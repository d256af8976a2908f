"""How a store grows: the accuracy of a corpus built in batches, and the time to add a few articles to a large one.

growth.py DATA batches [SET...]
growth.py DATA adding [--store REUTERS.db]
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gold

import samewho
from recipes.datasets import gold_rows
from samewho.core import Settings
from samewho.export.records import mention_record
from samewho.pipeline.clustering import update_entities
from samewho.pipeline.stage import Stage
from samewho.pipeline.workers import Workers
from samewho.query.documents import by_id
from samewho.store import Store

SETS = ("meantime-en", "meantime-es", "ecbplus", "john-smith")
BATCHES = 10
ADDED = 20


def score(store: Store, documents: list[dict]) -> float:
    found = [list(map(mention_record, by_id(store, f"d{n}").mentions)) for n in range(len(documents))]
    return 100 * (gold.first_mentions if "gold" in documents[0] else gold.entities)(documents, found).f1


def batches(data: Path, names: list[str]) -> None:
    """A document's analysis does not depend on the others, so the batches reuse that of the whole build."""
    print(f"B3 F1{'':10}at once  in {BATCHES} batches")
    for name in names:
        documents = gold_rows(data, name)
        random.Random(0).shuffle(documents)
        records = [{"id": f"d{n}", "lang": d["lang"], "text": d["text"]} for n, d in enumerate(documents)]
        whole, grown = samewho.resolve(records, jobs=1)._store, Store(None, create=True)
        for start in range(BATCHES):
            grown.versions.put([(whole.versions.analysis(record["id"]), b"") for record in records[start::BATCHES]])
            update_entities(Stage(grown, Settings(), Workers(1)))
        at_once, in_batches = (score(store, documents) for store in (whole, grown))
        print(f"{name:15}{at_once:7.1f}  {in_batches:13.1f}", flush=True)


def timed(title: str, *arguments: object) -> None:
    wall, before = time.perf_counter(), os.times()
    subprocess.run([sys.executable, "-m", "samewho", *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    print(f"{title:32}{time.perf_counter() - wall:7.2f} s{cpu:7.2f} s of CPU", flush=True)


def adding(data: Path, built: Path | None) -> None:
    """Takes some articles out of a copy of the store, and adds them again. Each time covers the whole command."""
    reuters = data / "bulk/reuters21578.jsonl.gz"
    with tempfile.TemporaryDirectory() as folder:
        store, few = Path(folder, "reuters.db"), Path(folder, "few.jsonl")
        if built:
            shutil.copy(built, store)
        else:
            timed("build", "resolve", reuters, "-o", store, "--jobs", 1)
        with samewho.open(store) as corpus:
            size, largest = len(corpus.documents), corpus.entities[0].id
            chosen = [corpus.documents[n] for n in random.Random(0).sample(range(size), ADDED)]
        few.write_text("\n".join(json.dumps({"id": d.id, "lang": d.lang, "text": d.text}) for d in chosen))
        timed(f"remove {ADDED}", "remove", store, *(d.id for d in chosen))
        timed(f"add {ADDED} to {size - ADDED:,}", "resolve", few, "-o", store, "--jobs", 1)
        timed("entities", "entities", store)
        timed("show the largest", "show", store, largest)
        timed("rename the largest", "rename", store, largest, "Another name")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", nargs="?", choices=("batches", "adding"), help="by default, both")
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--store", type=Path, help="a store of the Reuters articles, which saves building one")
    args = parser.parse_args()
    if args.part != "adding":
        batches(args.data, args.sets)
    if args.part != "batches":
        adding(args.data, args.store)
