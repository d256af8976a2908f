"""Fits θ and the merge threshold to labelled documents, in three folds, as CROCS's section 7.1 does for θ."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean, median
from typing import NamedTuple

import numpy as np

from samewho.core import Analysis, Document, InputError, Mention, Settings
from samewho.core.batches import batched
from samewho.core.labelled import Labelled, LabelledMention
from samewho.knowledge import THETA
from samewho.pipeline.analysis import load_models
from samewho.pipeline.in_memory import entity_ids
from samewho.pipeline.ingest import BATCH_CHARACTERS, analyser
from samewho.pipeline.progress import Progress
from samewho.pipeline.workers import Workers
from samewho.scoring.metrics import score_chains

FOLDS = 3
THETAS = tuple(step / 100 for step in range(100, -1, -1))
LEANS = tuple(step / 2 for step in range(-8, 9))
THRESHOLDS = (*(step / 100 for step in range(1, 11)), 0.12, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)


class Fold(NamedTuple):
    """What one part of the documents taught, and B³ F1 on the other parts without it and with it."""

    theta: float
    threshold: float
    before: float
    after: float


class Tuning(NamedTuple):
    """`settings` holds the median of the folds' values."""

    settings: Settings
    folds: list[Fold]

    def report(self) -> list[str]:
        name = "threshold" if self.settings.crocs else "lean"
        lines = [f"{'fold':6}{'theta':>7}{name:>11}   B3 F1 on the other folds, before and after"]
        lines += [
            f"{n:<6}{f.theta:7.2f}{f.threshold:11.2f}{100 * f.before:8.1f}{100 * f.after:7.1f}"
            for n, f in enumerate(self.folds, 1)
        ]
        before, after = fmean(f.before for f in self.folds), fmean(f.after for f in self.folds)
        lines.append(f"{'mean':24}{100 * before:8.1f}{100 * after:7.1f}")
        if after <= before:
            lines.append(
                "Tuning gained nothing on the documents held out. Keep your settings, or label more documents."
            )
        return lines


def line_search(score: Callable[[float], float]) -> float:
    """The paper's search: θ falls from 1 in steps of 0.01 until the score drops. Of equals, the highest is kept."""
    best, highest = THETAS[0], score(THETAS[0])
    for theta in THETAS[1:]:
        found = score(theta)
        if found < highest:
            break
        if found > highest:
            best, highest = theta, found
    return best


def folds_of(count: int, seed: int = 0) -> list[list[int]]:
    order = random.Random(seed).sample(range(count), count)
    return [sorted(order[fold::FOLDS]) for fold in range(FOLDS)]


def _theta(settings: Settings) -> float:
    return THETA if settings.theta is None else settings.theta


def _threshold(settings: Settings) -> float:
    return settings.crocs.threshold if settings.crocs else settings.lean


def _with_threshold(settings: Settings, value: float) -> Settings:
    if settings.crocs:
        return replace(settings, crocs=replace(settings.crocs, threshold=value))
    return replace(settings, lean=value)


class _Example(NamedTuple):
    """An analysed document, and each labelled mention's entity with the place of the found mention that it matches."""

    analysis: Analysis
    key: list[tuple[str, int | None]]


def _labelled(document: Labelled) -> list[LabelledMention]:
    return [mention for mention in document.mentions if "entity" in mention.attributes and not mention.zero]


def _example(document: Labelled, analysis: Analysis) -> _Example:
    """A labelled mention is the found one that overlaps it most, so labels may mark names or whole phrases."""
    found = [(m.start, m.start if m.kind == "zero" else m.end) for m in analysis.document.mentions]
    starts, ends = np.array(found, np.intp).reshape(-1, 2).T
    key = []
    for mention in _labelled(document):
        shared = np.minimum(ends, mention.end) - np.maximum(starts, mention.start)
        overlaps = shared / (np.maximum(ends, mention.end) - np.minimum(starts, mention.start))
        key.append((mention.attributes["entity"], int(overlaps.argmax()) if (overlaps > 0).any() else None))
    return _Example(analysis, key)


def _analyse(settings: Settings, documents: list[Labelled]) -> list[_Example]:
    def plain(d: Labelled) -> Document:
        spans = dict.fromkeys((m.start, m.end) for m in d.mentions if settings.given_mentions and not m.zero)
        return Document(id=d.id, text=d.text, mentions=tuple(Mention(start=s, end=e, kind="nominal") for s, e in spans))

    return list(map(_example, documents, analyser(settings).analyse(list(map(plain, documents)))))


def _groups(labels: Iterable[Hashable]) -> Iterable[list[int]]:
    groups = defaultdict(list)
    for number, label in enumerate(labels):
        groups[label].append(number)
    return groups.values()


def _with_links_from(theta: float, analysis: Analysis) -> Analysis:
    summaries = [
        replace(s, link=None) if s.link and s.link.confidence < theta else s for s in analysis.context.summaries
    ]
    return replace(analysis, context=replace(analysis.context, summaries=summaries))


class _Trials:
    """Clusters some analysed documents, exactly as `resolve` would, under one setting after another."""

    def __init__(self, examples: Sequence[_Example], workers: Workers) -> None:
        self._examples, self._workers = examples, workers
        self._confidences = {s.link.confidence for e in examples for s in e.analysis.context.summaries if s.link}
        self._scores: dict[tuple[int, bool, float], float] = {}

    def score(self, settings: Settings) -> float:
        """Values of θ that accept the same matches share one run."""
        theta = _theta(settings)
        key = sum(confidence >= theta for confidence in self._confidences), theta == 0, _threshold(settings)
        if key not in self._scores:
            self._scores[key] = self._run(settings, theta)
        return self._scores[key]

    def _run(self, settings: Settings, theta: float) -> float:
        analyses = [_with_links_from(theta, example.analysis) for example in self._examples]
        found: list[Hashable] = []
        for (analysis, key), ids in zip(self._examples, entity_ids(analyses, settings, self._workers), strict=True):
            document, places = analysis.document, analysis.context.places_by_chain()
            for _, place in key:
                if place is None:
                    found.append(len(found))
                else:
                    chain = document.mentions[place].chain
                    found.append(ids[places[chain]] if chain in places else (document.id, chain))
        entities = (entity for example in self._examples for entity, _ in example.key)
        return score_chains([_groups(entities)], [_groups(found)], metrics=["bcub"])["bcub"].f1


def _fit(trials: _Trials, settings: Settings, fit: Collection[str]) -> Settings:
    """A value that we have stays unless another scores better. The line search may stop at the first slight dip."""
    if "theta" in fit:
        searched = replace(settings, theta=line_search(lambda theta: trials.score(replace(settings, theta=theta))))
        settings = max(settings, searched, key=trials.score)
    if "threshold" in fit:
        options = [_with_threshold(settings, value) for value in (THRESHOLDS if settings.crocs else LEANS)]
        highest = max(map(trials.score, options))
        # The middle of a plateau is furthest from both kinds of error.
        best = [option for option in options if trials.score(option) == highest]
        settings = max(settings, best[len(best) // 2], key=trials.score)
    return settings


def _check(documents: Sequence[Labelled]) -> None:
    if repeated := [id for id, count in Counter(document.id for document in documents).items() if count > 1]:
        raise InputError(f"the id {repeated[0]!r} is repeated; give each labelled document its own")
    if len(documents) < 2 * FOLDS:
        raise InputError(
            f'{len(documents)} of the documents have mentions with an "entity", and three folds need {2 * FOLDS}; '
            "give more, as `samewho export --format jsonl` writes them"
        )
    spread = Counter(entity for d in documents for entity in {m.attributes["entity"] for m in _labelled(d)})
    if max(spread.values()) < 2:
        raise InputError('no "entity" is in two documents; give an entity the same id in every document')


def tune(labelled: Iterable[Labelled], settings: Settings, fit: Collection[str], progress: Progress) -> Tuning:
    """`fit` holds "theta", "threshold" or both. The documents are analysed once, whatever is tried."""
    documents = sorted(filter(_labelled, labelled), key=lambda document: document.id)
    _check(documents)
    load_models(settings.models)
    examples: list[_Example] = []
    folds = []
    with Workers(settings.jobs) as workers:
        progress.stage("Reading", "documents", len(documents))
        batches = batched(documents, lambda document: len(document.text), BATCH_CHARACTERS)
        for results in workers.map(partial(_analyse, replace(settings, theta=0.0)), batches):
            examples += results
            progress.advance(len(examples), len(examples))
        progress.stage("Tuning", "folds", FOLDS)
        for part in map(set, folds_of(len(examples))):
            fitted = _fit(_Trials([examples[n] for n in sorted(part)], workers), settings, fit)
            held_out = _Trials([example for n, example in enumerate(examples) if n not in part], workers)
            folds.append(Fold(_theta(fitted), _threshold(fitted), held_out.score(settings), held_out.score(fitted)))
            progress.advance(len(folds), len(folds))
    if "theta" in fit:
        settings = replace(settings, theta=median(fold.theta for fold in folds))
    return Tuning(_with_threshold(settings, median(fold.threshold for fold in folds)), folds)
