"""Screening a store against OFAC's list, and what the index of passages costs a run.

    python benchmarks/questions.py DATA STORE [--hits N]

The index's share is measured inside one run on the first Reuters articles, in one process.
"""

import argparse
import time
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import samewho
from recipes.datasets import read_rows
from samewho.store.passages import PassageIndex

ARTICLES = 500


def screening(data, store, shown):
    with samewho.open(store) as corpus:
        wall, cpu = time.perf_counter(), time.process_time()
        parties = corpus.screen(data / "lists/SDN.CSV.gz", data / "lists/ALT.CSV.gz")
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        print(f"{len(parties):,} parties against {len(corpus.documents):,} documents: {wall:.1f} s, {cpu:.1f} of CPU.")
    hits = sorted(((hit, party) for party in parties for hit in party.hits), key=lambda each: -each[0].score)
    print(f"{len(hits)} hits, of which {sum(hit.strong for hit, _ in hits)} are strong.")
    for hit, party in hits[:shown]:
        passage = " ".join(hit.passages[0].text.split()) if hit.passages else ""
        print(f"{hit.score:.2f}\t{hit.listed_name}\t{party.description[:60]}\t{hit.found_name}\t{passage[:200]}")


def indexing(data):
    spent = []

    def timed(method):
        def call(*arguments):
            started = time.process_time()
            method(*arguments)
            spent.append(time.process_time() - started)

        return call

    articles = list(islice(read_rows(data / "bulk/reuters21578.jsonl.gz"), ARTICLES))
    with patch.multiple(PassageIndex, add=timed(PassageIndex.add), sight=timed(PassageIndex.sight)):
        started = time.process_time()
        samewho.resolve(articles, jobs=1).close()
        print(f"The index took {sum(spent) / (time.process_time() - started):.1%} of a run on {ARTICLES} articles.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("store", type=Path)
    parser.add_argument("--hits", type=int, default=50)
    options = parser.parse_args()
    screening(options.data, options.store, options.hits)
    indexing(options.data)
