"""Top-down clustering (section 6): split into k parts, and go on in each for as long as the BIC gains."""

import numpy as np

from samewho.core import InputError
from samewho.core.crocs import CrocsSettings
from samewho.entities.bisection import Items, Similarity, diverse_sample, fold_in, k_means, sample_size, spectral
from samewho.papers.crocs import metis
from samewho.papers.crocs.stopping import worth_splitting

# All pairs of this many summaries take 3 GB, and their spectrum minutes.
MOST_UNSAMPLED = 10_000
# In a cluster this small one step asks for over a third of all pairs, so they are computed together and kept.
_FEW = 64


def split(items: Items, similarity: Similarity, settings: CrocsSettings, random: np.random.Generator) -> list[Items]:
    """One step, by any of the paper's six methods."""
    if len(items) <= settings.k:
        return list(items[:, None])
    size = sample_size(len(items), settings.k) if settings.sampled else len(items)
    chosen, columns = diverse_sample(items, similarity, random, size)
    if settings.method == "metis":
        labels = metis.partition(chosen, columns, settings.k, random)
    else:
        method = spectral if settings.method == "spectral" else k_means
        labels = fold_in(chosen, method(columns[chosen], settings.k, random), columns)
    return [items[labels == label] for label in np.unique(labels)]


def top_down(count: int, similarity: Similarity, settings: CrocsSettings) -> list[Items]:
    """The leaves of the hierarchy over the items 0 to `count` − 1."""
    if not settings.sampled and count > MOST_UNSAMPLED:
        raise InputError(
            f"sampled=false compares all pairs of {count:,} summaries, and the limit is {MOST_UNSAMPLED:,}; "
            "set sampled=true"
        )
    random = np.random.default_rng(settings.seed)
    leaves, waiting = [], [(np.arange(count), similarity)]
    while waiting:
        items, known = waiting.pop()
        if known is similarity and len(items) > 1 and (len(items) <= _FEW or not settings.sampled):
            known = _all_pairs(items, similarity)
        parts = split(items, known, settings, random)
        size = sample_size(len(items)) if settings.sampled else len(items)
        # The diverse sample is full of outliers, so the criterion gets a fair one of its own.
        if len(parts) > 1 and worth_splitting([random.permutation(p)[:size] for p in parts], known, settings.threshold):
            waiting += [(part, known) for part in parts]
        else:
            leaves.append(items)
    return leaves


def _all_pairs(items: Items, similarity: Similarity) -> Similarity:
    """`items` is in ascending order, as every part is."""
    matrix = similarity(items, items)
    return lambda rows, columns: matrix[np.ix_(np.searchsorted(items, rows), np.searchsorted(items, columns))]
