"""What the encoder believes of each word's phrase and antecedent. The chain models weigh it with their own view."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from samewho.language.outputs import DISTANCES, POINTER_WIDTHS, distance_classes

Halves = NDArray[np.float16]
Indices = NDArray[np.intp]

# How far from its head a phrase may begin and end, in tokens, with a probability of its own.
BACK, ONWARD = 16, 48
# The log-probability of an edge beyond that, and the least of any.
UNLIKELY = -8.0


@dataclass(frozen=True, slots=True)
class Pointers:
    """A row for each token, in half precision, since a long document holds them all."""

    # The log-probability that the phrase begins 0, 1, 2... tokens back, and that it ends so many on.
    firsts: Halves
    lasts: Halves
    queries: Halves
    keys: Halves
    # A token's liking for an antecedent at each distance, less its score for having none.
    distances: Halves
    same_word: Halves
    as_antecedent: Halves

    @classmethod
    def empty(cls, count: int) -> "Pointers":
        widths = (BACK, ONWARD, POINTER_WIDTHS["link"], POINTER_WIDTHS["link"], DISTANCES, 1, 1)
        return cls(*(np.empty((count, width), np.float16) for width in widths))

    def keep_links(self, out: Mapping[str, NDArray[np.float32]], here: slice) -> None:
        self.queries[here], self.keys[here] = out["link query"], out["link key"]
        self.distances[here] = out["link distance"] - out["no antecedent"][:, :1]
        self.same_word[here], self.as_antecedent[here] = out["same word"], out["antecedent"]

    def odds_table(self, later: Indices, earlier: Indices, words: NDArray[np.uint32]) -> NDArray[np.float32]:
        """For each of `later`, the log-odds of each of `earlier` as its antecedent, against having none."""
        products = self.queries[later].astype(np.float32) @ self.keys[earlier].astype(np.float32).T
        odds = self._odds(products, later[:, None], earlier[None], words)
        return np.where(later[:, None] > earlier, odds, np.float32(2 * UNLIKELY))

    def pair_odds(self, some: Indices, others: Indices, words: NDArray[np.uint32]) -> NDArray[np.float32]:
        """The same for pairs of tokens, whichever of the two comes first."""
        later, earlier = np.maximum(some, others), np.minimum(some, others)
        # Widening half precision is slow, so each token's row is widened once.
        (askers, asking), (offers, offered) = (np.unique(side, return_inverse=True) for side in (later, earlier))
        queries, keys = self.queries[askers].astype(np.float32), self.keys[offers].astype(np.float32)
        odds = self._odds(np.einsum("ij,ij->i", queries[asking], keys[offered]), later, earlier, words)
        return np.where(later > earlier, np.maximum(odds, 2 * UNLIKELY), np.float32(UNLIKELY))

    def _odds(
        self, products: NDArray[np.float32], later: Indices, earlier: Indices, words: NDArray[np.uint32]
    ) -> NDArray[np.float32]:
        products += self.distances[later, distance_classes("link", later, earlier)]
        products += self.same_word[later, 0].astype(np.float32) * (words[later] == words[earlier])
        return np.asarray(products + self.as_antecedent[earlier, 0].astype(np.float32))

    def edge_chances(self, heads: Indices, edges: Indices, *, right: bool) -> NDArray[np.float32]:
        """The log-probability that the phrase of each head has this first token, or this last one."""
        table, steps = self.lasts if right else self.firsts, edges - heads if right else heads - edges
        within = (steps >= 0) & (steps < table.shape[1])
        chances = table[heads, np.where(within, steps, 0)].astype(np.float32)
        return np.where(within, np.maximum(chances, UNLIKELY), np.float32(UNLIKELY))
