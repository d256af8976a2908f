"""Trains a `ChainModel`: the detector, the edges, the ranker and the CRFs, and then the scorer that weighs them."""

import logging
from collections.abc import Sequence
from concurrent.futures import Executor

import numpy as np

from samewho.chains.linking import detect, first_look
from samewho.chains.models import ChainModel
from samewho.chains.network import Network
from samewho.chains.schemes import Scheme
from samewho.chains.skipcor import SKIPS, SkipCor
from samewho.core import InputError
from samewho.core.labelled import Labelled
from samewho.language.parse import Parse
from samewho.training import crfs, examples
from samewho.training.descent import Example, Recipe, fit
from samewho.training.examples import Lesson

DETECTOR = Recipe(node_width=48, row_width=32, product_width=2, epochs=3, chunks_a_batch=16, most_words=4000)
EDGES = Recipe(node_width=48, product_width=2, epochs=5, chunks_a_batch=16, most_words=4000)
RANKER = Recipe(epochs=6, dropout=0.35, feature_dropout=0.15)
# The rankers that are held out only show the scorer what to expect, so they get less time.
HELD_OUT_RANKER = Recipe(epochs=4)
SCORER = Recipe(node_width=64, product_width=16, epochs=3, dropout=0.4, feature_dropout=0.15, most_words=6000)
# One document in this many is shown without spaCy's vectors, so that the model also works with other pipelines.
WITHOUT_VECTORS = 10
# One in this many is shown a second time with its mentions given.
WITH_GIVEN = 3
FOLDS = 2
# The most mentions that one fold's CRFs learn from. CRFsuite takes 7 ms for each, over the paper's 26 skips.
CRF_MENTIONS = 17_000

log = logging.getLogger("samewho")


def lessons_of(documents: Sequence[tuple[Scheme, Labelled]], parses: Sequence[Parse]) -> list[Lesson]:
    lessons = []
    for n, ((scheme, document), parse) in enumerate(zip(documents, parses, strict=True)):
        again = [Scheme.GIVEN] if scheme == Scheme.MAIN and n % WITH_GIVEN == 1 else []
        for each in (scheme, *again):
            lessons.append(Lesson.of(parse, document, each, use_vectors=n % WITHOUT_VECTORS != WITHOUT_VECTORS - 1))
    return [lesson for lesson in lessons if len(lesson.mentions)]


def usable(found: Sequence[Example]) -> list[Example]:
    if not any(example.right.any() for example in found):
        raise InputError(
            "the documents hold too few chains to learn from; give at least a few dozen labelled documents"
        )
    return [example for example in found if len(example.right)]


def fold_of(lessons: Sequence[Lesson]) -> list[int]:
    """The same text stays in one fold, though it may be labelled in two schemes."""
    folds: dict[str, int] = {}
    return [folds.setdefault(lesson.document, len(folds) % FOLDS) for lesson in lessons]


def fit_finders(lessons: Sequence[Lesson], pool: Executor) -> tuple[Network, Network]:
    complete = [lesson for lesson in lessons if lesson.scheme != Scheme.ONE_PRONOUN]
    detected = [lesson for lesson in complete if lesson.scheme != Scheme.GIVEN] or complete
    detector = pool.submit(fit, usable([examples.detection(lesson) for lesson in detected]), DETECTOR)
    sides = [examples.edge(lesson, right=right) for lesson in detected for right in (False, True)]
    edges = pool.submit(fit, usable(sides), EDGES)
    return detector.result(), edges.result()


def pruned(lesson: Lesson, detector: Network) -> Lesson:
    if lesson.scheme == Scheme.GIVEN:
        return lesson
    return lesson.take(detect(lesson.mentions, detector))


def fit_rankers(lessons: Sequence[Lesson], pool: Executor) -> list[Network]:
    """One that has not seen each fold, and last the one that has seen all."""
    folds = fold_of(lessons)
    links = [examples.link(lesson) for lesson in lessons]
    parts = [[link for link, fold in zip(links, folds, strict=True) if fold != out] for out in range(FOLDS, -1, -1)]
    return list(pool.map(fit, map(usable, parts), [RANKER, *[HELD_OUT_RANKER] * FOLDS]))[::-1]


def fit_crfs(lessons: Sequence[Lesson], skips: Sequence[int], pool: Executor) -> list[SkipCor]:
    """One that has not seen each fold, and last their mean.

    They learn from the first scheme alone, as they cannot tell schemes apart.
    """
    found, folds = [], fold_of(lessons)
    for out in range(FOLDS):
        own = [x for x, fold in zip(lessons, folds, strict=True) if x.scheme == lessons[0].scheme and fold != out]
        step = -(-sum(len(lesson.mentions) for lesson in own) // CRF_MENTIONS)
        items = [crfs.items(lesson, skips, pairwise=False) for lesson in own[:: max(step, 1)]]
        found.append(crfs.fit_skipcor(items, skips, pool, pairwise=False))
    weights, transitions = (np.mean([getattr(crf, name) for crf in found], 0) for name in ("weights", "transitions"))
    return [*found, SkipCor(tuple(skips), weights, transitions)]


def second_looks(lessons: Sequence[Lesson], rankers: Sequence[Network], skipcors: Sequence[SkipCor]) -> list[Example]:
    """The scorer must learn how far to trust the others on documents that they have not seen."""
    return [
        examples.second_look(lesson, first_look(lesson.mentions, rankers[fold], skipcors[fold]))
        for lesson, fold in zip(lessons, fold_of(lessons), strict=True)
    ]


def train_chains(
    documents: Sequence[tuple[Scheme, Labelled]], parses: Sequence[Parse], pool: Executor, skips: Sequence[int] = SKIPS
) -> ChainModel:
    lessons = lessons_of(documents, parses)
    log.info("Learning to find mentions and their edges")
    detector, edges = fit_finders(lessons, pool)
    lessons = [kept for lesson in lessons if len((kept := pruned(lesson, detector)).mentions)]
    log.info("Learning to rank antecedents")
    rankers = fit_rankers(lessons, pool)
    log.info("Training a CRF for each of %d skips", len(skips))
    skipcors = fit_crfs(lessons, skips, pool)
    log.info("Learning to weigh them")
    scorer = fit(usable(second_looks(lessons, rankers, skipcors)), SCORER)
    return ChainModel(
        lang=parses[0].lang,
        pipeline=parses[0].pipeline,
        detector=detector,
        edges=edges,
        ranker=rankers[-1],
        scorer=scorer,
        skipcor=skipcors[-1],
    )
