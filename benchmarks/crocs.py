"""Repeats the studies of the CROCS paper on John Smith and WePS, and prints each as a table beside the paper's figures.

python benchmarks/crocs.py DATA --kb KB [--cache FOLDER] [--seeds 20] [--studies scope theta ...]

B³ is the extended form of the WePS campaigns, averaged over names; with one person a document it is plain B³. For
CEAF-φ3 a page about several people counts for the first. Time is CPU time, without the parsing.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from recipes.datasets import AnalysisCache, gold_rows
from samewho.core import Settings
from samewho.core.crocs import CrocsSettings
from samewho.knowledge import THETA
from samewho.papers.crocs import cluster_as_published
from samewho.pipeline.in_memory import members_of
from samewho.scoring.metrics import score_chains
from samewho.training.tuning import folds_of, line_search

SETS = {"john-smith": "John Smith", "weps1": "WePS-1", "weps2": "WePS-2"}

# As in the paper's studies, where a variant sets no θ of its own.
THETAS = {"john-smith": 1, "weps1": THETA, "weps2": THETA}


class Name:
    """The documents of one name, each with the people that it is about."""

    def __init__(self, analyses, gold):
        self.analyses, self.gold = analyses, gold
        self.members, self.statistics = members_of(analyses)

    def part(self, places):
        return Name([self.analyses[n] for n in places], [self.gold[n] for n in places])


def load(data, name, cache, most):
    by_name = defaultdict(list)
    for row in gold_rows(data, name):
        by_name[row["query"]].append(row)
    names = []
    for query, rows in list(by_name.items())[:most]:
        # The files are in the order of their labels.
        rows = [rows[n] for n in np.random.default_rng(0).permutation(len(rows))]
        names.append(Name(cache.around_query(f"{name}.{query}", rows), [row["gold"] for row in rows]))
    return names


def scores(clusters, gold):
    """B³ precision, recall and F1, and CEAF-φ3, in percent."""
    together = np.zeros((len(gold), len(gold)), bool)
    for cluster in clusters:
        together[np.ix_(cluster, cluster)] = True
    people = sorted({person for labels in gold for person in labels})
    about = np.array([[person in labels for person in people] for labels in gold], int)
    shared = about @ about.T
    right = together & (shared > 0)
    precision = np.mean(right.sum(axis=1) / together.sum(axis=1))
    recall = np.mean((right / np.maximum(shared, 1)).sum(axis=1) / (shared > 0).sum(axis=1))
    key = [[n for n, labels in enumerate(gold) if labels[0] == person] for person in people]
    ceaf = score_chains([key], [clusters], metrics=["ceafm"])["ceafm"].f1
    return 100 * np.array([precision, recall, 2 * precision * recall / (precision + recall), ceaf])


def linking_alone(members, theta):
    clusters = defaultdict(list)
    for n, member in enumerate(members):
        link = member.summary.link
        clusters[link.id if link and link.confidence >= theta else n].append(n)
    return list(clusters.values())


def measure(names, seeds, settings, theta):
    """A row for each seed: the scores, as a mean over the names, and the seconds. No settings means linking alone."""
    rows = []
    for seed in range(seeds):
        started = time.process_time()
        found = [
            cluster_as_published(name.members, name.statistics, replace(settings, seed=seed), theta)
            if settings
            else linking_alone(name.members, theta)
            for name in names
        ]
        seconds = time.process_time() - started
        rows.append([*np.mean([scores(c, name.gold) for c, name in zip(found, names, strict=True)], axis=0), seconds])
    return np.array(rows)


def variant(label, john_smith="", weps2="", theta=None, **choices):
    return label, CrocsSettings(**choices), theta, john_smith, weps2


STUDIES = {
    "scope": [
        variant("Sentences only", scope="sentences"),
        variant("Basic", theta=THETA, scope="basic"),
        variant("Extended", "", "83.9", THETA),
        ("Linking to the KB alone", None, THETA, "", ""),
    ],
    "theta": [
        variant(f"θ = {theta}", "76.5" if theta == 1 else "", paper, theta)
        for theta, paper in {0: 76.9, 0.25: 77.3, 0.5: 82.4, 0.65: 83.9, 0.75: 75.7, 0.9: 68.9, 1: 63.5}.items()
    ],
    "k": [
        variant(f"k = {k}", *paper, k=k)
        for k, paper in {2: (76.5, 83.9), 3: (73.2, 82.6), 4: (65.3, 78.4), 5: (60.7, 73.2)}.items()
    ],
    "methods": [
        variant("Spectral", "79.9 / 73.5 / 8.1", "86.9 / 77.9 / 331", sampled=False),
        variant("k-means", "77.0 / 71.9 / 8.0", "84.9 / 76.5 / 297", method="kmeans", sampled=False),
        variant("METIS", "77.7 / 70.6 / 7.8", "84.6 / 77.7 / 325", method="metis", sampled=False),
        variant("Sampled spectral", "76.5 / 70.3 / 6.5", "83.9 / 74.7 / 86"),
        variant("Sampled k-means", "64.5 / 59.6 / 5.1", "70.6 / 66.9 / 72", method="kmeans"),
        variant("Sampled METIS", "74.5 / 68.4 / 6.9", "83.7 / 74.5 / 84", method="metis"),
    ],
    "threshold": [variant(f"threshold = {t}", threshold=t) for t in (0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1)],
}


def held_out(names, seeds):
    """The paper's protocol: θ from a third of the documents, the scores on the rest, and the mean of the three ways."""
    thetas, rows, names = [], [], [name for name in names if len(name.gold) >= 3]
    for fold in range(3):
        parts = [set(folds_of(len(name.gold))[fold]) for name in names]
        train = [name.part(sorted(part)) for name, part in zip(names, parts, strict=True)]
        test = [name.part(sorted(set(range(len(name.gold))) - part)) for name, part in zip(names, parts, strict=True)]
        thetas.append(line_search(lambda theta, train=train: measure(train, 1, CrocsSettings(), theta)[0, 2]))
        rows.append(measure(test, seeds, CrocsSettings(), thetas[-1]))
    return thetas, np.mean(rows, axis=0)


def describe(rows):
    precision, recall, f1, ceaf, _ = rows.mean(axis=0)
    spread = f"{len(rows)} seeds, from {rows[:, 2].min():.1f} to {rows[:, 2].max():.1f}"
    return f"B³ P {precision:.1f}, R {recall:.1f}, F1 {f1:.1f} ({spread}); CEAF-φ3 {ceaf:.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--kb", action="append", default=[], help="an index from `samewho kb build`")
    parser.add_argument("--cache", type=Path, help="keeps the analysed documents; use one folder for each --kb")
    parser.add_argument("--seeds", type=int, default=20, help="for John Smith")
    parser.add_argument("--weps-seeds", type=int, default=1, help="for WePS, where each figure is a mean over names")
    parser.add_argument("--names", type=int, help="only the first so many names of each WePS set")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--studies", nargs="+", choices=["held-out", *STUDIES], default=["held-out", *STUDIES])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        # Every match in the knowledge base is kept, so that any θ can be applied afterwards.
        analyses = AnalysisCache(args.cache or Path(scratch), Settings(kb=tuple(args.kb), theta=0.0, jobs=1))
        sets = {name: load(args.data, name, analyses, args.names) for name in args.sets}
    seeds = {name: args.seeds if name == "john-smith" else args.weps_seeds for name in sets}
    run = cache(lambda name, settings, theta: measure(sets[name], seeds[name], settings, theta))

    def measured(name, settings, theta):
        return run(name, settings, THETAS[name] if theta is None else theta)

    for name in sets:
        print(f"{SETS[name]}, θ = {THETAS[name]}: {describe(measured(name, CrocsSettings(), None))}", flush=True)
        if "held-out" in args.studies:
            thetas, rows = held_out(sets[name], seeds[name])
            print(f"{SETS[name]}, held out, θ = {thetas}: {describe(rows)}", flush=True)
    for study in filter(STUDIES.__contains__, args.studies):
        header = [study, *map(SETS.get, sets), "Paper: John Smith", "Paper: WePS-2"]
        print("\nB³ F1 / CEAF-φ3 / seconds\n\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
        for label, settings, theta, *paper in STUDIES[study]:
            cells = ["{:.1f} / {:.1f} / {:.1f}".format(*measured(n, settings, theta).mean(axis=0)[2:]) for n in sets]
            print("| " + " | ".join(map(str, [label, *cells, *paper])) + " |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
