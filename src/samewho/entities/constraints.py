"""A person's decisions, laid over the groups that clustering found.

A summary that decisions attach to bears a label: the last decision about it, and its side in a split. Those with one
label are always together. Any other summary follows the labelled ones that it was clustered with.
Assigned mentions are a summary of their own, which follows its target until a later decision gives it a label.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from samewho.core.decisions import BINDING, DESCRIBING, MOVED, SOURCE, TARGET, Constraint

# Given some summaries and several groups, tells which group each summary is most like.
Choose = Callable[[Sequence[int], Sequence[Sequence[int]]], Sequence[int]]


class Label(NamedTuple):
    decision: int
    side: int
    rejected: bool


class Outcome(NamedTuple):
    groups: list[list[int]]
    # The decision that placed a summary. One that is in none of the groups is not an entity.
    decisions: dict[int, int]


def labels_of(constraints: Iterable[Constraint]) -> dict[int, Label]:
    return {
        summary: Label(constraint.number, side if constraint.kind == "split" else 0, constraint.kind == "reject")
        for constraint in constraints
        for side, summaries in enumerate(constraint.sides)
        for summary in summaries
    }


def _claims(
    groups: Sequence[Sequence[int]], constraints: Sequence[Constraint], labels: dict[int, Label]
) -> list[list[Label]]:
    """The labels that each group follows.

    What a person took for one thing speaks for the group that holds most of it, and for any that it is half of. So a
    summary that clustering has since put among many strangers is taken back, and does not bring them along.
    """
    home = {summary: n for n, group in enumerate(groups) for summary in group if summary in labels}
    histories: dict[int, tuple[tuple[int, int], ...]] = dict.fromkeys(home, ())
    for constraint in constraints:
        for side, summaries in enumerate(constraint.sides):
            for summary in summaries:
                histories[summary] += ((constraint.number, side),)
    homes: dict[tuple[Label, object], Counter[int]] = defaultdict(Counter)
    for summary, history in histories.items():
        homes[labels[summary], history][home[summary]] += 1
    main = {(counts.most_common(1)[0][0], label) for (label, _), counts in homes.items()}
    claims: list[list[Label]] = [[] for _ in groups]
    for (n, label), count in Counter((n, labels[summary]) for summary, n in home.items()).most_common():
        if (n, label) in main or 2 * count >= len(groups[n]):
            claims[n].append(label)
    return claims


def _unite(
    claims: Iterable[Sequence[Label]], constraints: Sequence[Constraint], labels: dict[int, Label]
) -> dict[Label, Label]:
    """Labels that one group follows become one, unless a person has kept them apart."""
    apart: set[tuple[Label, Label]] = set()
    for constraint in constraints:
        if constraint.kind == "split":
            stayed, left = ({labels[summary] for summary in side} for side in constraint.sides)
            apart.update(product(stayed, left), product(left, stayed))
    families = {label: {label} for label in labels.values()}
    for claim in claims:
        for a, b in product(claim, repeat=2):
            free = a.rejected == b.rejected and apart.isdisjoint(product(families[a], families[b]))
            if families[a] is not families[b] and free:
                family = families[a] | families[b]
                families.update(dict.fromkeys(family, family))
    return {label: min(family) for label, family in families.items()}


def constrain(groups: Sequence[Sequence[int]], constraints: Sequence[Constraint], choose: Choose) -> Outcome:
    """`constraints` come oldest first, and all their summaries are in `groups`."""
    outcome = _bind(groups, [constraint for constraint in constraints if constraint.kind in BINDING], choose)
    return _assign(outcome, [constraint for constraint in constraints if constraint.kind == "assign"])


def _assign(outcome: Outcome, assignments: Sequence[Constraint]) -> Outcome:
    """Where clustering has since parted a target, the mentions go with most of it, and in a tie with its first."""
    groups, decisions = outcome
    home = {summary: n for n, group in enumerate(groups if assignments else ()) for summary in group}
    for assignment in assignments:
        for moved in (summary for summary in assignment.sides[MOVED] if summary not in decisions):
            decisions[moved] = assignment.number
            targets = Counter(home[summary] for summary in assignment.sides[TARGET] if summary in home)
            if targets or assignment.destination == "nobody":
                groups[home.pop(moved)].remove(moved)
            if targets:
                home[moved] = targets.most_common(1)[0][0]
                groups[home[moved]].append(moved)
    return Outcome([group for group in groups if group], decisions)


def _bind(groups: Sequence[Sequence[int]], constraints: Sequence[Constraint], choose: Choose) -> Outcome:
    labels = labels_of(constraints)
    claims = _claims(groups, constraints, labels)
    family = _unite(claims, constraints, labels)
    found: dict[Label, list[int]] = defaultdict(list)
    untouched = []
    for group, claim in zip(groups, claims, strict=True):
        candidates: dict[Label, list[int]] = defaultdict(list)
        for summary in filter(labels.__contains__, group):
            candidates[family[labels[summary]]].append(summary)
        for label, labelled in candidates.items():
            found[label] += labelled
        followers = [summary for summary in group if summary not in labels]
        leaders = list(dict.fromkeys(family[label] for label in claim))
        if not leaders:
            untouched += [followers] if followers else []
        elif len(leaders) == 1:
            found[leaders[0]] += followers
        elif followers:
            for summary, n in zip(followers, choose(followers, [candidates[label] for label in leaders]), strict=True):
                found[leaders[n]].append(summary)
    decisions = {summary: label.decision for label, group in found.items() if label.rejected for summary in group}
    decisions |= {summary: label.decision for summary, label in labels.items()}
    return Outcome(untouched + [group for label, group in found.items() if not label.rejected], decisions)


def bearers(
    groups: Sequence[Sequence[int]], ids: Mapping[int, str], constraints: Sequence[Constraint]
) -> dict[int, list[int]]:
    """For each group that holds a summary of any decision, the decisions that bear on it.

    A new name or type goes to one group: that which kept the id, or else that with the most of its summaries.
    """
    anchored = {summary for constraint in constraints for side in constraint.sides for summary in side}
    home = {summary: n for n, group in enumerate(groups) for summary in group if summary in anchored}
    found: dict[int, list[int]] = {n: [] for n in home.values()}
    for constraint in constraints:
        counts = Counter(home[summary] for side in constraint.sides for summary in side if summary in home)
        ranked = sorted((ids[n] != constraint.entity, -count, n) for n, count in counts.items())
        for *_, n in ranked[: 1 if constraint.kind in DESCRIBING else None]:
            found[n].append(constraint.number)
    return found


def _moved_by(constraint: Constraint, summaries: Container[int]) -> bool:
    return constraint.kind == "assign" and any(summary in summaries for summary in constraint.sides[MOVED])


def contradicted(constraint: Constraint, earlier: Iterable[Constraint]) -> list[int]:
    """The earlier decisions about the same summaries that a new one goes against."""
    side_of = {summary: n for n, side in enumerate(constraint.sides) for summary in side}

    def crosses(other: Constraint) -> bool:
        """Whether two summaries are on different sides in both decisions."""
        pairs = {(n, side_of[s]) for n, side in enumerate(other.sides) for s in side if s in side_of}
        return any(a[0] != b[0] and a[1] != b[1] for a, b in product(pairs, repeat=2))

    def against(other: Constraint) -> bool:
        if constraint.kind == "reject":
            return other.kind in ("merge", *DESCRIBING) or _moved_by(other, side_of)
        if constraint.kind in DESCRIBING:
            return other.kind == constraint.kind and other.value != constraint.value
        if constraint.kind == "assign":
            return _moved_by(other, constraint.sides[SOURCE])
        if constraint.kind == "split" and other.destination == "entity":
            return crosses(other._replace(sides=other.sides[:SOURCE]))
        return {constraint.kind, other.kind} == {"merge", "split"} and crosses(other)

    return [other.number for other in earlier if against(other)]
