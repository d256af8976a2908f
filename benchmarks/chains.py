"""Coreference inside a document: what each part adds, Spanish dropped subjects, and the cost.

python benchmarks/chains.py DATA [parts] [zeros] [length] [cost]
"""

import argparse
import time
from collections import Counter
from contextlib import nullcontext
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from samewho.language.pipelines import locate
from threadpoolctl import threadpool_limits
from yardstick_sets import answering, gold_path, load_yardstick

from recipes.chain_corpora import ancora
from samewho.chains import antecedents, linking, spans
from samewho.chains.merging import merge_best_first
from samewho.chains.resolver import resolve_chains
from samewho.language.candidates import find_candidates
from samewho.pipeline.analysis import parser, shipped_model
from samewho.training.alignment import align

link = linking.link


def ranker_alone(mentions, look, scorer):
    return merge_best_first(mentions, look.rows, look.chances, linking.LINK_ODDS * look.none)


def without_marginals(mentions, look, scorer):
    return link(mentions, replace(look, log_odds=look.log_odds * np.nan), scorer)


def parsers_edges(mentions, which, edges):
    return mentions.start[which], mentions.end[which]


PARTS = {
    "The default": nullcontext(),
    "without the CRFs' marginals": patch.object(linking, "link", without_marginals),
    "without the scorer (the ranker alone)": patch.object(linking, "link", ranker_alone),
    "without candidates beyond the last skip": patch.object(antecedents, "FAR", 0),
    "without the checks for conflicts": patch.object(
        linking, "merge_best_first", partial(merge_best_first, guarded=False)
    ),
    "without learned edges": patch.object(spans, "choose_edges", parsers_edges),
}


def parts(data):
    yardstick = load_yardstick(data)
    for lang, name in (("en", "ontogum-dev"), ("es", "ancora-dev")):
        documents = yardstick.read(gold_path(data, name))
        parses, model = parser(lang).parse([d["text"] for d in documents]), shipped_model(lang)
        runs = [(label, change, model, False) for label, change in PARTS.items()]
        runs += [("without spaCy's vectors", nullcontext(), replace(model, pipeline=""), False)]
        for label, change, used, published in [*runs, ("SkipCor as published", nullcontext(), model, True)]:
            with change:
                found = [list(map(asdict, resolve_chains(p, used, published=published).mentions)) for p in parses]
            print(f"{name}  {yardstick.chains(answering(found), documents)[0]:.1f}  {label}", flush=True)


def zeros(data):
    """A dropped subject is resolved rightly if the last overt mention before it in its chain has the same referent."""
    counts = Counter()
    for document in ancora(data / "corpora/ancora_es/coref/test"):
        (parse,) = parser("es").parse([document.text])
        candidates = find_candidates(parse)
        aligned = align(parse, candidates, document.mentions)
        gold_zeros = {parse.starts[candidates[n].head]: g.chain for n, g in aligned.items() if g.zero}
        overt = [g for g in document.mentions if not g.zero]
        sizes = Counter(g.chain for g in document.mentions)
        counts["gold"] += sum(g.zero and sizes[g.chain] > 1 for g in document.mentions)
        mentions = resolve_chains(parse, shipped_model("es")).mentions
        for zero in (m for m in mentions if m.kind == "zero"):
            own = [m for m in mentions if m.chain == zero.chain and m.kind != "zero"]
            partner = ([m for m in own if m.start < zero.start] or own[:1] or [None])[-1]
            inside = [g for g in overt if partner and partner.start <= g.head < partner.end]
            same = min(inside, key=lambda g: abs(g.start - partner.start) + abs(g.end - partner.end), default=None)
            counts["found"] += 1
            counts["real"] += zero.start in gold_zeros
            counts["right"] += same is not None and gold_zeros.get(zero.start) == same.chain
    print(f"Dropped subjects: {counts['gold']} labelled, {counts['found']} reported")
    for label, key in (("found", "real"), ("found and resolved", "right")):
        print(f"  {label}: P {100 * counts[key] / counts['found']:.1f}, R {100 * counts[key] / counts['gold']:.1f}")


def seconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def articles(data):
    return [d["text"] for d in load_yardstick(data).read(data / "bulk/bbc2225.jsonl.gz")]


def length(data):
    words = "\n\n".join(articles(data)).split(" ")
    resolve_chains(parser("en").parse([" ".join(words[-2000:])])[0], shipped_model("en"))
    for count in (2000, 20_000, 200_000):
        (parse,) = parser("en").parse([" ".join(words[:count])])
        print(
            f"{count:,} words: {1e6 * seconds(resolve_chains, parse, shipped_model('en')) / len(parse):.0f} µs a token"
        )


def cost(data):
    """The two take turns, so that a change in the machine's load falls on both."""
    import spacy

    texts, stock, model = articles(data)[::9], spacy.load(locate("en")), shipped_model("en")
    totals = np.zeros(3)
    for first in range(0, len(texts), 8):
        parses = parser("en").parse(batch := texts[first : first + 8])
        ours = sum(seconds(resolve_chains, parse, model) for parse in parses)
        # The first batches warm both up.
        totals += np.array([ours, seconds(list, stock.pipe(batch)), sum(map(len, parses))]) * (first >= 24)
    ours, theirs = 1e6 * totals[:2] / totals[2]
    print(f"Chains {ours:.0f} µs a token, stock spaCy {theirs:.0f}: {250 * ours / theirs:.0f} where spaCy takes 250")


if __name__ == "__main__":
    studies = {study.__name__: study for study in (parts, zeros, length, cost)}
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("studies", nargs="*", default=list(studies))
    chosen = arguments.parse_args()
    with threadpool_limits(1):
        for name in chosen.studies:
            studies[name](chosen.data)
