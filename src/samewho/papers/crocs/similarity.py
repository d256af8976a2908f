"""The similarity of two semantic summaries (section 5), computed for the pairs that clustering asks about."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from samewho.core.summary import Statistics
from samewho.entities.bisection import Items, Matrix
from samewho.names.phrases import partial_match, positions
from samewho.papers.crocs.semsums import Phrase, Semsum

Key = TypeVar("Key", bound=Hashable)

# Pairs of a keyphrase and a text whose cover is remembered: about 100 MB.
_COVERS_KEPT = 1 << 19


def _rows(rows: Sequence[Mapping[Key, float]], columns: Mapping[Key, int]) -> "csr_array[np.float64]":
    values = np.fromiter(chain.from_iterable(row.values() for row in rows), np.float64)
    places = np.fromiter((columns[key] for row in rows for key in row), np.intp)
    return csr_array((values, places, np.cumsum([0, *map(len, rows)])), shape=(len(rows), len(columns)))


def _scaled(weights: Mapping[Key, float], power: int) -> dict[Key, float]:
    """With a sum of 1 if `power` is 1, and a length of 1 if it is 2."""
    norm = sum(weight**power for weight in weights.values()) ** (1 / power)
    return {key: weight / norm for key, weight in weights.items()}


class Similarities:
    """α times the tf-idf cosine plus 1 − α times the keyphrase score: from 0 to 1, and 1 for a summary with itself."""

    def __init__(self, semsums: Sequence[Semsum], statistics: Statistics, alpha: float, gamma: float) -> None:
        self._alpha, self._gamma = alpha, gamma
        bags = [Counter(chain.from_iterable(semsum.text)) for semsum in semsums]
        self._phrases: list[Phrase] = list(dict.fromkeys(phrase for s in semsums for phrase in s.keyphrases))
        self._idf = idf = {term: statistics.idf(term) for term in dict.fromkeys(chain(*bags, *self._phrases))}
        vocabulary = {term: number for number, term in enumerate(idf)}

        self._words = _rows([_scaled({w: tf * idf[w] for w, tf in bag.items()}, 2) for bag in bags], vocabulary)
        # A phrase is at least as rare as its rarest word.
        weights = [{p: tf * max(map(idf.__getitem__, p)) for p, tf in s.keyphrases.items()} for s in semsums]
        self._keyphrases = _rows(weights, {p: n for n, p in enumerate(self._phrases)})
        self._totals = np.array([sum(w.values()) or 1.0 for w in weights])
        # Each word of a phrase is worth 2 plus its share of the weight. So one product with the words that a text holds
        # tells both whether it holds several of them, and the share of the one where it does not.
        self._phrase_words = _rows([_scaled({w: idf[w] for w in p}, 1) for p in self._phrases], vocabulary)
        self._phrase_words.data += 2
        self._holds = _rows([dict.fromkeys(bag, 1.0) for bag in bags], vocabulary)
        self._positions = [positions(semsum.text) for semsum in semsums]
        self._cover = lru_cache(_COVERS_KEPT)(self._partial_match)

    def __call__(self, rows: Items, columns: Items) -> Matrix:
        found = np.zeros((len(rows), len(columns)))
        if self._alpha > 0:
            found += self._alpha * self.cosines(rows, columns)
        if self._alpha < 1:
            forth = self.keyphrase_scores(rows, columns)
            back = forth if np.array_equal(rows, columns) else self.keyphrase_scores(columns, rows)
            # The paper's sum has no bound. Divided by its owner's weight alone, it would make a summary with one
            # keyphrase a perfect match for every text that holds it.
            scale = np.sqrt(np.outer(self._totals[rows], self._totals[columns]))
            found += (1 - self._alpha) * np.minimum(np.maximum(forth, back.T) / scale, 1)
        found[rows[:, None] == columns] = 1
        return found

    def cosines(self, rows: Items, columns: Items) -> Matrix:
        return (self._words[rows] @ self._words[columns].T).toarray()

    def keyphrase_scores(self, owners: Items, texts: Items) -> Matrix:
        """sim(G1|G2): the weighted matches of the keyphrases of each of `owners` in each of `texts`."""
        weights = self._keyphrases[owners]
        phrases, places = np.unique(weights.indices, return_inverse=True)
        matches = (self._phrase_words[phrases] @ self._holds[texts].T).tocoo()
        several = matches.data > 4
        scores = (matches.data - 2) ** (1 + self._gamma)
        pairs = phrases[matches.row[several]].tolist(), texts[matches.col[several]].tolist()
        scores[several] = list(map(self._cover, *pairs))
        matches.data = scores
        return (
            csr_array((weights.data, places, weights.indptr), shape=(len(owners), len(phrases))) @ matches
        ).toarray()

    def _partial_match(self, phrase: int, text: int) -> float:
        return partial_match(self._phrases[phrase], self._positions[text], self._idf.__getitem__, self._gamma)
