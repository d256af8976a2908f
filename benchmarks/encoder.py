"""The encoders: names in lower case and in capitals, and what a document's length costs.

python benchmarks/encoder.py DATA [case] [length]
"""

import argparse
import resource
import time
from dataclasses import asdict
from pathlib import Path

import gold

import samewho
from recipes.datasets import gold_rows, read_rows
from samewho.language.parser import parser

NAME_SETS = ("worldwide", "wikigold", "uner-ewt", "ancora-ner")


def recased(text, change):
    """Letter by letter, so that the labels' offsets hold."""
    return "".join(new if len(new := change(letter)) == 1 else letter for letter in text)


def case(data):
    for name in NAME_SETS:
        rows, scores = gold_rows(data, name), []
        for change in (str, str.lower, str.upper):
            texts = [{"id": str(n), "lang": r["lang"], "text": recased(r["text"], change)} for n, r in enumerate(rows)]
            with samewho.resolve(texts) as corpus:
                found = [list(map(asdict, corpus.document(text["id"]).mentions)) for text in texts]
            scores.append(100 * gold.names(rows, found).f1)
        print("{}: as written {:.1f}, lower case {:.1f}, capitals {:.1f}".format(name, *scores), flush=True)


def length(data):
    words = "\n\n".join(row["text"] for row in read_rows(data / "bulk/bbc2225.jsonl.gz")).split(" ")
    parser("en").parse(" ".join(words[-1000:]))
    for count in (2000, 20_000, 200_000):
        before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
        tokens = len(parser("en").parse(" ".join(words[:count])))
        seconds, grown = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
        print(f"{count:,} words: {1e6 * seconds / tokens:.0f} µs a token; the peak rose by {grown / 1024:.0f} MB")


if __name__ == "__main__":
    studies = {study.__name__: study for study in (length, case)}
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("studies", nargs="*", default=list(studies))
    chosen = arguments.parse_args()
    for name in chosen.studies:
        studies[name](chosen.data)
