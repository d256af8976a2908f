"""How alike the contexts of summaries are, in several views, as matrices over all pairs."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from samewho.core.summary import Member, Statistics
from samewho.entities.bisection import Items, Similarity
from samewho.entities.hashing import HASH_BITS, hash_terms, idf_of
from samewho.lexicon.terms import terms

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Matrix = NDArray[np.float32]

# "near" is CROCS's basic summary as a bag of words, and "phrases" its keyphrases: descriptions, labels and the names in
# the same sentences. "document" and "names" widen both to the whole document. "role" is the descriptions alone.
VIEWS = ("near", "phrases", "document", "names", "role")
# A long document is represented by this many sentences around the mentions.
MOST_SENTENCES = 80
# Below this many cells a dense product is quicker than setting up a sparse one.
_DENSE = 400_000
# A term that more than this share of the members hold is multiplied densely in any case.
_COMMON = 1 / 12
# One integer holds an occurrence's view, term and member, so that one sort counts them all.
_MEMBER_BITS = 22
# Members are hashed this many at a time, which keeps the arrays in the processor's cache.
_AT_A_TIME = 200


@lru_cache(maxsize=1 << 15)
def _joined_terms(phrase: str) -> str:
    return " ".join(terms(phrase))


def _of_phrases(phrases: Iterable[str]) -> str:
    return " ".join(map(_joined_terms, phrases))


def bags(member: Member) -> tuple[str, ...]:
    """The terms of each view, with spaces between."""
    summary, neighbours = member.summary, member.neighbours
    document = lines = member.sentences
    own = summary.sentences[:MOST_SENTENCES]
    if len(lines) > MOST_SENTENCES:
        reach = MOST_SENTENCES // (2 * max(len(own), 1)) + 1
        around = {n for at in own or [0] for n in range(max(at - reach, 0), min(at + reach + 1, len(lines)))}
        document, neighbours = [lines[n] for n in around], member.named_in(around)
    role = _of_phrases([*summary.descriptions, summary.within])
    labels = _of_phrases(summary.link.labels) if summary.link else ""
    return (
        " ".join([*map(lines.__getitem__, own), labels]),
        f"{role} {labels} {_of_phrases([other.name for other in member.named_in(own)])}",
        " ".join(document),
        _of_phrases([other.name for other in neighbours]),
        role,
    )


def _occurrences(members: Sequence[Member]) -> NDArray[np.int64]:
    """Sorted by view, term and member. The members' own names say nothing of which namesake they are."""
    own, parts = _of_phrases({member.summary.name for member in members}), []
    for first in range(0, len(members), _AT_A_TIME):
        hashes, sizes = hash_terms(
            [own, *(bag for member in members[first : first + _AT_A_TIME] for bag in bags(member))]
        )
        ignored, hashes = hashes[: sizes[0]], hashes[sizes[0] :]
        kept = (hashes != ignored[:, None]).all(0) if len(ignored) < 20 else np.isin(hashes, ignored, invert=True)
        member, view = np.divmod(np.arange(len(sizes) - 1), len(VIEWS))
        parts.append(
            (hashes << _MEMBER_BITS | (view << HASH_BITS + _MEMBER_BITS | first + member).repeat(sizes[1:]))[kept]
        )
    found = np.concatenate(parts)
    found.sort()
    return found


def _runs(values: NDArray[np.int64]) -> tuple[Items, Items]:
    """Where each run of equal values starts, and its length."""
    edges = np.ones(len(values) + 1, np.bool_)
    np.not_equal(values[1:], values[:-1], out=edges[1:-1])
    starts = edges.nonzero()[0]
    return starts[:-1], starts[1:] - starts[:-1]


class Vectors:
    """Unit tf-idf vectors, with damped counts. A term that one member alone holds counts only toward its length."""

    def __init__(self, members: Sequence[Member], statistics: Statistics) -> None:
        self._count = count = len(members)
        found = _occurrences(members)
        starts, counts = _runs(found)
        found = found[starts]
        rows, term = found & (1 << _MEMBER_BITS) - 1, found >> _MEMBER_BITS
        starts, holders = _runs(term)
        idf = idf_of(term[starts] & (1 << HASH_BITS) - 1, statistics)
        weights = (1 + np.log(counts, dtype=np.float32)) * idf.repeat(holders)
        vector = (term >> HASH_BITS) * count + rows
        weights /= np.sqrt(np.bincount(vector, weights * weights))[vector]
        # For each view, each member's number of distinct terms.
        self.lengths = np.bincount(vector, minlength=len(VIEWS) * count).reshape(len(VIEWS), count)
        shared = (holders > 1).repeat(holders)
        self._rows, self._weights = rows[shared], weights[shared]
        self._holders = holders[holders > 1]
        self._first_columns = (term[starts[holders > 1]] >> HASH_BITS).searchsorted(np.arange(len(VIEWS) + 1)).tolist()

    # OpenBLAS's AVX-512 kernel for narrow matrices can flag stale values in lanes that it then discards.
    @np.errstate(invalid="ignore")
    def cosines(self, rows: Items, columns: Items) -> Matrix:
        """Indexed by view, row and column."""
        found = np.empty((len(VIEWS), len(rows), len(columns)), np.float32)
        if self._count * len(self._holders) <= _DENSE:
            matrix = np.zeros((self._count, len(self._holders)), np.float32)
            matrix[self._rows, np.arange(len(self._holders)).repeat(self._holders)] = self._weights
            left, right = matrix[rows], matrix[columns]
            for view, (first, last) in enumerate(pairwise(self._first_columns)):
                np.matmul(left[:, first:last], right[:, first:last].T, out=found[view])
        else:
            by_term, common = self._by_term(), self._holders > _COMMON * self._count
            for view, (first, last) in enumerate(pairwise(self._first_columns)):
                dense, sparse = (
                    by_term[first + some.nonzero()[0]] for some in (common[first:last], ~common[first:last])
                )
                found[view] = dense[:, rows].toarray().T @ dense[:, columns].toarray()
                found[view] += (sparse[:, rows].T.tocsr() @ sparse[:, columns]).toarray()
        row, column = (rows[:, None] == columns).nonzero()
        found[:, row, column] = self.lengths[:, rows[row]] > 0
        return found

    def _by_term(self) -> "csr_array[np.float32]":
        from scipy.sparse import csr_array

        starts = np.concatenate([[0], self._holders.cumsum()])
        return csr_array((self._weights, self._rows, starts), shape=(len(self._holders), self._count))

    def among(self) -> "SparseVectors":
        return SparseVectors(self._by_term().T.tocsr())


class SparseVectors:
    """Some members' vectors, for bisection. Their similarity is the sum of the views' cosines."""

    def __init__(self, matrix: "csr_array[np.float32]") -> None:
        self._matrix = matrix

    def take(self, items: Items) -> "SparseVectors":
        matrix = self._matrix[items]
        return SparseVectors(matrix[:, (np.bincount(matrix.indices, minlength=matrix.shape[1]) > 1).nonzero()[0]])

    def similarity(self) -> Similarity:
        by_term = self._matrix.T.tocsr()
        return lambda rows, columns: (self._matrix[columns] @ by_term).toarray().T[rows]
