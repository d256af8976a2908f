"""Repeats the experiment of the Replicancia paper on AnCora's gold proper names.

python benchmarks/names_replicancia.py DATA [SPLIT]
"""

import argparse
from collections import defaultdict
from pathlib import Path

from recipes.names.pairs import ancora_documents
from samewho.papers.replicancia import classes
from samewho.scoring.replicancia import NameCounts, replicancia


def grouped(labels):
    groups = defaultdict(list)
    for number, label in enumerate(labels):
        groups[label].append(number)
    return groups.values()


def score(names):
    forms = [name.text for name in names]
    key = grouped(name.entity or number for number, name in enumerate(names))
    return replicancia(key, grouped(classes(forms)), dict(enumerate(forms)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("split", nargs="?", default="test")
    args = parser.parse_args()
    documents = list(ancora_documents(args.data, args.split))
    annotated = [[name for name in names if name.entity] for names in documents]
    for title, chosen in (("names that head an annotated mention", annotated), ("all names", documents)):
        total = sum(map(score, chosen), NameCounts())
        print(
            f"{title}: POS {total.possible}, ACT {total.actual}, COR {total.correct}, MIS {total.missing}, "
            f"SPU {total.spurious}; REC {total.recall:.1%}, PRE {total.precision:.1%}, F {total.f1:.1%}"
        )


if __name__ == "__main__":
    main()
