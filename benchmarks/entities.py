"""Scores each half of the gold sets with clustering weights that were fitted without it.

python benchmarks/entities.py DATA CACHE

The documents are clustered by the code that `resolve` and `namesakes` run. CACHE is that of `recipes.clustering`.
"""

from dataclasses import asdict

import numpy as np
from threadpoolctl import threadpool_limits
from yardstick_sets import answering, load_yardstick

from recipes.clustering.fitting import fit_weights
from recipes.clustering.problems import ENTITY_SETS, NAMESAKE_SETS, data_from_command_line
from samewho.core import Settings
from samewho.pipeline.in_memory import entity_ids
from samewho.pipeline.namesakes import people_among
from samewho.pipeline.workers import Workers

# The two MEANTIME sets stay together, since one translates the other.
FOLDS = (("meantime", "gum", "weps1"), ("ecbplus", "wned-wiki", "lgl", "weps2", "john-smith"))


def score_entities(yardstick, gold, weights):
    found = []
    for analysis, ids in zip(gold.analyses, entity_ids(gold.analyses, Settings(), Workers(1), weights), strict=True):
        entities = {chain: ids[place] for chain, place in analysis.context.places_by_chain().items()}
        found.append([asdict(m) | {"entity": entities.get(m.chain)} for m in analysis.document.mentions])
    return "{:.1f} ({})".format(*yardstick.entities(answering(found), gold.rows))


def score_namesakes(yardstick, names, weights):
    scores = []
    for rows, analyses in names:
        person = {id: each.id for each in people_among(analyses, Settings(), weights) for id in each.documents}
        found = [{person[analysis.document.id]} for analysis in analyses]
        scores.append(yardstick.f1(*yardstick.extended_b_cubed([set(row["gold"]) for row in rows], found)))
    return f"{100 * np.mean(scores):.1f}"


def main():
    data = data_from_command_line(__doc__)
    yardstick, shares = load_yardstick(data.folder), data.shares()
    for fold in FOLDS:
        weights = fit_weights([share for name, share in shares.items() if not name.startswith(fold)])
        for name in (name for name in ENTITY_SETS if name.startswith(fold)):
            print(name, score_entities(yardstick, data.entity_set(name), weights), flush=True)
        for name in (name for name in NAMESAKE_SETS if name.startswith(fold)):
            print(name, score_namesakes(yardstick, data.namesake_set(name), weights), flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
