"""How alike the contexts of summaries are, in several views, as matrices over all pairs."""

import zlib
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from samewho.entities.bisection import Items, Similarity
from samewho.lexicon.terms import terms, terms_of_name
from samewho.model.summary import Member, Neighbour, Statistics

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Matrix = NDArray[np.float32]

# "near" is CROCS's basic summary as a bag of words, and "phrases" its keyphrases: descriptions, labels and the names in
# the same sentences. "document" and "cast" widen both to the whole document. "role" is the descriptions alone.
VIEWS = ("near", "phrases", "document", "cast", "role")
# A long document is represented by this many sentences around the mentions.
MOST_SENTENCES = 80
# Among a few documents, any word that two share would look common. So idf counts this many more, which share nothing.
UNSEEN_DOCUMENTS = 20
# Below this many cells a dense product is quicker than setting up a sparse one.
_DENSE = 400_000
# A term that more than this share of the members hold is multiplied densely in any case.
_COMMON = 1 / 12
# One integer holds an occurrence's view, term, member and idf, so that one sort counts them all.
_TERM_BITS, _MEMBER_BITS, _IDF_BITS = 29, 21, 10
_IDF_STEP = 1 / 50


def _names(neighbours: Iterable[Neighbour]) -> list[str]:
    return [term for other in neighbours for term in terms_of_name(other.name)]


def bags(member: Member) -> tuple[list[str], ...]:
    """The terms of each view."""
    summary, sentences = member.summary, member.sentences
    own = sorted(set(summary.sentences[:MOST_SENTENCES]))
    document, cast = sentences, member.cast
    if len(sentences) > MOST_SENTENCES:
        reach = MOST_SENTENCES // (2 * max(len(own), 1)) + 1
        around = {n for at in own or [0] for n in range(max(at - reach, 0), min(at + reach + 1, len(sentences)))}
        document, cast = [sentences[n] for n in sorted(around)], member.named_in(around)
    role = terms(" ".join([*summary.descriptions, summary.within]))
    labels = [term for label in summary.link.labels for term in terms_of_name(label)] if summary.link else []
    return (
        [*chain.from_iterable(map(sentences.__getitem__, own)), *labels],
        role + labels + _names(member.named_in(own)),
        list(chain.from_iterable(document)),
        _names(cast),
        role,
    )


class _Codes(dict[str, int]):
    """Each term's hash and idf, in their bits."""

    def __init__(self, statistics: Statistics) -> None:
        self._idf = Statistics(statistics.documents + UNSEEN_DOCUMENTS, statistics.frequencies).idf

    def __missing__(self, term: str) -> int:
        steps = min(max(round(self._idf(term) / _IDF_STEP), 1), (1 << _IDF_BITS) - 1)
        code = self[term] = zlib.crc32(term.encode()) % (1 << _TERM_BITS) << _MEMBER_BITS + _IDF_BITS | steps
        return code


_codes: WeakKeyDictionary[Statistics, _Codes] = WeakKeyDictionary()


def _occurrences(members: Sequence[Member], statistics: Statistics) -> NDArray[np.int64]:
    """Sorted by view, term and member. The members' own names say nothing of which namesake they are."""
    if statistics not in _codes:
        _codes[statistics] = _Codes(statistics)
    code, sizes = _codes[statistics].__getitem__, []

    def all_terms() -> Iterable[list[str]]:
        for member in members:
            for bag in bags(member):
                sizes.append(len(bag))
                yield bag

    found = np.fromiter(map(code, chain.from_iterable(all_terms())), np.int64)
    own = {code(term) for name in {member.summary.name for member in members} for term in terms_of_name(name)}
    kept = np.isin(found, list(own), invert=True)
    member, view = np.divmod(np.arange(len(sizes)), len(VIEWS))
    found |= (view << _TERM_BITS + _MEMBER_BITS + _IDF_BITS | member << _IDF_BITS).repeat(sizes)
    found = found[kept]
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
        found = _occurrences(members, statistics)
        starts, counts = _runs(found)
        found = found[starts]
        weights = (1 + np.log(counts)) * (found & (1 << _IDF_BITS) - 1)
        rows, term = found >> _IDF_BITS & (1 << _MEMBER_BITS) - 1, found >> _MEMBER_BITS + _IDF_BITS
        vector = (term >> _TERM_BITS) * count + rows
        weights /= np.sqrt(np.bincount(vector, weights * weights))[vector]
        # For each view, each member's number of distinct terms.
        self.lengths = np.bincount(vector, minlength=len(VIEWS) * count).reshape(len(VIEWS), count)
        starts, holders = _runs(term)
        shared = (holders > 1).repeat(holders)
        self._rows, self._weights = rows[shared], weights[shared].astype(np.float32)
        self._holders = holders[holders > 1]
        self._first_columns = (term[starts[holders > 1]] >> _TERM_BITS).searchsorted(np.arange(len(VIEWS) + 1)).tolist()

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

    def among(self) -> "Part":
        return Part(self._by_term().T.tocsr())


class Part:
    """Some members' vectors, for bisection. Their similarity is the sum of the views' cosines."""

    def __init__(self, matrix: "csr_array[np.float32]") -> None:
        self._matrix = matrix

    def take(self, items: Items) -> "Part":
        matrix = self._matrix[items]
        return Part(matrix[:, (np.bincount(matrix.indices, minlength=matrix.shape[1]) > 1).nonzero()[0]])

    def similarity(self) -> Similarity:
        by_term = self._matrix.T.tocsr()
        return lambda rows, columns: (self._matrix[columns] @ by_term).toarray().T[rows]
