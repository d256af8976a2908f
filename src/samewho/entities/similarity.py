"""How alike the contexts of summaries are, in several views, as matrices over all pairs."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from samewho.lexicon.terms import terms
from samewho.model.summary import Member, Statistics

Matrix = NDArray[np.float32]

# "near" is CROCS's basic summary as a bag of words, and "phrases" its keyphrases: descriptions, labels and the names in
# the same sentences. "document" and "cast" widen both to the whole document. "role" is the descriptions alone.
VIEWS = ("near", "phrases", "document", "cast", "role")
# A long document is represented by this many sentences around the mentions.
MOST_SENTENCES = 80
# Among a few documents, any word that two share would look common. So idf counts this many more, which share nothing.
UNSEEN_DOCUMENTS = 20
# Below this many cells a dense product is quicker than setting up a sparse one.
_DENSE = 200_000


def bags(member: Member) -> tuple[list[str], ...]:
    """The terms of each view."""
    summary, sentences = member.summary, member.sentences
    own = set(summary.sentences[:MOST_SENTENCES])
    around: Iterable[int] = range(len(sentences))
    cast = member.cast
    if len(sentences) > MOST_SENTENCES:
        reach = MOST_SENTENCES // (2 * max(len(own), 1)) + 1
        around = {n for at in own or [0] for n in range(max(at - reach, 0), min(at + reach + 1, len(sentences)))}
        around = sorted(around)
        cast = member.named_in(around)
    role = terms(" ".join([*summary.descriptions, summary.within]))
    labels = terms(" ".join(summary.link.labels)) if summary.link else []
    beside = terms(" ".join(other.name for other in member.named_in(own)))
    return (
        [term for n in sorted(own) for term in sentences[n]] + labels,
        role + labels + beside,
        [term for n in around for term in sentences[n]],
        terms(" ".join(other.name for other in cast)),
        role,
    )


class Vectors:
    """Unit tf-idf vectors, with damped counts. The members' own names say nothing of which namesake they are."""

    def __init__(self, members: Sequence[Member], statistics: Statistics) -> None:
        statistics = Statistics(statistics.documents + UNSEEN_DOCUMENTS, statistics.frequencies)
        names = {term for name in {m.summary.name for m in members} for term in terms(name)}
        self._views = [_Weighted(view, names, statistics) for view in zip(*map(bags, members), strict=True)]

    def lengths(self) -> NDArray[np.intp]:
        """For each view, each member's number of distinct terms."""
        return np.array([np.diff(view.starts) for view in self._views])

    def cosines(self, rows: NDArray[np.intp] | None = None, columns: NDArray[np.intp] | None = None) -> Matrix:
        """Indexed by view, row and column. By default every member is a row and a column."""
        return np.array([view.product(rows, columns) for view in self._views], np.float32)


class _Weighted:
    def __init__(self, bags: Sequence[list[str]], ignored: set[str], statistics: Statistics) -> None:
        numbers: dict[str, int] = {}
        columns: list[int] = []
        counts: list[int] = []
        starts = [0]
        for bag in bags:
            counted = Counter(bag)
            for term in ignored.intersection(counted):
                del counted[term]
            columns += [numbers.setdefault(term, len(numbers)) for term in counted]
            counts += counted.values()
            starts.append(len(columns))
        self.terms, self.starts = list(numbers), np.array(starts)
        index, rows = np.array(columns, np.intp), np.repeat(np.arange(len(bags)), np.diff(starts))
        weights = (1 + np.log(counts)) * np.fromiter(map(statistics.idf, numbers), np.float64)[index]
        weights /= np.sqrt(np.bincount(rows, weights * weights, len(bags)))[rows]
        self.matrix: Matrix | csr_matrix[np.float32]
        if math.prod(shape := (len(bags), len(numbers))) <= _DENSE:
            self.matrix = np.zeros(shape, np.float32)
            self.matrix[rows, index] = weights
        else:
            self.matrix = csr_matrix((weights.astype(np.float32), index, self.starts), shape=shape)

    def product(self, rows: NDArray[np.intp] | None, columns: NDArray[np.intp] | None) -> Matrix:
        left, right = (self.matrix if some is None else self.matrix[some] for some in (rows, columns))
        product = left @ right.T
        return product if isinstance(product, np.ndarray) else product.toarray()
