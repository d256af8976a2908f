"""Scores each fold of the gold sets with clustering weights that were fitted without it.

python benchmarks/entities.py DATA CACHE

The documents are clustered by the code that `resolve` and `namesakes` run. CACHE is that of `recipes.clustering`.
"""

from dataclasses import asdict

import gold as scores
from threadpoolctl import threadpool_limits

from recipes.clustering.fitting import fit_weights
from recipes.clustering.problems import ENTITY_SETS, NAMESAKE_SETS, data_from_command_line
from samewho.core import Settings
from samewho.pipeline.in_memory import entity_ids
from samewho.pipeline.namesakes import people_among
from samewho.pipeline.workers import Workers
from samewho.scoring.tasks import score_namesakes

# The two MEANTIME sets stay together, since one translates the other. Each set of namesakes is in a fold of its own.
FOLDS = (("meantime", "gum", "weps1"), ("ecbplus", "wned-wiki", "lgl", "weps2"), ("john-smith",))


def score_entities(gold, weights):
    found = []
    for analysis, ids in zip(gold.analyses, entity_ids(gold.analyses, Settings(), Workers(1), weights), strict=True):
        entities = {chain: ids[place] for chain, place in analysis.context.places_by_chain().items()}
        found.append([asdict(m) | {"entity": entities.get(m.chain)} for m in analysis.document.mentions])
    return scores.shown(scores.entities(gold.rows, found))


def score_people(names, weights):
    keys, responses = {}, {}
    for rows, analyses in names:
        keys[rows[0]["query"]] = scores.people(rows, [analysis.document.id for analysis in analyses])
        responses[rows[0]["query"]] = [each.documents for each in people_among(analyses, Settings(), weights)]
    return scores.shown(score_namesakes(keys, responses))


def main():
    data = data_from_command_line(__doc__)
    shares = data.shares()
    for fold in FOLDS:
        weights = fit_weights([share for name, share in shares.items() if not name.startswith(fold)])
        for name in (name for name in ENTITY_SETS if name.startswith(fold)):
            print(name, score_entities(data.entity_set(name), weights), flush=True)
        for name in (name for name in NAMESAKE_SETS if name.startswith(fold)):
            print(name, score_people(data.namesake_set(name), weights), flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
