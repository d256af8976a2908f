"""Cross-validates the linker: `python benchmarks/knowledge_accuracy.py DATA INDEX SCRATCH`.

INDEX is built from DATA/kb/entities.jsonl.gz, and SCRATCH is a folder that keeps the analysed gold sets.
"""

import sys
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path

from recipes.knowledge.fitting import TRAINING_SETS, GoldKey, fit_weights
from recipes.knowledge.gold import gold_documents
from samewho.knowledge import THETA, Knowledge
from samewho.knowledge.gazetteer import open_gazetteer
from samewho.knowledge.index import Index

FOLDS = 2
THETAS = sorted({0.5, THETA, 0.8, 0.9})


def count_titles(tally, document, links, index):
    """Over gold name mentions. One that the pipeline missed, or put in the wrong chain, counts against the linker.

    The second scope leaves those out, and demonyms too, which we link to their place and the sets to a people.
    """
    for title, _, number, fits in document.mentions:
        plain = number is not None and fits and not document.context.summaries[number].adjective
        scopes = ["titles", "titles, names that we found"] if plain else ["titles"]
        link = links[number] if number is not None else None
        record = link and index.identified(link.id)
        for scope, theta in product(scopes, THETAS):
            counts = tally[f"{document.set}, {scope}", theta]
            counts["known"] += index.identified(f"wikipedia:{title}") is not None
            if record and record.wikipedia and link.confidence >= theta:
                counts["linked"] += 1
                counts["right"] += record.wikipedia == title


def count_places(tally, document, knowledge, key):
    """Over summaries that bear a place's name, those that are no place included."""
    found = knowledge.places.candidates(document.context)
    for number, right in key.places(document, found):
        for theta in THETAS:
            counts = tally[f"{document.set}, gazetteer alone", theta]
            counts["known"] += any(right)
            if found[number][0].confidence >= theta:
                counts["linked"] += 1
                counts["right"] += right[0]


def john_smiths(documents, knowledge):
    """No weight is fitted on this set. Lists the confident links by gold person."""
    linked = Counter()
    for document in documents:
        [links] = knowledge.link([document.context])
        for number, gold in document.entities.items():
            if (link := links[number]) and link.confidence >= THETA:
                linked[gold.most_common(1)[0][0][0], link.id, link.description] += 1
    print(f"John Smith: {linked.total()} confident links in {len(documents)} articles")
    for link, count in linked.most_common():
        print(f"  {count} x", *link)


def main(data, index_path, scratch):
    documents = [document for name in TRAINING_SETS for document in gold_documents(data, scratch, name)]
    index, gazetteer, tally = Index(index_path), open_gazetteer(), defaultdict(Counter)
    for fold in range(FOLDS):
        training = [each for number, each in enumerate(documents) if number % FOLDS != fold]
        knowledge = Knowledge([index], gazetteer, fit_weights(training, index, gazetteer))
        key = GoldKey(index, knowledge)
        for document in documents[fold::FOLDS]:
            count_places(tally, document, knowledge, key)
            if document.set != "entities.lgl":
                count_titles(tally, document, knowledge.link([document.context])[0], index)
    for (name, theta), counts in sorted(tally.items()):
        precision, recall = counts["right"] / counts["linked"], counts["right"] / counts["known"]
        print(f"{name:48} θ {theta:.2f}  precision {precision:.1%} of {counts['linked']}", end="")
        print(f"  recall {recall:.1%} of {counts['known']}")
    john_smiths(gold_documents(data, scratch, "namesakes.john-smith"), Knowledge([index], gazetteer))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
