"""What the encoder believes of each word's phrase and antecedent. The chain models weigh it with their own view."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samewho.language.byte_rows import ByteRows, Floats, Indices
from samewho.language.outputs import DISTANCES, POINTER_WIDTHS, distance_classes

# How far from its head a phrase may begin and end, in tokens, with a probability of its own.
BACK, ONWARD = 16, 48
# The log-probability of an edge beyond that, and the least of any.
UNLIKELY = -8.0


@dataclass(slots=True)
class Pointers:
    # Each token's row in the others.
    rows: NDArray[np.int32]
    # The log-probability that the phrase begins 0, 1, 2... tokens back, and that it ends so many on.
    firsts: ByteRows
    lasts: ByteRows
    queries: ByteRows
    keys: ByteRows
    # A token's liking for an antecedent at each distance, less its score for having none.
    distances: ByteRows
    same_word: Floats
    as_antecedent: Floats

    @classmethod
    def empty(cls, count: int) -> "Pointers":
        widths = (BACK, ONWARD, POINTER_WIDTHS["link"], POINTER_WIDTHS["link"], DISTANCES)
        firsts, lasts, queries, keys, distances = (ByteRows.zeros(count, width) for width in widths)
        same_word, as_antecedent = np.zeros((2, count), np.float32)
        return cls(np.arange(count, dtype=np.int32), firsts, lasts, queries, keys, distances, same_word, as_antecedent)

    def keep_links(self, out: Mapping[str, Floats], here: slice) -> None:
        self.queries[here], self.keys[here] = out["link query"], out["link key"]
        self.distances[here] = out["link distance"] - out["no antecedent"][:, :1]
        self.same_word[here], self.as_antecedent[here] = out["same word"][:, 0], out["antecedent"][:, 0]

    def forget_all_but(self, tokens: Indices) -> None:
        """Only a third of the tokens stand for a mention."""
        kept = np.unique(tokens)
        for table in (self.firsts, self.lasts, self.queries, self.keys, self.distances):
            table.keep(self.rows[kept])
        self.same_word, self.as_antecedent = self.same_word[self.rows[kept]], self.as_antecedent[self.rows[kept]]
        self.rows.fill(len(kept))
        self.rows[kept] = np.arange(len(kept))

    def odds_table(self, later: Indices, earlier: Indices, words: NDArray[np.uint32]) -> Floats:
        """For each of `later`, the log-odds of each of `earlier` as its antecedent, against having none."""
        products = self.queries[self.rows[later]] @ self.keys[self.rows[earlier]].T
        odds = self._odds(products, later[:, None], earlier[None], words)
        return np.where(later[:, None] > earlier, odds, np.float32(2 * UNLIKELY))

    def pair_odds(self, some: Indices, others: Indices, words: NDArray[np.uint32]) -> Floats:
        """The same for pairs of tokens, whichever of the two comes first."""
        later, earlier = np.maximum(some, others), np.minimum(some, others)
        products = self.queries.products(self.rows[later], self.keys, self.rows[earlier])
        odds = self._odds(products, later, earlier, words)
        return np.where(later > earlier, np.maximum(odds, 2 * UNLIKELY), np.float32(UNLIKELY))

    def _odds(self, products: Floats, later: Indices, earlier: Indices, words: NDArray[np.uint32]) -> Floats:
        products += self.distances.cells(self.rows[later], distance_classes("link", later, earlier))
        products += self.same_word[self.rows[later]] * (words[later] == words[earlier])
        return np.asarray(products + self.as_antecedent[self.rows[earlier]])

    def edge_chances(self, heads: Indices, edges: Indices, *, right: bool) -> Floats:
        """The log-probability that the phrase of each head has this first token, or this last one."""
        table, steps = self.lasts if right else self.firsts, edges - heads if right else heads - edges
        within = (steps >= 0) & (steps < table.small.shape[1])
        return np.where(within, table.cells(self.rows[heads], np.where(within, steps, 0)), np.float32(UNLIKELY))

    def likeliest_edges(self, heads: Indices, *, right: bool) -> Indices:
        """The first token of the phrase of each head, or its last."""
        steps = (self.lasts if right else self.firsts).small[self.rows[heads]].argmax(1)
        return np.asarray(heads + steps if right else heads - steps)
