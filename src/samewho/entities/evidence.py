"""The evidence that two summaries are of one entity, for all pairs at once."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from samewho.core.summary import Member, Statistics, Summary
from samewho.entities.blocking import compare_typed
from samewho.entities.calibration import Features
from samewho.entities.occupations import jobs, occupations
from samewho.entities.similarity import VIEWS, Matrix, Vectors
from samewho.lexicon.nouns import is_a_kind
from samewho.names import has_many_bearers

# Documents that are this alike are copies of one article.
COPY = 0.9
# The other names of the whole document add nothing to these. They serve bisection.
_WEIGHED_VIEWS = ("near", "phrases", "document", "role")


class Sample(NamedTuple):
    """Some members that stand for a cluster of `size` summaries."""

    size: int
    members: Sequence[Member]


@dataclass(frozen=True, slots=True)
class Evidence:
    """Matrices with a row for each member on one side, and a column for each on the other."""

    features: Features
    cosines: Matrix
    # Pairs that cannot be one entity, by cause and in all.
    causes: dict[str, NDArray[np.bool_]]
    conflicts: NDArray[np.bool_]
    statistics: Statistics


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
    found = [[compare_typed(a, b) for b in right[1:]] for a in left[1:]]
    scores = np.array([[match.score for match in line] for line in found], np.float32)
    conflicts = np.array([[match.relation == "conflict" for match in line] for line in found])
    return scores[row - 1][:, column - 1], conflicts[row - 1][:, column - 1]


_ATTRIBUTES = (
    *("link", "linked", "place", "gender", "personal", "language", "document", "team", "country", "address"),
    *("guess", "setting"),
)


def _match(s: Summary) -> tuple[str, float]:
    return (s.link.id, s.link.confidence) if s.link else s.guess or ("", 0.0)


@np.errstate(invalid="ignore")  # as on `Vectors.cosines`
def _share_a_job(summaries: Sequence[Summary], rows: NDArray[np.intp], columns: NDArray[np.intp]) -> NDArray[np.bool_]:
    found = [jobs(summary) for summary in summaries]
    places = {job: n for n, job in enumerate(set[int]().union(*found))}
    held = np.zeros((len(summaries), len(places)), np.float32)
    for n, own in enumerate(found):
        held[n, [places[job] for job in own]] = 1
    return np.asarray(held[rows] @ held[columns].T > 0)


def _attributes(s: Summary) -> tuple[Hashable, ...]:
    """An empty one is unknown."""
    link, personal = s.link and s.link.id, (s.type == "PER",)
    team = (
        "team" if s.team else "place" if s.type == "LOC" or s.adjective or (s.link and s.link.type == "LOC") else None
    )
    country = s.within if s.within and is_a_kind(s.name, s.lang) else None
    return (
        link,
        (bool(link),),
        s.within.lower(),
        s.gender,
        personal,
        s.lang,
        s.document,
        team,
        country,
        s.addresses[:1] or None,
        _match(s)[0],
        s.country,
    )


def gather(
    members: Sequence[Member], statistics: Statistics, rows: NDArray[np.intp], columns: NDArray[np.intp]
) -> Evidence:
    summaries = [member.summary for member in members]
    vectors = Vectors(members, statistics)
    cosines, lengths = vectors.cosines(rows, columns), vectors.lengths

    attributes = map(_attributes, summaries)
    places: dict[Hashable, int] = {None: 0, "": 0}
    numbers = np.array([[places.setdefault(value, len(places)) for value in each] for each in attributes], np.int32).T
    left, right = numbers[:, rows, None], numbers[:, None, columns]
    # Where both have an attribute and it is the same, and where it differs.
    equal, both = left == right, (left > 0) & (right > 0)
    same, other = (dict(zip(_ATTRIBUTES, found, strict=True)) for found in (equal & both, ~equal & both))
    scores, conflicts = name_table(summaries, rows, columns)
    role = lengths[VIEWS.index("role")] > 0
    brevity = 1 / np.sqrt(1 + lengths[VIEWS.index("document")], dtype=np.float32)
    work = np.array([occupations(summary) for summary in summaries], np.int32)
    shared_work = work[rows, None] & work[None, columns] > 0
    both_work = (work[rows, None] > 0) & (work[None, columns] > 0)
    sureness = np.sqrt([_match(summary)[1] for summary in summaries], dtype=np.float32)
    guessed = np.outer(sureness[rows], sureness[columns]) * ~(same["link"] | other["link"])
    features: Features = {
        "bias": 1.0,
        # The root evens out the scale: the step from nothing in common to a little says the most.
        **{view: np.sqrt(cosines[VIEWS.index(view)]) for view in _WEIGHED_VIEWS},
        # Little in common says less where there is little text to have in common.
        "brevity": np.maximum(brevity[rows, None], brevity[None, columns]),
        "both have roles": role[rows, None] & role[None, columns],
        "same field": shared_work,
        "other field": both_work & ~shared_work,
        "name": scores - 1,
        "other gender": other["gender"],
        "one is a person": other["personal"],
        # It has no weight of its own, and tells a merge whether the contexts can be compared at all.
        "other language": other["language"],
        "same document": same["document"],
        "same link": same["link"],
        # The knowledge base knows the name, and did not take this use of it for the same thing.
        "one is linked": other["linked"],
        "same place": same["place"],
        "same guess": same["guess"] * guessed,
        "other guess": other["guess"] * guessed,
        "same country": same["setting"],
        "other country": other["setting"],
        "same job": _share_a_job(summaries, rows, columns),
    }
    common = np.array([bool(summary.addresses) and has_many_bearers(summary.name) for summary in summaries])
    namesakes = other["address"] & (common[rows, None] | common[None, columns])
    causes = {"names": conflicts, "address": namesakes} | {name: other[name] for name in ("link", "team", "country")}
    return Evidence(features, cosines, causes, reduce(or_, causes.values()), statistics)
