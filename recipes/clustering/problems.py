"""What the weights are fitted to: the gold sets, and unlabelled news under changed names."""

import argparse
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from recipes.clustering import pseudonames
from recipes.clustering.fitting import Problem, Share
from recipes.datasets import AnalysisCache, Row, gold_rows, overlap, read_rows
from samewho.core import Analysis, Settings
from samewho.pipeline.in_memory import members_of

ENTITY_SETS = ("meantime-en", "meantime-es", "ecbplus", "gum", "wned-wiki", "lgl")
# How much each counts for the pairs, and for the merges of `namesakes`. WePS-2 has lost its capitals and word order.
# These shares, and those of the John Smiths below, were chosen with the scores of these sets in view.
NAMESAKE_SETS = {"john-smith": (0.7, 0.5), "weps1": (1.5, 1.0), "weps2": (0.5, 1.5)}
# Unlabelled news, of which every nth article is used.
NEWS = {"bbc2225": 3, "es_cess_esp": 1, "ntrex_en_es_parallel": 1}
# One draw makes only some twenty sets of namesakes in an archive, too few for weights that hold from seed to seed.
_DRAWS = 10
# A found mention bears a gold mention's label if they overlap by more than this.
_LEAST_OVERLAP = 0.3


class GoldSet(NamedTuple):
    rows: Sequence[Row]
    analyses: Sequence[Analysis]


class TrainingData:
    def __init__(self, folder: Path, cache: AnalysisCache) -> None:
        self.folder, self.cache = folder, cache

    def entity_set(self, name: str) -> GoldSet:
        rows = gold_rows(self.folder, name)
        return GoldSet(rows, self.cache.whole(name, rows))

    def namesake_set(self, name: str) -> list[GoldSet]:
        """The documents of each name that is asked about."""
        rows = gold_rows(self.folder, name)
        analyses = self.cache.around_query(name, rows)
        places: dict[str, list[int]] = {}
        for n, row in enumerate(rows):
            places.setdefault(row["query"], []).append(n)
        return [GoldSet([rows[n] for n in own], [analyses[n] for n in own]) for own in places.values()]

    def news(self, name: str) -> list[Analysis]:
        return self.cache.whole(name, list(read_rows(self.folder / "bulk" / f"{name}.jsonl.gz"))[:: NEWS[name]])

    def shares(self) -> dict[str, Share]:
        """Each key begins with the name of the set that its problems come from."""
        shares = {
            name: Share([_labelled(self.entity_set(name))], pairs=0.1, merges=1, owners=1) for name in ENTITY_SETS
        }
        # The John Smiths in a plain run are the only real namesakes that the merges of `resolve` can learn from.
        plain = _labelled(self.entity_set("john-smith"))
        shares["john-smith in a plain run"] = Share([plain], pairs=0.1, merges=2, owners=3)
        for name, (pairs, namesakes) in NAMESAKE_SETS.items():
            shares[name] = Share([_asked(gold) for gold in self.namesake_set(name)], pairs=pairs, namesakes=namesakes)
        return shares | _renamed([self.news(name) for name in NEWS])


def data_from_command_line(description: str | None) -> TrainingData:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds gold/ and bulk/")
    parser.add_argument("cache", type=Path, help="keeps each set's analyses; take an empty folder for a new model")
    parser.add_argument("--jobs", type=int, help="worker processes for the analyses (default: one for each core)")
    options = parser.parse_args()
    return TrainingData(options.data, AnalysisCache(options.cache, Settings(jobs=options.jobs)))


def _votes(row: Row, analysis: Analysis) -> list[Counter[str]]:
    """For each summary, the entities of the gold names that its mentions match."""
    votes = [Counter[str]() for _ in analysis.context.summaries]
    places = analysis.context.places_by_chain()
    found = [mention for mention in analysis.document.mentions if mention.kind != "zero"]
    for gold in (mention for mention in row["mentions"] if mention.get("proper", True)):
        overlaps = [overlap(gold, mention.start, mention.end) for mention in found]
        if overlaps and max(overlaps) > _LEAST_OVERLAP:
            chain = found[overlaps.index(max(overlaps))].chain
            if chain in places:
                votes[places[chain]][gold.get("entity") or row["gold"][0]] += 1
    return votes


def _labelled(gold: GoldSet) -> Problem:
    labels: list[pseudonames.Label] = []
    scopes = []
    for row, analysis in zip(gold.rows, gold.analyses, strict=True):
        for votes in _votes(row, analysis):
            labels.append(frozenset(entity for entity, _ in votes.most_common(1)))
            scopes.append(row.get("topic"))
    members, statistics = members_of(gold.analyses)
    return Problem(members, labels, statistics, scopes)


def _asked(gold: GoldSet) -> Problem:
    members, statistics = members_of(gold.analyses)
    return Problem(members, [frozenset(row["gold"]) for row in gold.rows], statistics, asked=True)


def _renamed(archives: Sequence[Sequence[Analysis]]) -> dict[str, Share]:
    """Three kinds of problem from each archive: short forms, namesakes, and both from a single sentence."""
    short, colliding, clipped = [], [], []
    for seed, archive in enumerate(archives):
        members, statistics = members_of(archive)
        chance, labels = random.Random(seed), pseudonames.by_full_name(members)
        varied = pseudonames.lengthened(pseudonames.shortened(members, 0.5, chance), labels, chance)
        short.append(Problem(varied, labels, statistics))
        mixed = pseudonames.lengthened(pseudonames.colliding(members, labels, chance), labels, chance)
        clipped.append(Problem([pseudonames.clipped(member) for member in mixed], labels, statistics))
        people = [member for member in members if member.summary.type == "PER"]
        own = pseudonames.by_full_name(people)
        for _ in range(_DRAWS):
            drawn = pseudonames.lengthened(pseudonames.colliding(people, own, chance), own, chance)
            colliding.append(Problem(drawn, own, statistics))
    return {
        "news with short forms": Share(short, pairs=0.5, merges=3, owners=3),
        "news with namesakes": Share(colliding, pairs=1, merges=1.5, owners=0.5),
        "news in single sentences": Share(clipped, pairs=0.5, merges=1.5, owners=0.5),
    }
