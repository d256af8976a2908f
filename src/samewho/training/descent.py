"""Fits a `Network` by gradient descent, so that each node's probability goes to the options that are right."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from samewho.chains.codes import Codes, Flags, Floats, Indices
from samewho.chains.network import Encoded, Network, Nodes, Rows, Vocabulary, one_hot, probabilities

_NEVER = np.float32(-1e4)
_CHUNK = 32


@dataclass(frozen=True, slots=True)
class Example:
    """Choices with known answers. A node with no right row should choose none, and those in `or_none` may."""

    nodes: Nodes
    rows: Rows
    right: Flags
    or_none: Flags


@dataclass(frozen=True, slots=True, kw_only=True)
class Hyperparameters:
    """Sizes and rates, chosen on the development splits."""

    node_width: int = 96
    row_width: int = 64
    product_width: int = 24
    epochs: int = 8
    rate: float = 3e-3
    decay: float = 0.05
    dropout: float = 0.3
    feature_dropout: float = 0.1
    chunks_a_batch: int = 8
    least_count: int = 6
    most_words: int = 9000
    seed: int = 0


class _Batch(NamedTuple):
    node_numbers: NDArray[np.uint16]
    node_values: Floats
    first: Indices
    second: Indices
    row_numbers: NDArray[np.uint16]
    row_values: Floats
    right: Flags
    none_right: Flags


def fit(examples: Sequence[Example], chosen: Hyperparameters) -> Network:
    random = np.random.default_rng(chosen.seed)
    node_words = _vocabulary([e.nodes.codes for e in examples], chosen)
    row_words = _vocabulary([e.rows.codes for e in examples], chosen)
    network = Network(_initial(examples[0], len(node_words), len(row_words), chosen, random), node_words, row_words)
    chunks = [chunk for example in examples for chunk in _chunks(example, network)]
    weights = network.weights
    means = {name: np.zeros_like(array) for name, array in weights.items()}
    squares = {name: np.zeros_like(array) for name, array in weights.items()}
    batches = -(-len(chunks) // chosen.chunks_a_batch)
    steps = chosen.epochs * batches
    for step in range(steps):
        if step % batches == 0:
            order = random.permutation(len(chunks))
        batch = _join([chunks[n] for n in order[step % batches :: batches]])
        # AdamW, with a short warm-up and a linear fall of the rate.
        rate = chosen.rate * min((step + 1) / 30, 1) * (1 - step / steps)
        correction = float(np.sqrt(1 - 0.99 ** (step + 1)))
        used: dict[str, Indices | slice] = {
            "node_embeddings": np.flatnonzero(np.bincount(batch.node_numbers.ravel())),
            "row_embeddings": np.flatnonzero(np.bincount(batch.row_numbers.ravel())),
        }
        for name, gradient in gradients(network, batch, chosen, random)[1].items():
            # A batch uses few of the embeddings, and the others are left as they are.
            at = used.get(name, slice(None))
            mean = means[name][at] = 0.9 * means[name][at] + 0.1 * gradient[at]
            square = squares[name][at] = 0.99 * squares[name][at] + (0.01 * gradient[at] ** 2 + 1e-12)
            change = rate * correction * mean / (np.sqrt(square) + 1e-2)
            weights[name][at] = weights[name][at] * (1 - rate * chosen.decay) - change
    return network


def _vocabulary(codes: Sequence[Codes], chosen: Hyperparameters) -> Vocabulary:
    """A code must occur in several documents, or the network would learn their names by heart."""
    keys, counts = np.unique(np.concatenate([np.unique_counts(some).values for some in codes]), return_counts=True)
    order = np.argsort(-counts, kind="stable")[: chosen.most_words]
    return Vocabulary(keys[order[counts[order] >= min(chosen.least_count, 1 + len(codes) // 20)]])


def _initial(
    example: Example, nodes: int, rows: int, chosen: Hyperparameters, random: np.random.Generator
) -> dict[str, Floats]:
    node, row, top = chosen.node_width, chosen.row_width, chosen.row_width // 2
    node_values, row_values = example.nodes.values.shape[1], example.rows.values.shape[1]
    shapes = {
        "node_embeddings": ((nodes, node), 0.02),
        "node_values": ((node_values, node), 0.02),
        "as_first": ((node, row), 0.07),
        "as_second": ((node, row), 0.07),
        "query": ((node, chosen.product_width), 0.05),
        "key": ((node, chosen.product_width), 0.05),
        "none_layer": ((node, top), 0.1),
        "none": ((top,), 0.1),
        "row_embeddings": ((rows, row), 0.03),
        "row_values": ((row_values, row), 0.03),
        "top": ((row, top), 0.15),
        "top_bias": ((top,), 0.0),
        "output": ((top,), 0.15),
        "direct": ((row_values,), 0.0),
    }
    return {name: random.normal(0, scale, shape).astype(np.float32) for name, (shape, scale) in shapes.items()}


def _chunks(example: Example, network: Network) -> Iterator[_Batch]:
    """A few neighbouring choices with the nodes that they need, so that a batch can mix documents."""
    rows = example.rows
    none_right = example.or_none | (np.bincount(rows.first, example.right, len(example.or_none)) == 0)
    starts = np.flatnonzero(np.diff(rows.first, prepend=-1))[::_CHUNK].tolist()
    for part in map(slice, starts, [*starts[1:], len(rows.first)]):
        used, local = np.unique(np.stack([rows.first[part], rows.second[part]]), return_inverse=True)
        first, second = local.reshape(2, -1)
        yield _Batch(
            network.node_words.number(example.nodes.codes[used]),
            example.nodes.values[used],
            first,
            second,
            network.row_words.number(rows.codes[part]),
            rows.values[part],
            example.right[part],
            none_right[used] | ~np.isin(used, rows.first[part]),
        )


def _join(chunks: Sequence[_Batch]) -> _Batch:
    shifts = np.cumsum([0, *(len(chunk.node_numbers) for chunk in chunks)])
    moved = [c._replace(first=c.first + s, second=c.second + s) for c, s in zip(chunks, shifts, strict=False)]
    return _Batch(*(np.concatenate(parts) for parts in zip(*moved, strict=True)))


def _mask(shape: tuple[int, ...], share: float, random: np.random.Generator) -> Floats:
    kept = np.frombuffer(random.bytes(int(np.prod(shape))), np.uint8).reshape(shape) >= round(256 * share)
    return np.asarray(kept * np.float32(1 / (1 - share)))


def _scatter(index: Indices, values: Floats, size: int) -> Floats:
    spread = csr_matrix((np.ones(len(index), np.float32), index, np.arange(len(index) + 1)), shape=(len(index), size))
    return np.asarray(spread.T @ values)


def gradients(
    network: Network, batch: _Batch, chosen: Hyperparameters, random: np.random.Generator
) -> tuple[float, dict[str, Floats]]:
    """The negative logarithm of the probability of the right options, and its gradient for each weight."""
    w, first, second = network.weights, batch.first, batch.second
    node_values, row_values = (
        batch.node_values * _mask(batch.node_values.shape, chosen.dropout, random),
        batch.row_values,
    )
    node_hot = one_hot(
        batch.node_numbers, len(network.node_words), _mask(batch.node_numbers.shape, chosen.feature_dropout, random)
    )
    row_hot = one_hot(
        batch.row_numbers, len(network.row_words), _mask(batch.row_numbers.shape, chosen.feature_dropout, random)
    )
    node_hidden = network.node_layer(node_hot, node_values)
    node_mask = _mask(node_hidden.shape, chosen.dropout, random) * (node_hidden > 0)
    node_hidden = node_hidden * node_mask
    encoded = network.project(node_hidden)
    row_hidden = network.row_layer(encoded, first, second, row_hot, row_values)
    row_mask = _mask(row_hidden.shape, chosen.dropout / 2, random) * (row_hidden > 0)
    row_hidden *= row_mask
    top = network.top_layer(row_hidden)
    scores, none = network.output(encoded, first, second, top, row_values), network.none(encoded)

    rows, alone = probabilities(first, scores, none)
    wanted, wanted_alone = probabilities(
        first, np.where(batch.right, scores, _NEVER), np.where(batch.none_right, none, _NEVER)
    )
    loss = -np.log(np.bincount(first, rows * batch.right, len(none)) + alone * batch.none_right + 1e-30).sum()
    d_scores, d_none = rows - wanted, alone - wanted_alone

    d_top = np.outer(d_scores, w["output"]) * (top > 0)
    d_row = (d_top @ w["top"].T) * row_mask
    d_encoded = Encoded(
        _scatter(first, d_row, len(none)),
        _scatter(second, d_row, len(none)),
        _scatter(first, encoded.key[second] * d_scores[:, None], len(none)),
        _scatter(second, encoded.query[first] * d_scores[:, None], len(none)),
        np.outer(d_none, w["none"]) * (encoded.none > 0),
    )
    projections = dict(zip((*Encoded._fields[:4], "none_layer"), d_encoded, strict=True))
    d_node = sum(d @ w[name].T for name, d in projections.items()) * node_mask
    return float(loss), {
        "node_embeddings": node_hot.T @ d_node,
        "node_values": node_values.T @ d_node,
        **{name: node_hidden.T @ d for name, d in projections.items()},
        "none": d_none @ encoded.none,
        "row_embeddings": row_hot.T @ d_row,
        "row_values": row_values.T @ d_row,
        "top": row_hidden.T @ d_top,
        "top_bias": d_top.sum(0),
        "output": d_scores @ top,
        "direct": d_scores @ row_values,
    }
