"""Repeats the experiments of the SkipCor paper on our corpora, with the labelled mentions given.

python benchmarks/skipcor.py DATA [--mentions N] [--results FILE] [--figures FOLDER]

The plots need matplotlib. Results are kept in FILE, and a later run that finds it only prints and draws them.
"""

import argparse
import json
import random
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from recipes.chain_corpora import ancora, training_documents
from recipes.litbank import read_litbank
from samewho.chains.linking import blocks
from samewho.chains.schemes import Scheme
from samewho.core import Lang
from samewho.core.labelled import Labelled
from samewho.papers.skipcor import SKIPS, Sequences, SkipCor, agglomerate
from samewho.pipeline.progress import Progress
from samewho.read.labelled import read_labelled
from samewho.scoring.metrics import score_chains
from samewho.training.examples import Aligned
from samewho.training.published import SYSTEMS, System, train_published, with_gold_mentions
from samewho.training.run import parse_all, training_pool

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LARGEST_SKIP = 50
METRICS = {"muc": "MUC", "bcub": "B³", "ceafe": "CEAF-e", "conll": "CoNLL"}
# Each corpus's language, the scheme that marks it among the training documents, its reader and its test split.
CORPORA: dict[str, tuple[Lang, Scheme, Any, str]] = {
    "OntoGUM": ("en", Scheme.MAIN, read_labelled, "ontogum/conllu/test"),
    "GUM": ("en", Scheme.WIDE, read_labelled, "gum/test"),
    "LitBank": ("en", Scheme.PEOPLE_AND_PLACES, read_litbank, "litbank/test"),
    "AnCora": ("es", Scheme.MAIN, ancora, "ancora_es/coref/test"),
}
ENGLISH = [name for name, (lang, *_) in CORPORA.items() if lang == "en"]

Scores = dict[str, list[float]]


def sample(documents: Sequence[Labelled], cap: int) -> list[Labelled]:
    """Whole documents in a seeded random order, for as long as their mentions stay within the cap."""
    chosen = []
    for document in random.Random(0).sample(documents, len(documents)):
        if (cap := cap - len(document.mentions)) < 0:
            break
        chosen.append(document)
    return chosen


def distances(documents: Iterable[Labelled]) -> list[float]:
    """The share of consecutive coreferent mentions that have 0, 1, 2... others between them."""
    counts: Counter[int] = Counter()
    for document in documents:
        latest: dict[str, int] = {}
        for n, mention in enumerate(document.mentions):
            if mention.chain in latest:
                counts[n - latest[mention.chain] - 1] += 1
            latest[mention.chain] = n
    return [100 * counts[distance] / counts.total() for distance in range(LARGEST_SKIP + 1)]


def clusters(chains: Iterable[int]) -> list[list[int]]:
    members = defaultdict(list)
    for n, chain in enumerate(chains):
        members[chain].append(n)
    return list(members.values())


def score(corpus: Sequence[Aligned], answers: Iterable[Sequence[int]]) -> Scores:
    """Precision, recall and F1. Every mention counts, singletons too, as in the paper."""
    found = score_chains((clusters(aligned.chains.tolist()) for aligned in corpus), map(clusters, answers))
    return {name: [100 * found[name].precision, 100 * found[name].recall, 100 * found[name].f1] for name in METRICS}


def links(aligned: Aligned, skipcor: SkipCor) -> list[tuple[int, int]]:
    mentions = aligned.mentions
    emissions, sequences = skipcor.blank(len(mentions)), Sequences(mentions)
    for pairs in blocks(mentions, skipcor.skips):
        skipcor.emit(sequences, pairs, emissions)
    return skipcor.links(emissions)


def by_largest_skip(corpus: Sequence[Aligned], skipcor: SkipCor) -> list[Scores]:
    """Each skip's CRF is independent of the others, so one decoding serves every largest skip."""
    found = [(len(aligned.mentions), links(aligned, skipcor)) for aligned in corpus]
    return [
        score(corpus, (agglomerate(count, [(i, j) for i, j in own if i - j - 1 <= skip]) for count, own in found))
        for skip in skipcor.skips
    ]


def evaluate(corpus: Sequence[Aligned], skipcor: SkipCor) -> Scores:
    return score(corpus, (skipcor.link(aligned.mentions).chains for aligned in corpus))


def experiments(corpora: Path, cap: int, jobs: int, pool: Executor) -> dict[str, Any]:
    results, tests, models = {}, {}, {}
    training = {lang: training_documents(corpora, lang) for lang in ("en", "es")}
    for name, (lang, scheme, read, split) in CORPORA.items():
        whole = [document for own, document in training[lang] if own == scheme]
        train, tests[name] = (
            with_gold_mentions(documents, parse_all([document.text for document in documents], lang, jobs, Progress()))
            for documents in (sample(whole, cap), list(read(corpora / split)))
        )
        wide = train_published(train, System(tuple(range(LARGEST_SKIP + 1))), pool)
        curve, kept = by_largest_skip(tests[name], wide), slice(len(SKIPS))
        models[name] = replace(
            wide, skips=SKIPS, weights=wide.weights[:, kept].copy(), transitions=wide.transitions[kept]
        )
        pair = evaluate(tests[name], train_published(train, SYSTEMS["skipcor-pair"], pool))
        results[name] = {
            "sizes": [
                sum(len(aligned.mentions) for aligned in train),
                sum(len(document.mentions) for document in whole),
                sum(len(aligned.mentions) for aligned in tests[name]),
            ],
            "distances": distances(whole),
            "curve": curve,
            "systems": {"SkipCor": curve[SKIPS[-1]], "SkipCorZero": curve[0], "SkipCorPair": pair},
        }
        print(f"{name} is done, after {time.process_time():.0f} s of CPU time", file=sys.stderr)
    for name in ENGLISH:
        results[name]["trained_on"] = {other: evaluate(tests[name], models[other]) for other in ENGLISH}
    return results


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print()


def report(results: dict[str, Any]) -> None:
    table(
        ["Corpus", "Mentions trained on", "Of", "Mentions tested on"],
        ([name, *(f"{size:,}" for size in result["sizes"])] for name, result in results.items()),
    )
    table(
        ["Corpus", "System", "MUC P", "MUC R", *METRICS.values()],
        (
            [name, system, *(f"{value:.1f}" for value in (*scores["muc"][:2], *(scores[m][2] for m in METRICS)))]
            for name, result in results.items()
            for system, scores in result["systems"].items()
        ),
    )
    table(
        ["Corpus", "At 0", "At 1", "Up to 20", "Up to 25", "Up to 50"],
        (
            [name, *(f"{value:.1f}" for value in (*shares[:2], *np.cumsum(shares)[[20, 25, 50]]))]
            for name, shares in ((name, result["distances"]) for name, result in results.items())
        ),
    )
    marks = (0, 5, 10, 25, 40, 50)
    table(
        ["CoNLL F1 by largest skip", *map(str, marks)],
        ([name, *(f"{result['curve'][n]['conll'][2]:.1f}" for n in marks)] for name, result in results.items()),
    )
    table(
        ["Tested on", *(f"{name} model" for name in ENGLISH)],
        (
            [name, *(", ".join(f"{s[m][2]:.0f}" for m in ("muc", "bcub", "ceafe")) for s in r["trained_on"].values())]
            for name, r in results.items()
            if name in ENGLISH
        ),
    )


def plot_distances(figure: "Figure", results: dict[str, Any]) -> None:
    single, cumulative = figure.subplots(1, 2)
    for name, result in results.items():
        single.plot(result["distances"], label=name)
        cumulative.plot(np.cumsum(result["distances"]))
    single.set(xlabel="Mentions in between", ylabel="Consecutive coreferent mentions (%)", ylim=0)
    cumulative.set(xlabel="Mentions in between, at most", ylabel="Cumulative (%)", ylim=(0, 100))
    single.legend(frameon=False)


def plot_skips(figure: "Figure", results: dict[str, Any]) -> None:
    panels = figure.subplots(1, len(results), sharey=True)
    for axes, (name, result) in zip(panels, results.items(), strict=True):
        for metric, title in METRICS.items():
            style = {"color": "black", "linewidth": 2} if metric == "conll" else {"linewidth": 1}
            axes.plot([scores[metric][2] for scores in result["curve"]], label=title, **style)
        axes.axvline(SKIPS[-1], color="grey", linestyle=":")
        axes.set(title=f"{name}\n{result['sizes'][0]:,} training mentions", xlabel="Largest skip", ylim=(0, 100))
    panels[0].set_ylabel("F1")
    panels[0].legend(frameon=False, loc="lower right")


def draw(results: dict[str, Any], folder: Path) -> None:
    from matplotlib.figure import Figure

    folder.mkdir(parents=True, exist_ok=True)
    for name, plot in (("distances", plot_distances), ("skips", plot_skips)):
        figure = Figure(figsize=(10, 3.4), layout="constrained")
        plot(figure, results)
        for axes in figure.axes:
            axes.spines[["top", "right"]].set_visible(False)
            axes.grid(axis="y", alpha=0.3)
        figure.savefig(folder / f"skipcor-{name}.png", dpi=90)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--mentions", type=int, default=3000, help="the most training mentions for each corpus")
    arguments.add_argument("--jobs", type=int, default=1)
    arguments.add_argument("--results", type=Path)
    arguments.add_argument("--figures", type=Path)
    options = arguments.parse_args()
    if options.results and options.results.exists():
        results = json.loads(options.results.read_text(encoding="utf-8"))
    else:
        with training_pool(options.jobs, Progress()) as pool:
            results = experiments(options.data / "corpora", options.mentions, options.jobs, pool)
        if options.results:
            options.results.write_text(json.dumps(results), encoding="utf-8")
    report(results)
    if options.figures:
        draw(results, options.figures)


if __name__ == "__main__":
    main()
