"""One step of CROCS's top-down clustering (section 6): split a diverse sample by its spectrum, and fold in the rest."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Items = NDArray[np.intp]
Matrix = NDArray[np.float64]
# The block of the similarity matrix with these rows and these columns. It is symmetric and never negative.
Similarity = Callable[[Items, Items], NDArray[Any]]

# The paper says only "in the order of log n".
SAMPLE_FACTOR = 4
# Every pair gets this share of the mean similarity, so that a graph in several pieces has a defined spectrum.
_REGULARISATION = 0.01
_LLOYD_ROUNDS = 30


def sample_size(count: int, parts: int = 2) -> int:
    return min(count, max(parts, math.ceil(SAMPLE_FACTOR * math.log2(max(count, 1)))))


def diverse_sample(
    items: Items, similarity: Similarity, random: np.random.Generator, size: int
) -> tuple[Items, Matrix]:
    """From a random item on, adds the one that is on average least like those chosen.

    Returns the positions in `items` of the sample, and the similarity of every item (a row) to each of them.
    """
    if size >= len(items):
        return np.arange(len(items)), np.array(similarity(items, items), np.float64)
    chosen, columns = np.empty(size, np.intp), np.empty((len(items), size))
    # Ties are common, since many pairs share no word. They go to the first in a random order.
    order = random.permutation(len(items))
    total = np.zeros(len(items))
    for step in range(size):
        chosen[step] = order[np.argmin(total[order])]
        columns[:, step] = similarity(items, items[chosen[step : step + 1]])[:, 0]
        total += columns[:, step]
        total[chosen[step]] = np.inf
    return chosen, columns


def spectral(similarities: Matrix, parts: int, random: np.random.Generator) -> Items:
    """A part for each row, from the leading eigenvectors of the normalised similarity graph."""
    count = len(similarities)
    if count <= parts:
        return np.arange(count)
    weights = similarities - np.diag(np.diag(similarities))
    mean = weights.mean() or 1.0
    weights += _REGULARISATION * mean
    # Without a loop, cutting off an item that is like no other would cost as much as halving a tight group.
    np.fill_diagonal(weights, mean)
    scale = 1 / np.sqrt(weights.sum(axis=1))
    vectors = np.linalg.eigh(weights * scale * scale[:, None])[1][:, -parts:]
    if parts == 2:
        return _least_normalised_cut(weights, np.argsort(vectors[:, 0] * scale, kind="stable"))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return k_means(vectors @ vectors.T, parts, random)


def _least_normalised_cut(weights: Matrix, order: Items) -> Items:
    """The best of the cuts that put a beginning of `order` on one side."""
    ordered = weights[np.ix_(order, order)]
    volumes = np.cumsum(ordered.sum(axis=1))
    cuts = (volumes - np.cumsum(2 * np.tril(ordered).sum(axis=1) - np.diag(ordered)))[:-1]
    best = np.argmin(cuts / volumes[:-1] + cuts / (volumes[-1] - volumes[:-1]))
    labels = np.zeros(len(order), np.intp)
    labels[order[best + 1 :]] = 1
    return labels


def k_means(products: Matrix, parts: int, random: np.random.Generator) -> Items:
    """Lloyd's algorithm from k-means++ seeds, on points that are known only by their inner products."""
    count = len(products)
    if count <= parts:
        return np.arange(count)
    norms = np.diag(products)
    seeds = [int(random.integers(count))]
    while len(seeds) < parts:
        odds = np.maximum((norms[:, None] - 2 * products[:, seeds] + norms[seeds]).min(axis=1), 1e-12)
        odds[seeds] = 0
        seeds.append(int(random.choice(count, p=odds / odds.sum())))
    labels: Items = np.argmin(norms[seeds] - 2 * products[:, seeds], axis=1)
    labels[seeds] = np.arange(parts)
    for _ in range(_LLOYD_ROUNDS):
        shares = _shares(labels)
        to_centroids = products @ shares
        moved = np.argmin((shares * to_centroids).sum(axis=0) - 2 * to_centroids, axis=1)
        if np.array_equal(moved, labels) or len(np.unique(moved)) < parts:
            break
        labels = moved
    return labels


def _shares(labels: Items) -> Matrix:
    """A column for each part, which takes the mean of its members."""
    members = labels[:, None] == np.unique(labels)
    return np.asarray(members / members.sum(axis=0))


def fold_in(chosen: Items, labels: Items, columns: Matrix) -> Items:
    """The sample keeps its parts. Every other item joins the part that it is on average most like."""
    folded: Items = np.unique(labels)[np.argmax(columns @ _shares(labels), axis=1)]
    folded[chosen] = labels
    return folded


def bisect(
    items: Items, similarity: Similarity, random: np.random.Generator, *, parts: int = 2, sample: int | None = None
) -> list[Items]:
    """Splits the items into `parts` parts, none empty, or into single items if they are fewer.

    It asks only for each item's similarity to a sample of `sample` items, by default 4 log2 n.
    Whether the split is worth keeping is for the caller to say.
    """
    if len(items) <= parts:
        return [items[n : n + 1] for n in range(len(items))]
    size = sample_size(len(items), parts) if sample is None else max(sample, parts)
    chosen, columns = diverse_sample(items, similarity, random, size)
    labels = fold_in(chosen, spectral(columns[chosen], parts, random), columns)
    return [items[labels == label] for label in range(parts)]
