"""Fits the weights that cluster summaries across documents, and gives their cross-validated figures.

python benchmarks/entities.py DATA [--write] [--validate]

--write replaces src/samewho/entities/weights.json. --validate scores each half of the gold sets with weights that were
fitted without it.
"""

import argparse
import json
import random
from collections import Counter
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits
from yardstick_sets import answering, gold_path, load_yardstick

from samewho.core import Document, Settings
from samewho.entities.clustering import cluster
from samewho.entities.in_memory import entities_among, statistics_of
from samewho.entities.summaries import members_of
from samewho.pipeline import namesakes
from samewho.pipeline.analysis import Analyser
from samewho.training import disguises
from samewho.training.entities import Problem, Source, fit_weights

ENTITY_SETS = ("meantime-en", "meantime-es", "ecbplus", "gum", "wned-wiki", "lgl")
# How much each counts for the pairs, and for the merges of `namesakes`. WePS-2 has lost its capitals and word order.
NAMESAKE_SETS = {"john-smith": (0.7, 0.5), "weps1": (1.5, 1.0), "weps2": (0.5, 1.0)}
# The two MEANTIME sets stay together, since one translates the other.
FOLDS = (("meantime", "gum", "weps1"), ("ecbplus", "wned-wiki", "lgl", "weps2", "john-smith"))
# Unlabelled news, and the share of it that is used.
NEWS = {"bbc2225": 3, "es_cess_esp": 1, "ntrex_en_es_parallel": 1}


def documents_of(records):
    return [Document(id=f"{n:05}", text=record["text"], lang=record["lang"]) for n, record in enumerate(records)]


class Analysed:
    """A set's members, and each document's mentions with the place of their member."""

    def __init__(self, records, analyses):
        self.records, self.members, self.mentions = records, [], []
        for analysis in analyses:
            summaries = enumerate(analysis.context.summaries, len(self.members))
            place = {chain: n for n, summary in summaries for chain in summary.chains}
            self.mentions.append([asdict(m) | {"member": place.get(m.chain)} for m in analysis.document.mentions])
            self.members += members_of(analysis.context)
        self.statistics = statistics_of(self.members)

    def problem(self, yardstick):
        votes, scopes = [Counter() for _ in self.members], [None] * len(self.members)
        for record, found in zip(self.records, self.mentions, strict=True):
            for gold in (mention for mention in record["mentions"] if mention.get("proper", True)):
                match = yardstick.closest(gold, found)
                if match and match["member"] is not None and yardstick.overlap(gold, match) > 0.3:
                    votes[match["member"]][gold.get("entity") or record["gold"][0]] += 1
                    scopes[match["member"]] = record.get("topic")
        labels = [frozenset(label for label, _ in counts.most_common(1)) for counts in votes]
        return Problem(self.members, labels, self.statistics, scopes)

    def score(self, yardstick, weights):
        groups = entities_among(self.members, self.statistics, weights=weights)
        entity = {n: f"e{number}" for number, group in enumerate(groups) for n in group}
        found = [[m | {"entity": entity.get(m["member"])} for m in mentions] for mentions in self.mentions]
        return "{:.1f} ({})".format(*yardstick.entities(answering(found), self.records))


def disguised(news):
    """Three kinds of problem from each archive: short forms, namesakes, and both from a single sentence."""
    short, colliding, clipped = [], [], []
    for seed, archive in enumerate(news):
        chance, labels = random.Random(seed), disguises.by_full_name(archive.members)
        varied = disguises.lengthened(disguises.shortened(archive.members, 0.5, chance), labels, chance)
        short.append(Problem(varied, labels, archive.statistics))
        mixed = disguises.lengthened(disguises.colliding(archive.members, labels, chance), labels, chance)
        people = [
            label if m.summary.type == "PER" else disguises.UNKNOWN for m, label in zip(mixed, labels, strict=True)
        ]
        colliding.append(Problem(mixed, people, archive.statistics))
        clipped.append(Problem([disguises.clipped(member) for member in mixed], labels, archive.statistics))
    return [
        Source(short, pairs=0.5, merges=3, owners=3),
        Source(colliding, pairs=1, merges=1.5, owners=0.5),
        Source(clipped, pairs=0.5, merges=1.5, owners=0.5),
    ]


def asked(records, members_for):
    problems = []
    for name in dict.fromkeys(record["query"] for record in records):
        own = [record for record in records if record["query"] == name]
        members = members_for(name, documents_of(own))
        problems.append(Problem(members, [frozenset(r["gold"]) for r in own], statistics_of(members), asked=True))
    return problems


def score_asked(yardstick, problems, weights):
    rows = []
    for problem in problems:
        groups = cluster(problem.members, problem.statistics, purpose="namesakes", weights=weights)
        found = sorted((n, number) for number, group in enumerate(groups) for n in group.members)
        rows.append(yardstick.extended_b_cubed(problem.labels, [{number} for _, number in found]))
    return f"{100 * np.mean([yardstick.f1(*row) for row in rows]):.1f}"


def sources_of(yardstick, gold, news, by_name):
    sources = {name: Source([gold[name].problem(yardstick)], pairs=0.1, merges=1, owners=1) for name in ENTITY_SETS}
    # The John Smiths in a plain run are the only real namesakes that the merges of `resolve` can learn from.
    plain = gold["john-smith"].problem(yardstick)
    sources["john-smith in a plain run"] = Source([plain], pairs=0.1, merges=0.7, owners=0.2)
    for name, (pairs, share) in NAMESAKE_SETS.items():
        sources[name] = Source(by_name[name], pairs=pairs, namesakes=share)
    return sources | {f"news {n}": source for n, source in enumerate(disguised(news))}


def validate(yardstick, sources, gold, by_name):
    for fold in FOLDS:
        weights = fit_weights([source for name, source in sources.items() if not name.startswith(fold)])
        for name in (name for name in (*ENTITY_SETS, *NAMESAKE_SETS) if name.startswith(fold)):
            score = (
                score_asked(yardstick, by_name[name], weights)
                if name in by_name
                else gold[name].score(yardstick, weights)
            )
            print(name, score, flush=True)


def main():
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--write", action="store_true")
    arguments.add_argument("--validate", action="store_true")
    options = arguments.parse_args()
    yardstick, analyser = load_yardstick(options.data), Analyser(Settings())

    def analysed(records):
        return Analysed(records, analyser.analyse(documents_of(records)))

    def members_for(name, documents):
        return namesakes.members_of(name, Settings(), documents)

    records = {name: yardstick.read(gold_path(options.data, name)) for name in (*ENTITY_SETS, *NAMESAKE_SETS)}
    gold = {name: analysed(records[name]) for name in (*ENTITY_SETS, "john-smith")}
    news = [analysed(yardstick.read(options.data / f"bulk/{name}.jsonl.gz")[::step]) for name, step in NEWS.items()]
    by_name = {name: asked(records[name], members_for) for name in NAMESAKE_SETS}
    sources = sources_of(yardstick, gold, news, by_name)
    if options.write:
        weights = fit_weights(list(sources.values()))
        Path(str(files("samewho.entities") / "weights.json")).write_text(json.dumps(weights, indent=2) + "\n")
    if options.validate:
        validate(yardstick, sources, gold, by_name)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
