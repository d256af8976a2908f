"""Trains a `ChainModel`: the detector, the edges, the ranker, its pooling with the encoder, and SkipCor's CRFs."""

import logging
from collections.abc import Sequence
from concurrent.futures import Executor

from samewho.chains.codes import Floats
from samewho.chains.linking import detect
from samewho.chains.models import ChainModel, Crfs
from samewho.chains.network import Network
from samewho.chains.schemes import Scheme
from samewho.core import InputError
from samewho.core.labelled import Labelled
from samewho.language.parse import Parse
from samewho.papers.skipcor import SKIPS
from samewho.training import examples
from samewho.training.descent import Example, Hyperparameters, fit
from samewho.training.examples import Aligned
from samewho.training.pooling import fit_pooling
from samewho.training.published import System, train_published, with_gold_mentions

DETECTOR = Hyperparameters(node_width=48, row_width=32, product_width=2, epochs=3, chunks_a_batch=16, most_words=4000)
EDGES = Hyperparameters(node_width=48, product_width=2, epochs=3, chunks_a_batch=16, most_words=4000)
RANKER = Hyperparameters(epochs=6, dropout=0.35, feature_dropout=0.15, most_words=7000)
# One document in this many is shown without the encoder's vectors, so that the model also works with spaCy's parses.
WITHOUT_VECTORS = 10
# One in this many is shown a second time with its mentions given.
WITH_GIVEN = 3
# One in this many is kept from a first ranker, to show how far a ranker can be trusted on new text.
HELD_OUT = 5
# The most mentions that the CRFs learn from. CRFsuite takes 7 ms for each, over the paper's 26 skips.
CRF_MENTIONS = 30_000

log = logging.getLogger("samewho")


def align_all(documents: Sequence[tuple[Scheme, Labelled]], parses: Sequence[Parse]) -> list[Aligned]:
    corpus = []
    for n, ((scheme, document), parse) in enumerate(zip(documents, parses, strict=True)):
        again = [Scheme.GIVEN] if scheme == Scheme.MAIN and n % WITH_GIVEN == 1 else []
        for each in (scheme, *again):
            corpus.append(Aligned.of(parse, document, each, use_vectors=n % WITHOUT_VECTORS != WITHOUT_VECTORS - 1))
    return [aligned for aligned in corpus if len(aligned.mentions)]


def usable(found: Sequence[Example]) -> list[Example]:
    if not any(example.right.any() for example in found):
        raise InputError(
            "the documents hold too few chains to learn from; give at least a few dozen labelled documents"
        )
    return [example for example in found if len(example.right)]


def fit_finders(corpus: Sequence[Aligned], pool: Executor) -> tuple[Network, Network]:
    complete = [aligned for aligned in corpus if aligned.scheme not in (Scheme.ONE_PRONOUN, Scheme.SOME_PHRASES)]
    detected = [aligned for aligned in complete if aligned.scheme != Scheme.GIVEN] or complete
    detector = pool.submit(fit, usable([examples.detection(aligned) for aligned in detected]), DETECTOR)
    sides = [examples.edge(aligned, right=right) for aligned in detected for right in (False, True)]
    edges = pool.submit(fit, usable(sides), EDGES)
    return detector.result(), edges.result()


def pruned(corpus: Sequence[Aligned], detector: Network) -> list[Aligned]:
    kept = (each if each.scheme == Scheme.GIVEN else each.take(detect(each.mentions, detector)) for each in corpus)
    return [aligned for aligned in kept if len(aligned.mentions)]


def fit_ranker(corpus: Sequence[Aligned]) -> Network:
    return fit(usable([examples.link(aligned) for aligned in corpus]), RANKER)


def _pooling_on_a_part(corpus: Sequence[Aligned]) -> Floats:
    """A text stays on one side, though it may be there with its mentions given too."""
    held_out = set(list(dict.fromkeys(aligned.document for aligned in corpus))[HELD_OUT - 1 :: HELD_OUT])
    ranker = fit_ranker([aligned for aligned in corpus if aligned.document not in held_out])
    return fit_pooling([aligned for aligned in corpus if aligned.document in held_out], ranker)


def fit_crfs(documents: Sequence[Labelled], parses: Sequence[Parse], skips: Sequence[int], pool: Executor) -> Crfs:
    step = max(-(-sum(len(document.mentions) for document in documents) // CRF_MENTIONS), 1)
    return train_published(with_gold_mentions(documents[::step], parses[::step]), System(tuple(skips)), pool)


def train_chains(
    documents: Sequence[tuple[Scheme, Labelled]],
    parses: Sequence[Parse],
    pool: Executor,
    skips: Sequence[int] = SKIPS,
    calibration: Sequence[Aligned] = (),
) -> ChainModel:
    """The pooling is fitted on `calibration`. With none, part of the documents is held out, so the encoder must not
    have learnt from them.
    """
    corpus = align_all(documents, parses)
    log.info("Learning to find mentions and their edges")
    detector, edges = fit_finders(corpus, pool)
    corpus = pruned(corpus, detector)
    log.info("Learning to rank antecedents")
    ranker = fit_ranker(corpus)
    log.info("Weighing the ranker against the encoder")
    pooling = fit_pooling(pruned(calibration, detector), ranker) if calibration else _pooling_on_a_part(corpus)
    log.info("Training a CRF for each of %d skips", len(skips))
    # The CRFs cannot tell schemes apart, so they learn from one.
    main = [n for n, (scheme, _) in enumerate(documents) if scheme == Scheme.MAIN]
    skipcor = fit_crfs([documents[n][1] for n in main], [parses[n] for n in main], skips, pool)
    return ChainModel(
        lang=parses[0].lang,
        pipeline=parses[0].pipeline,
        detector=detector,
        edges=edges,
        ranker=ranker,
        pooling=pooling,
        skipcor=skipcor,
    )
