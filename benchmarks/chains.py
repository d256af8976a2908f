"""Coreference inside a document: what each part adds, Spanish dropped subjects, and the cost of length.

python benchmarks/chains.py DATA [parts] [given] [zeros] [length]
"""

import argparse
import time
from collections import Counter
from contextlib import nullcontext
from dataclasses import asdict, replace
from itertools import product
from pathlib import Path
from unittest.mock import patch

import gold
import numpy as np
from threadpoolctl import threadpool_limits

from recipes.chain_corpora import ancora
from recipes.datasets import gold_rows, read_rows
from samewho.chains import antecedents, linking, merging, spans
from samewho.chains.resolver import resolve_chains
from samewho.core import Mention
from samewho.language.candidates import find_candidates
from samewho.language.parser import parser
from samewho.pipeline.analysis import chains_of, shipped_model
from samewho.training.alignment import align


def parsers_edges(mentions, which, edges):
    return mentions.start[which], mentions.end[which]


def parts(data):
    for lang, name in (("en", "ontogum-dev"), ("es", "ancora-dev")):
        documents = gold_rows(data, name)
        parses, model = [parser(lang).parse(d["text"]) for d in documents], shipped_model(lang)
        encoder_alone = np.tile(np.array([0, 1, 1, 0], np.float32), (linking.KINDS, 1))
        runs = {
            "The default": (nullcontext(), model),
            "the ranker alone": (nullcontext(), replace(model, pooling=linking.RANKER_ALONE)),
            "the encoder's links alone": (nullcontext(), replace(model, pooling=encoder_alone)),
            "without the encoder's vectors": (nullcontext(), replace(model, pipeline="")),
            "without far candidates": (patch.object(antecedents, "FAR", 0), model),
            "without the checks for conflicts": (patch.object(merging._Claims, "conflicts", lambda *_: False), model),
            "without learned edges": (patch.object(spans, "choose_edges", parsers_edges), model),
            "SkipCor as published": (nullcontext(), replace(model, published=True)),
        }
        for label, (change, used) in runs.items():
            with change:
                found = [list(map(asdict, chains_of(parse, used).mentions)) for parse in parses]
            print(f"{name}  {100 * gold.chains(documents, found).f1:.1f}  {label}", flush=True)


def given(data):
    """The paper's protocol for SkipCor: the labelled mentions are given."""
    for lang, name in (("en", "ontogum-test"), ("es", "ancora-test")):
        documents, model = gold_rows(data, name), shipped_model(lang)
        parses = [parser(lang).parse(d["text"]) for d in documents]
        spans = [sorted({(m["start"], m["end"]) for m in d["mentions"]}) for d in documents]
        labelled = [[Mention(start=start, end=end) for start, end in own] for own in spans]
        for published, mentions in product((False, True), (labelled, [None] * len(parses))):
            resolved = (
                chains_of(p, model, published=published, given=m) for p, m in zip(parses, mentions, strict=True)
            )
            score = 100 * gold.chains(documents, [list(map(asdict, each.mentions)) for each in resolved]).f1
            system, source = "SkipCor" if published else "The default", "given" if mentions is labelled else "found"
            print(f"{name}  {score:.1f}  {system}, mentions {source}", flush=True)


def zeros(data):
    """A dropped subject is resolved rightly if the last overt mention before it in its chain has the same referent."""
    counts = Counter()
    for document in ancora(data / "corpora/ancora_es/coref/test"):
        parse = parser("es").parse(document.text)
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
    return [d["text"] for d in read_rows(data / "bulk/bbc2225.jsonl.gz")]


def length(data):
    words = "\n\n".join(articles(data)).split(" ")
    resolve_chains(parser("en").parse(" ".join(words[-2000:])), shipped_model("en"))
    for count in (2000, 20_000, 200_000):
        parse = parser("en").parse(" ".join(words[:count]))
        print(
            f"{count:,} words: {1e6 * seconds(resolve_chains, parse, shipped_model('en')) / len(parse):.0f} µs a token"
        )


if __name__ == "__main__":
    studies = {study.__name__: study for study in (parts, given, zeros, length)}
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("studies", nargs="*", default=list(studies))
    chosen = arguments.parse_args()
    with threadpool_limits(1):
        for name in chosen.studies:
            studies[name](chosen.data)
