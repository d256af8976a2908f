"""A small neural network that chooses among options, or chooses none.

Every learned decision has this shape. A *node* is a mention. A *row* is an option for its `first` node, such as an
antecedent (the `second` node) or an edge. Each node also scores choosing nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from samewho.chains.codes import Codes, Floats, Indices
from samewho.language.byte_rows import SideBySide

_SLOT_BITS = 19
# The hidden layers of all the rows of a register of names would take a gigabyte.
_AT_A_TIME = 4000


class Vocabulary:
    """Numbers the codes that were frequent in training, from 1. Every other code is 0."""

    def __init__(self, keys: Codes) -> None:
        self.keys = keys
        self._keys = np.concatenate([np.zeros(1, np.uint32), keys])
        self._slots = np.zeros(1 << _SLOT_BITS, np.uint16)
        # Keys come by falling frequency, and the more frequent of two that share a slot keeps it.
        slots, winners = np.unique(keys >> (32 - _SLOT_BITS), return_index=True)
        self._slots[slots] = winners + 1

    def __len__(self) -> int:
        return len(self._keys)

    def number(self, codes: Codes) -> NDArray[np.uint16]:
        numbers = self._slots.take(codes >> (32 - _SLOT_BITS))
        numbers *= self._keys.take(numbers) == codes
        return numbers


@dataclass(frozen=True, slots=True)
class Nodes:
    codes: Codes
    values: Floats | SideBySide

    def take(self, which: Indices) -> "Nodes":
        return Nodes(self.codes[which], self.values.take(which, 0))


@dataclass(frozen=True, slots=True)
class Rows:
    """Sorted by `first`."""

    first: Indices
    second: Indices
    codes: Codes
    values: Floats | SideBySide

    @classmethod
    def plain(cls, first: Indices, second: Indices, codes: Codes) -> "Rows":
        return cls(first, second, codes, np.empty((len(first), 0), np.float32))

    @classmethod
    def yes_or_no(cls, count: int) -> "Rows":
        """One option for each node."""
        return cls.plain(np.arange(count), np.arange(count), np.ones((count, 1), np.uint32))


class Encoded(NamedTuple):
    """What each node adds to a row as its first or its second, the two sides of a product, and the layer of 'none'."""

    as_first: Floats
    as_second: Floats
    query: Floats
    key: Floats
    none: Floats


def one_hot(numbers: NDArray[np.uint16], size: int, weights: Floats | None = None) -> "csr_matrix[np.float32]":
    count, width = numbers.shape
    data = np.ones(numbers.size, np.float32) if weights is None else weights.ravel()
    starts = np.arange(count + 1, dtype=np.int32) * np.int32(width)
    return csr_matrix((data, numbers.ravel().astype(np.int32), starts), shape=(count, size))


def relu(values: Floats) -> Floats:
    return np.maximum(values, 0, out=values)


def _parts(count: int) -> list[slice]:
    return [slice(start, start + _AT_A_TIME) for start in range(0, max(count, 1), _AT_A_TIME)]


class Network:
    def __init__(self, weights: Mapping[str, Floats], node_words: Vocabulary, row_words: Vocabulary) -> None:
        self.weights, self.node_words, self.row_words = dict(weights), node_words, row_words

    def encode(self, nodes: Nodes) -> Encoded:
        hot = one_hot(self.node_words.number(nodes.codes), len(self.node_words))
        return self.project(self.node_layer(hot, nodes.values[:]))

    def chances(self, nodes: Nodes) -> Floats:
        """For a network that answers yes or no."""
        places = np.arange(len(nodes.codes))
        parts = (nodes.take(places[part]) for part in _parts(len(places)))
        return np.concatenate([self.choose(part, Rows.yes_or_no(len(part.codes)))[0] for part in parts])

    def choose(self, nodes: Nodes, rows: Rows) -> tuple[Floats, Floats]:
        """The probability of each row, and of none for each node."""
        encoded = self.encode(nodes)
        return probabilities(rows.first, self.score(encoded, rows), self.none(encoded))

    def none(self, encoded: Encoded) -> Floats:
        return encoded.none @ self.weights["none"]

    def score(self, encoded: Encoded, rows: Rows) -> Floats:
        scores = np.empty(len(rows.first), np.float32)
        for part in _parts(len(scores)):
            first, second, values = rows.first[part], rows.second[part], rows.values[part]
            hot = one_hot(self.row_words.number(rows.codes[part]), len(self.row_words))
            top = self.top_layer(self.row_layer(encoded, first, second, hot, values))
            scores[part] = self.output(encoded, first, second, top, values)
        return scores

    def node_layer(self, hot: "csr_matrix[np.float32]", values: Floats) -> Floats:
        return relu(hot @ self.weights["node_embeddings"] + values @ self.weights["node_values"])

    def project(self, hidden: Floats) -> Encoded:
        parts = [hidden @ self.weights[name] for name in Encoded._fields[:4]]
        return Encoded(parts[0], parts[1], parts[2], parts[3], relu(hidden @ self.weights["none_layer"]))

    def row_layer(
        self, encoded: Encoded, first: Indices, second: Indices, hot: "csr_matrix[np.float32]", values: Floats
    ) -> Floats:
        hidden = hot @ self.weights["row_embeddings"]
        hidden += encoded.as_first.take(first, 0)
        hidden += encoded.as_second.take(second, 0)
        if values.shape[1]:
            hidden += values @ self.weights["row_values"]
        return relu(hidden)

    def top_layer(self, hidden: Floats) -> Floats:
        return relu(hidden @ self.weights["top"] + self.weights["top_bias"])

    def output(self, encoded: Encoded, first: Indices, second: Indices, top: Floats, values: Floats) -> Floats:
        product = np.einsum("ij,ij->i", encoded.query.take(first, 0), encoded.key.take(second, 0))
        return np.asarray(top @ self.weights["output"] + product + values @ self.weights["direct"])


def probabilities(first: Indices, scores: Floats, none: Floats) -> tuple[Floats, Floats]:
    """The softmax over each node's rows and its 'none': the probability of each row, and of none for each node."""
    peak = none.copy()
    np.maximum.at(peak, first, scores)
    rows, alone = np.exp(scores - peak[first]), np.exp(none - peak)
    total = (alone + np.bincount(first, rows, len(none))).astype(np.float32)
    return rows / total[first], alone / total


def ranks(first: Indices, scores: Floats) -> Indices:
    """Each row's place among those of its node, 0 for the best."""
    order = np.lexsort((-scores, first))
    places = np.empty(len(first), np.intp)
    places[order] = np.arange(len(first)) - np.searchsorted(first, first)
    return places
