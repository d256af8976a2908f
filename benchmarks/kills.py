"""Kills a run at random moments, resumes it, and compares the result, ids included, with that of an unbroken run.

    python benchmarks/kills.py DATA [--kills N]

Each run is forked from a process that has loaded the models, so the kills fall in the work and not in the start.
"""

import argparse
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import samewho
from recipes.datasets import read_rows
from samewho.pipeline import ingest

ARTICLES = 20


def finished(records, store):
    """The result, and how many documents were still to be added."""
    with samewho.resolve(records, store, jobs=1) as corpus:
        assert corpus._store.value("PRAGMA integrity_check") == "ok"
        return ([d.mentions for d in corpus.documents], list(corpus.entities)), corpus.report.added


def killed(records, store, seconds):
    """Whether the run was still going after so long. With no time, it is left to end."""
    if not (child := os.fork()):
        samewho.resolve(records, store, jobs=1).close()
        os._exit(0)
    if seconds is not None:
        time.sleep(seconds)
        os.kill(child, signal.SIGKILL)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--kills", type=int, default=200)
    options = parser.parse_args()
    rows = islice(read_rows(options.data / "bulk/wikinews_en_2019_2020.jsonl.gz"), ARTICLES)
    records = [{"id": str(n), "text": row["text"][:500]} for n, row in enumerate(rows)]
    # So that these few articles take many commits.
    ingest.BATCH_CHARACTERS = 2000
    chance, when, wrong = random.Random(0), Counter(), 0
    with tempfile.TemporaryDirectory() as folder:
        whole, started = finished(records, Path(folder, "whole.db"))[0], time.perf_counter()
        killed(records, Path(folder, "timed.db"), None)
        seconds = time.perf_counter() - started
    while when.total() < options.kills:
        with tempfile.TemporaryDirectory() as folder:
            # Half of them come late, since clustering is a small part of the run.
            if killed(records, Path(folder, "s.db"), seconds * chance.uniform(chance.choice([0, 0.8]), 1)):
                result, added = finished(records, Path(folder, "s.db"))
                when["before the first commit" if added == ARTICLES else "in analysis" if added else "after it"] += 1
                wrong += result != whole
    print(f"{when.total() - wrong} of {when.total()} resumed to the unbroken result. The kills fell {dict(when)}")
    sys.exit(bool(wrong))


if __name__ == "__main__":
    main()
