"""Times `Parser.parse` against stock spaCy and counts where they differ; then start-up, memory and hard inputs.

python benchmarks/parsing.py DATA [--documents N] [--only agreement|startup|stream|extremes]

Times are CPU times. Set OPENBLAS_NUM_THREADS=1.
"""

import argparse
import gzip
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import islice
from pathlib import Path

from samewho.language.parser import Parser

CORPORA = {"bbc2225": "en", "reuters21578": "en", "es_fakenews_corpus": "es", "es_cess_esp": "es"}
BY_TOKEN = ("words", "starts", "ends", "pos", "tags", "deps", "heads", "sentences", "paragraphs")
STARTUP = """
import resource, sys, time
from samewho.language.parser import Parser
Parser(sys.argv[1], stock=sys.argv[2] == "stock").parse(["Ana met Iker in Lima."])
print(f"{time.process_time():.2f} s, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
"""


def texts(data, corpus):
    with gzip.open(data / "bulk" / f"{corpus}.jsonl.gz") as lines:
        for line in lines:
            yield json.loads(line)["text"]


def timed(parser, text):
    start = time.process_time()
    (parse,) = parser.parse([text])
    return parse, time.process_time() - start


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def startup(data, count):
    with tempfile.TemporaryDirectory() as empty:
        runs = [(lang, way, {}) for lang in ("en", "es") for way in ("ours", "stock")]
        for lang, way, settings in [*runs, ("en", "compiling", {"NUMBA_CACHE_DIR": empty})]:
            print(f"start-up, {lang}, {way}: ", end="", flush=True)
            subprocess.run([sys.executable, "-c", STARTUP, lang, way], env=os.environ | settings, check=True)


def stream(data, count):
    """Every word is new, which is the worst that can happen to the caches."""
    parser, rng = Parser("en"), random.Random(0)
    for lap in range(1, 5):
        for _ in range(300):
            parser.parse([" ".join("".join(rng.choices("abcdefghijklmnop", k=8)) for _ in range(400))])
        print(f"after {lap * 120_000:,} new words: peak {peak_megabytes()} MB")


def extremes(data, count):
    parser, rng = Parser("en"), random.Random(0)
    words = " ".join(islice(texts(data, "bbc2225"), 700)).split()
    before = peak_megabytes()
    parse, seconds = timed(parser, " ".join(words[:200_000]))
    print(f"200,000 words in a line: {seconds:.1f} s; peak from {before} to {peak_megabytes()} MB, result included")
    del parse
    makers = {
        "no spaces": lambda size: "".join(rng.choices("abcdefgh", k=size)),
        "punctuation": lambda size: "".join(rng.choices(".,;:!?()\"'-", k=size)),
        "punctuation in runs of 99": lambda size: " ".join(
            "".join(rng.choices(",;:!?()", k=99)) for _ in range(size // 100)
        ),
        "a word a line": lambda size: "Yes\n\n" * (size // 5),
    }
    for name, make in makers.items():
        results = [timed(parser, make(size)) for size in (25_000, 100_000)]
        print(f"{name}, 25 and 100 kB: " + ", ".join(f"{seconds:.2f} s ({len(p):,} tokens)" for p, seconds in results))


def agreement(data, count):
    for corpus, lang in CORPORA.items():
        ours, stock = Parser(lang), Parser(lang, stock=True)
        totals, differences, furthest = Counter(), Counter(), 0.0
        every = list(texts(data, corpus))
        sample = random.Random(0).sample(every, min(count, len(every)))
        # A few at a time, so that both meet the same load and neither keeps evicting the other from the CPU's cache.
        for first in range(0, len(sample), 20):
            results = [[timed(parser, text) for text in sample[first : first + 20]] for parser in (ours, stock)]
            for (found, seconds), (expected, stock_seconds) in zip(*results, strict=True):
                totals.update(tokens=len(expected), ours=seconds, stock=stock_seconds)
                for name in BY_TOKEN:
                    pairs = zip(getattr(found, name), getattr(expected, name), strict=True)
                    differences[name] += sum(a != b for a, b in pairs)
                differences["entities"] += len(set(found.entities) ^ set(expected.entities))
                if len(expected):
                    furthest = max(furthest, abs(found.vectors - expected.vectors).max())
        print(
            f"{corpus}: {len(sample)} documents, {totals['tokens']:,} tokens; "
            f"{1e6 * totals['ours'] / totals['tokens']:.0f} µs a token against "
            f"{1e6 * totals['stock'] / totals['tokens']:.0f}; differences: {dict(+differences) or 'none'}; "
            f"vectors within {furthest:.0e}"
        )


def main():
    parts = {part.__name__: part for part in (startup, stream, extremes, agreement)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--documents", type=int, default=200, help="from each corpus")
    parser.add_argument("--only", choices=parts)
    args = parser.parse_args()
    for name in [args.only] if args.only else parts:
        parts[name](args.data, args.documents)


if __name__ == "__main__":
    main()
