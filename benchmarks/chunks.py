"""Resolved chunks: how many replacements are right, and what they do to BM25's recall of an entity's passages.

python benchmarks/chunks.py DATA [SET...] [--least CHANCE...]
"""

import argparse
import re
import sqlite3
from collections import defaultdict
from pathlib import Path

import numpy as np

import samewho
from recipes.datasets import gold_rows, overlap
from samewho.export.resolved import LEAST_CHANCE, Resolution, chunk_spans

SIZE = 500


def gold_chain(row, mention):
    """That of the labelled mention that is most like it, if they have half in common or the one ends in its name."""
    spans = [(mention.start, mention.end), *filter(None, [mention.name_span])]
    share, chain = max(
        ((overlap(m, *span), str(m["entity"])) for m in row["mentions"] for span in spans), default=(0, 0)
    )
    return chain if share >= 0.5 else None


def replacements(row, document, least):
    """For each: is it in one labelled chain with the mention that gave the name, and does its chain bear that name?

    OntoNotes's scheme often leaves the full name that opens a biography out of its subject's chain.
    """
    resolution = Resolution(document, {}, least=least)
    glossed = [m for span in chunk_spans(document.text, SIZE) for m, _ in resolution.glossed(*span)]
    for mention in (m for m in [*resolution.rewritten, *glossed] if m.kind != "zero"):
        name, own = resolution.referents[mention.chain].name, gold_chain(row, mention)
        named = [m for m in document.mentions if m.chain == mention.chain and m is not mention and m.kind != "pronoun"]
        fullest = [
            m for m in named if m.name_span and name.endswith(" ".join(document.text[slice(*m.name_span)].split()))
        ]
        longest = max((m.name_span[1] - m.name_span[0] for m in fullest), default=0)
        givers = [m for m in fullest if m.name_span[1] - m.name_span[0] == longest] or named
        linked = own is not None and any(gold_chain(row, m) == own for m in givers)
        texts = {row["text"][m["start"] : m["end"]] for m in row["mentions"] if str(m["entity"]) == own}
        personal = resolution.referents[mention.chain].type == "PER"
        yield (
            linked,
            linked or (personal and any(" " in text and samewho.match(text, name, type="PER") for text in texts)),
        )


def recall(rows, documents):
    """For each labelled chain with a name, the share of its chunks among the first as many that the name finds."""
    index, queries, number = sqlite3.connect(":memory:"), [], 0
    index.execute("CREATE VIRTUAL TABLE raw USING fts5(text)")
    index.execute("CREATE VIRTUAL TABLE resolved USING fts5(text)")
    for row, document in zip(rows, documents, strict=True):
        chunks, homes, names = list(enumerate(document.chunks(SIZE), number)), defaultdict(set), defaultdict(list)
        number += len(chunks)
        for n, chunk in chunks:
            index.execute("INSERT INTO raw (rowid, text) VALUES (?, ?)", (n, document.text[chunk.start : chunk.end]))
            index.execute("INSERT INTO resolved (rowid, text) VALUES (?, ?)", (n, chunk.text))
        for m in row["mentions"]:
            words = row["text"][m["start"] : m["end"]].split()
            homes[m["entity"]].update(n for n, chunk in chunks if chunk.start <= m["start"] < chunk.end)
            names[m["entity"]] += [words] * (1 < len(words) < 5 and all(word.istitle() for word in words))
        queries += [(max(names[chain], key=len), own) for chain, own in homes.items() if names[chain] and len(own) > 1]

    def share(table, words, wanted):
        query = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", " ".join(words)))
        found = index.execute(f"SELECT rowid FROM {table}(?) ORDER BY rank LIMIT ?", (query, len(wanted)))
        return len(wanted & {n for (n,) in found}) / len(wanted)

    means = (np.mean([share(table, *query) for query in queries]) for table in ("raw", "resolved"))
    return "{} entities: raw {:.1%}, resolved {:.1%}".format(len(queries), *means)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=["ontogum-test", "ancora-test"])
    parser.add_argument("--least", type=float, nargs="+", default=[LEAST_CHANCE])
    options = parser.parse_args()
    for name in options.sets:
        rows = gold_rows(options.data, name)
        records = [{"id": str(n), "text": row["text"], "lang": row["lang"]} for n, row in enumerate(rows)]
        documents = list(samewho.resolve(records, jobs=1).documents)
        for least in options.least:
            found = [each for pair in zip(rows, documents, strict=True) for each in replacements(*pair, least)]
            linked, named = np.mean(found, 0)
            print(
                f"{name} at {least}: of {len(found)}, {named:.1%} get the right name, {linked:.1%} by the links alone"
            )
        print(f"{name}, recall for", recall(rows, documents))
