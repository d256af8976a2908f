"""Indexes and matches a million distinct names, and checks the index against brute force on a sample.

python benchmarks/names_index.py DATA [--names N] [--sample N]

The names are all the labels and aliases of the knowledge base's people, organisations and places, and then people who
are drawn by the frequencies of given names and surnames, until there are enough.
"""

import argparse
import random
import resource
import time
from itertools import accumulate, chain, combinations
from pathlib import Path

from recipes.datasets import read_rows
from recipes.names.index import NameIndex
from samewho.lexicon.name_frequencies import shares
from samewho.names.calibration import judge
from samewho.names.comparison import Name, weigh


def entities(data):
    for entity in read_rows(data / "kb" / "entities.jsonl.gz"):
        if entity["type"]:
            names = [entity["label"], *entity.get("aliases", []), *entity.get("aliases_es", [])]
            yield [(name, entity["type"]) for name in names]


def drawn_people(rng):
    """Seven in ten have two words; the others have a middle initial, a middle name or a second surname."""

    def draws(table):
        words, weights = [word.title() for word in table], list(accumulate(table.values()))
        while True:
            yield from rng.choices(words, cum_weights=weights, k=10_000)

    genders, surnames = [draws(shares("female")), draws(shares("male"))], draws(shares("surname"))
    while True:
        given = rng.choice(genders)
        middle = [next(given)[0] + ".", next(given), next(surnames)][rng.randrange(3)] if rng.random() < 0.3 else None
        yield " ".join(filter(None, [next(given), middle, next(surnames)])), "PER"


def corpus(data, size, rng):
    names = dict.fromkeys(chain.from_iterable(entities(data)))
    real, people = len(names), drawn_people(rng)
    while len(names) < size:
        names[next(people)] = None
    print(f"{size:,} distinct names, {min(real, size):,} of them real")
    return rng.sample(list(names), size)


def timing(names):
    start = time.process_time()
    index = NameIndex(names)
    indexed = time.process_time()
    matches = sum(1 for _ in index.matched_pairs())
    end = time.process_time()
    print(f"CPU seconds: {indexed - start:.0f} to index, {end - indexed:.0f} to find {matches:,} matches")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB", flush=True)


def recall(names):
    """Brute force compares every two names of one type."""
    found = {(a, b) for a, b, _ in NameIndex(names).matched_pairs()}
    by_type = {}
    for number, (name, type) in enumerate(names):
        by_type.setdefault(type, []).append((number, Name(name)))
    truth = {
        (a, b)
        for type, group in by_type.items()
        for (a, first), (b, second) in combinations(group, 2)
        if judge(weigh(first, second, type)).match
    }
    print(f"the index found {len(truth & found):,} of the {len(truth):,} matches that brute force finds")
    for a, b in sorted(truth - found)[:40]:
        print("  missed:", names[a], names[b])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--names", type=int, default=1_000_000, help="0 leaves the timing out")
    parser.add_argument("--sample", type=int, default=4000, help="0 leaves the check of recall out")
    parser.add_argument("--seed", type=int, default=2)
    args = parser.parse_args()
    rng = random.Random(args.seed)
    if args.sample:
        # Random names seldom match, so the sample is of whole entities, each with all its names.
        every = [names for names in entities(args.data) if len(names) > 1]
        recall(list(dict.fromkeys(chain.from_iterable(rng.sample(every, len(every)))))[: args.sample])
    if args.names:
        timing(corpus(args.data, args.names, rng))


if __name__ == "__main__":
    main()
