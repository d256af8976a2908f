"""Which mention of the response stands for which of the key, by the rules of the CorefUD scorer."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence, Set

import numpy as np
from scipy.optimize import linear_sum_assignment

from samewho.core.sets import DisjointSets
from samewho.scoring.positions import Position
from samewho.scoring.protocol import MentionMatch

# A position in the key, a position in the response, and how well the two agree.
_Candidate = tuple[int, int, float]
_Step = Callable[[dict[int, Position], dict[int, Position]], Iterable[tuple[int, int]]]
# The CorefUD scorer's weight of a right governor and relation, against a right governor alone.
_RELATION_WEIGHT = 10


def identity(place: Position, match: MentionMatch) -> Hashable:
    """What two mentions share when they are the same mention."""
    return place.runs, place.empty_nodes, place.head if match is MentionMatch.HEAD else None


def match_mentions(
    key: Sequence[Position], response: Sequence[Position], match: MentionMatch, *, zeros_by_governor: bool
) -> dict[int, int]:
    """For each position in `response` that has a match, its position in `key`. No side may hold a mention twice."""

    def identical(keys: dict[int, Position], responses: dict[int, Position]) -> list[tuple[int, int]]:
        known = {identity(place, match): k for k, place in keys.items()}
        return [(k, r) for r, place in responses.items() if (k := known.get(identity(place, match))) is not None]

    steps: list[_Step] = [_by_governor, identical] if zeros_by_governor else [identical]
    steps += {MentionMatch.EXACT: [], MentionMatch.HEAD: [_by_head], MentionMatch.PARTIAL: [_by_part]}[match]
    keys, responses = dict(enumerate(key)), dict(enumerate(response))
    matched = {}
    for step in steps:
        for k, r in list(step(keys, responses)):
            matched[r] = k
            del keys[k], responses[r]
    return matched


def _by_governor(keys: dict[int, Position], responses: dict[int, Position]) -> Iterator[tuple[int, int]]:
    dependants = defaultdict(set)
    for r, place in responses.items():
        for governor, _ in place.governors:
            dependants[governor].add(r)
    candidates = [
        (k, r, _agreement_of_governors(place, responses[r]))
        for k, place in keys.items()
        if place.governors
        for r in set().union(*(dependants[governor] for governor, _ in place.governors))
    ]
    return _best(candidates, keys, responses)


def _agreement_of_governors(key: Position, response: Position) -> float:
    words = ({governor for governor, _ in place.governors} for place in (key, response))
    return _RELATION_WEIGHT * _dice(key.governors, response.governors) + _dice(*words)


def _dice(ours: Set[Hashable], theirs: Set[Hashable]) -> float:
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def _by_head(keys: dict[int, Position], responses: dict[int, Position]) -> Iterator[tuple[int, int]]:
    headed = defaultdict(list)
    for r, place in responses.items():
        headed[place.head].append(r)
    candidates = [
        (k, r, place.overlap(responses[r]) / place.size)
        for k, place in keys.items()
        if place.head is not None and place.size
        for r in headed.get(place.head, ())
    ]
    return _best(candidates, keys, responses)


def _by_part(keys: dict[int, Position], responses: dict[int, Position]) -> Iterator[tuple[int, int]]:
    """The response's mention lies inside the key's, and holds its head."""
    written = sorted((place.runs[0][0], r) for r, place in responses.items() if place.runs)
    holders = defaultdict(list)
    for r, place in responses.items():
        for node in place.empty_nodes:
            holders[node].append(r)

    def holding_head(key: Position) -> list[int]:
        if not isinstance(head := key.head, int):
            return holders[head] if head else []
        near = written[bisect_left(written, (key.runs[0][0],)) : bisect_left(written, (head + 1,))]
        return [r for _, r in near if any(start <= head < end for start, end in responses[r].runs)]

    candidates = [
        (k, r, responses[r].size / place.size)
        for k, place in keys.items()
        for r in holding_head(place)
        if place.overlap(responses[r]) == responses[r].size and place.size
    ]
    return _best(candidates, keys, responses)


def _best(
    candidates: Collection[_Candidate], keys: dict[int, Position], responses: dict[int, Position]
) -> Iterator[tuple[int, int]]:
    """The one-to-one choice that agrees most. Rivals are put in text order, so that ties go to the earlier."""
    for rivals in _rival_groups(candidates):
        rows = sorted({k for k, _, _ in rivals}, key=lambda k: _order(keys[k]))
        columns = sorted({r for _, r, _ in rivals}, key=lambda r: _order(responses[r]))
        agreement = {(k, r): value for k, r, value in rivals}
        matrix = np.array([[agreement.get((k, r), 0.0) for r in columns] for k in rows])
        chosen = zip(*linear_sum_assignment(-matrix), strict=True)
        yield from ((rows[row], columns[column]) for row, column in chosen if matrix[row, column] > 0)


def _order(place: Position) -> tuple[object, ...]:
    return place.runs, place.empty_nodes


def _rival_groups(candidates: Collection[_Candidate]) -> Iterable[list[_Candidate]]:
    # Even nodes are the key's mentions, and odd nodes the response's.
    rivals = DisjointSets(node for k, r, _ in candidates for node in (2 * k, 2 * r + 1))
    for k, r, _ in candidates:
        rivals.merge(2 * k, 2 * r + 1)
    groups = defaultdict(list)
    for k, r, agreement in candidates:
        groups[rivals[2 * k]].append((k, r, agreement))
    return groups.values()
