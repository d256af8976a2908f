"""The evidence that two summaries are of one entity, for all pairs at once."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from samewho.entities.calibration import Features
from samewho.entities.fields import fields
from samewho.entities.similarity import VIEWS, Matrix, Vectors
from samewho.model.summary import Member, Statistics, Summary
from samewho.names import compare, shared_type

# Documents that are this alike are copies of one article.
COPY = 0.9


class Party(NamedTuple):
    """Summaries that are already known to be one entity: how many they are, and a sample that stands for them."""

    size: int
    sample: Sequence[Member]


@dataclass(frozen=True, slots=True)
class Evidence:
    """Matrices with a row for each member on one side, and a column for each on the other."""

    features: Features
    cosines: Matrix
    # Pairs that cannot be one entity, because their names or their matches in a knowledge base differ.
    conflicts: NDArray[np.bool_]


def _numbered(values: Sequence[Hashable]) -> tuple[list[Any], NDArray[np.intp]]:
    """The distinct values, and each one's place among them. None has place 0."""
    places: dict[Hashable, int] = {None: 0}
    numbers = np.array([places.setdefault(value, len(places)) for value in values])
    return list(places), numbers


def name_table(
    summaries: Sequence[Summary], rows: NDArray[np.intp], columns: NDArray[np.intp]
) -> tuple[Matrix, NDArray[np.bool_]]:
    """The score of the two names of each pair, and whether they conflict."""
    (left, row), (right, column) = (
        _numbered([(summaries[n].name, summaries[n].type) for n in side.tolist()]) for side in (rows, columns)
    )
    found = [[compare(a[0], b[0], shared_type(a[1], b[1])) for b in right[1:]] for a in left[1:]]
    scores = np.array([[match.score for match in line] for line in found], np.float32)
    conflicts = np.array([[match.relation == "conflict" for match in line] for line in found])
    return scores[np.ix_(row - 1, column - 1)], conflicts[np.ix_(row - 1, column - 1)]


def gather(
    members: Sequence[Member], statistics: Statistics, rows: NDArray[np.intp], columns: NDArray[np.intp]
) -> Evidence:
    summaries = [member.summary for member in members]
    vectors = Vectors(members, statistics)
    cosines, lengths = vectors.cosines(rows, columns), vectors.lengths()

    def agreement(attribute: Callable[[Summary], Hashable]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Where both have the attribute and it is the same, and where it differs."""
        numbers = _numbered([attribute(summary) or None for summary in summaries])[1]
        left, right = numbers[rows, None], numbers[None, columns]
        return (left == right) & (left > 0), (left != right) & (left * right > 0)

    scores, conflicts = name_table(summaries, rows, columns)
    same_link, other_link = agreement(lambda s: s.link and s.link.id)
    same_place, other_place = agreement(lambda s: s.within.lower())
    role, brevity = lengths[VIEWS.index("role")] > 0, 1 / np.sqrt(1 + lengths[VIEWS.index("document")])
    work = np.array([fields(summary) for summary in summaries])
    shared_work, both_work = work[rows, None] & work[None, columns] > 0, work[rows, None] * work[None, columns] > 0
    features: Features = {
        "bias": 1.0,
        # The root evens out the scale: the step from nothing in common to a little says the most.
        **{view: np.sqrt(np.maximum(cosine, 0)) for view, cosine in zip(VIEWS, cosines, strict=True)},
        # Little in common says less where there is little text to have in common.
        "brevity": np.maximum(brevity[rows, None], brevity[None, columns]),
        "both have roles": role[rows, None] & role[None, columns],
        "same field": shared_work,
        "other field": both_work & ~shared_work,
        "name": scores - 1,
        "other gender": agreement(lambda s: s.gender)[1],
        "one is a person": agreement(lambda s: (s.type == "PER",))[1],
        "other type": agreement(lambda s: s.type)[1],
        "other language": agreement(lambda s: s.lang)[1],
        "same document": agreement(lambda s: s.document)[0],
        "same link": same_link,
        "same place": same_place,
        "other place": other_place,
    }
    return Evidence(features, cosines, conflicts | other_link)
