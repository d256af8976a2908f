"""Trains SkipCor's CRFs with CRFsuite, one for each skip, in parallel."""

import tempfile
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from samewho.chains.antecedents import neighbours
from samewho.chains.codes import Codes, Flags, Floats
from samewho.chains.models import BITS
from samewho.chains.pairs import Pairs
from samewho.core import ModelError
from samewho.papers.skipcor import START, Sequences, SkipCor, columns, skip_mention_sequences
from samewho.training.examples import Aligned

# The paper's settings: L-BFGS, and features seen at least three times. More iterations change no score.
SETTINGS = {"feature.minfreq": 3, "c2": 1.0, "max_iterations": 40}
_LABELS = ("O", "C")


@dataclass(frozen=True, slots=True)
class Items:
    """One document for one skip: the features and the label of each mention that follows another in its sequence."""

    count: int
    buckets: Codes
    corefers: Flags


def items(aligned: Aligned, skips: Sequence[int], *, pairwise: bool) -> list[Items]:
    mentions, chains = aligned.mentions, aligned.chains
    pairs = Pairs(mentions, *neighbours(np.arange(len(mentions)), skips))
    which, column = columns(skips, pairs.i, pairs.j)
    buckets = Sequences(mentions, pairwise=pairwise).buckets(pairs, which)
    corefers = chains[pairs.i] == chains[pairs.j]
    return [Items(len(mentions), buckets[column == n], corefers[column == n]) for n in range(len(skips))]


def train_crf(documents: Sequence[Items], skip: int, path: Path, *, pairwise: bool) -> Any:
    """Writes CRFsuite's own model, and returns a tagger for it."""
    try:
        import pycrfsuite
    except ImportError as error:
        raise ModelError("training needs python-crfsuite; install it with: pip install 'samewho[train]'") from error
    names = np.array([str(bucket).encode() for bucket in range(1 << BITS)], object)
    trainer = pycrfsuite.Trainer("lbfgs", SETTINGS, verbose=False)
    for document in documents:
        features = [[names[START]]] * (skip + 1) + names[document.buckets].tolist()
        labels = ["O"] * (skip + 1) + [_LABELS[label] for label in document.corefers.tolist()]
        mentions = range(document.count)
        for places in [(0, n) for n in mentions[skip + 1 :]] if pairwise else skip_mention_sequences(mentions, skip):
            trainer.append([features[n] for n in places], [labels[n] for n in places])
    trainer.train(str(path))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(path))
    return tagger


def arrays(tagger: Any) -> tuple[Floats, Floats]:
    weights, transitions = np.zeros(1 << BITS, np.float32), np.zeros((2, 2), np.float32)
    info = tagger.info()
    for (bucket, label), weight in info.state_features.items():
        weights[int(bucket)] += weight if label == "C" else -weight
    for (before, after), weight in info.transitions.items():
        transitions[_LABELS.index(before), _LABELS.index(after)] = weight
    return weights, transitions


def _fit(documents: Sequence[Items], skip: int, pairwise: bool) -> tuple[Floats, Floats]:
    if not any(document.corefers.any() for document in documents):
        # CRFsuite would learn one label. Every sequence is all O.
        return np.full(1 << BITS, -1, np.float32), np.zeros((2, 2), np.float32)
    with tempfile.TemporaryDirectory() as folder:
        return arrays(train_crf(documents, skip, Path(folder) / "crf", pairwise=pairwise))


def fit_skipcor(documents: Sequence[list[Items]], skips: Sequence[int], pool: Executor, *, pairwise: bool) -> SkipCor:
    by_skip = [[document[n] for document in documents] for n in range(len(skips))]
    weights, transitions = zip(*pool.map(_fit, by_skip, skips, [pairwise] * len(skips)), strict=True)
    return SkipCor(tuple(skips), np.stack(weights, 1), np.stack(transitions), pairwise)
