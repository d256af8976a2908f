"""Records of one name are grouped first. Then each group, the fullest names first, joins one of another name or none.

`choose` takes each step, so that the weights are fitted on the very options that they will meet.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from heapq import nlargest
from itertools import groupby
from typing import NamedTuple

from samewho.core.results import Reason
from samewho.entities.calibration import Weights
from samewho.entities.records.evidence import Group, Record, conflict, other_name_features, pooled, same_name_features
from samewho.names import Match, compare, keys, shared_type

# The two sets of weights.
SAME_NAME, OTHER_NAME = "records of one name", "records of two names"
# A record is weighed against this many groups, those whose descriptions are most like its own.
_WEIGHED = 5
# And only the first so many under a key or a name are looked at, which bounds the time for a very common name.
_LOOKED_AT = 60
_LINKED = Match(True, 1.0, None, "equal")
_SHOWN = 5
_LEAST_REASON = 0.1
_TOPICS = {
    "words": ("shared words",),
    "Their lines of work agree.": ("same field",),
    "Their types differ.": ("other type", "one is a person"),
    "A knowledge base takes both for the same.": ("same link",),
    "A knowledge base knows only one of them.": ("one is linked",),
    "Other entities have such a name too.": ("rivals",),
    "Several records have that name.": ("size",),
}
_TOPIC_OF = {feature: topic for topic, own in _TOPICS.items() for feature in own}


class Option(NamedTuple):
    record: Record
    group: Group
    # The group's name that the record's matches.
    name: str
    model: str
    features: dict[str, float]
    conflict: str | None
    # The rarest terms that the descriptions have in common.
    shared: list[str]

    @classmethod
    def of(cls, record: Record, group: Group, name: str, model: str, features: dict[str, float]) -> "Option":
        shared = nlargest(_SHOWN, filter(group.words.__contains__, record.vector), key=record.vector.__getitem__)
        return cls(record, group, name, model, features, conflict(record, group), shared)

    def odds(self, weights: Weights) -> float:
        own = weights[self.model]
        return sum([own[name] * value for name, value in self.features.items() if value])


# From a record, or the first of a group, and its options, to the group that it joins.
Chooser = Callable[[Record, Sequence[Option]], Group | None]


def _likeliest(record: Record, groups: Sequence[Group]) -> list[Group]:
    if len(groups) <= _WEIGHED:
        return list(groups)
    return nlargest(_WEIGHED, groups, key=lambda group: (group.cosine(record), len(group.records)))


def _by_name(records: Sequence[Record], choose: Chooser) -> Iterator[Group]:
    """Sorted, so that the result does not depend on the order in which they were given."""
    ordered = sorted(
        records,
        key=lambda r: (-len(r.name), r.name.casefold(), not r.kind, -len(r.vector), [*r.vector], r.type or "", r.name),
    )
    for _, own in groupby(ordered, lambda record: record.name.casefold()):
        groups: list[Group] = []
        for record in own:
            options = [
                Option.of(record, group, record.name, SAME_NAME, same_name_features(record, group))
                for group in _likeliest(record, groups[:_LOOKED_AT])
            ]
            if not (group := choose(record, options)):
                groups.append(group := Group())
            group.add(record)
        yield from groups


class _Entities:
    """The groups so far, found by their names and their links."""

    def __init__(self) -> None:
        self._by_name: dict[tuple[str, str | None], list[Group]] = {}
        self._by_link: dict[str, Group] = {}
        self._filed: dict[int, list[tuple[str, str | None]]] = defaultdict(list)

    def _alike(self, name: str, type: str | None) -> Iterator[tuple[tuple[str, str | None], Match]]:
        """It files the name too."""
        own, filed = keys(name, None if type == "MISC" else type), self._filed
        others = dict.fromkeys(
            other for key in map(hash, own.lookup) if key in filed for other in filed[key][:_LOOKED_AT]
        )
        if (name, type) not in self._by_name:
            self._by_name[name, type] = []
            for key in map(hash, own.filed):
                filed[key].append((name, type))
        for other in (other for other in others if other[0].casefold() != name.casefold()):
            if match := compare(name, other[0], shared_type(type, other[1])):
                yield other, match

    def options(self, record: Record) -> list[Option]:
        found: dict[Group, tuple[str, Match]] = {}
        if linked := self._by_link.get(record.link):
            found[linked] = linked.records[0].name, _LINKED
        for (name, type), match in sorted(self._alike(record.name, record.type), key=lambda each: -each[1].score):
            for group in self._by_name[name, type][:_LOOKED_AT]:
                # A surname that has joined Tom Kessler is no way in for anyone who is not short for him.
                if type != "PER" or name == group.records[0].name or compare(record.name, group.records[0].name, "PER"):
                    found.setdefault(group, (name, match))
        return [
            Option.of(
                record,
                group,
                found[group][0],
                OTHER_NAME,
                other_name_features(record, group, *found[group], len(found)),
            )
            for group in _likeliest(record, list(found))
        ]

    def add(self, record: Record, group: Group) -> None:
        if len(own := self._by_name[record.name, record.type]) < _LOOKED_AT and group not in own:
            own.append(group)
        if record.link:
            self._by_link.setdefault(record.link, group)


def group(records: Sequence[Record], choose: Chooser) -> dict[Record, Group]:
    entities, homes = _Entities(), {}
    for own in _by_name(records, choose):
        whole = pooled(own) if own.records[1:] else own.records[0]
        home = choose(own.records[0], entities.options(whole))
        if home:
            for record in own.records:
                home.add(record)
        entities.add(whole, home or own)
        homes.update(dict.fromkeys(own.records, home or own))
    return homes


def link(records: Sequence[Record], weights: Weights, lean: float = 0.0) -> list[tuple[Group, Option | None, bool]]:
    """Each record's entity, the likeliest option that it had, and whether it took that. `lean` adds to the log-odds."""
    best: dict[Record, tuple[Option, bool]] = {}

    def choose(record: Record, options: Sequence[Option]) -> Group | None:
        if not options:
            return None
        option = max(options, key=lambda option: (not option.conflict, option.odds(weights)))
        taken = not option.conflict and option.odds(weights) + lean > 0
        if taken or record not in best:
            best[record] = option, taken
        return option.group if taken else None

    homes = group(records, choose)
    return [(homes[record], *best[record]) if record in best else (homes[record], None, False) for record in records]


def reasons(option: Option, weights: Weights) -> list[Reason]:
    """What moved the decision, the largest first."""
    if option.conflict:
        return [Reason(False, option.conflict)]
    record, sizes = option.record, defaultdict[str, float](float)
    for name, value in option.features.items():
        sizes[_TOPIC_OF.get(name, "name")] += weights[option.model][name] * value
    alike = (
        f'Both are called "{record.name}".'
        if option.model == SAME_NAME
        else f'"{record.name}" can stand for "{option.name}".'
    )
    words = {
        "name": alike if sizes["name"] > 0 else f'"{record.name}" alone does not say that it is "{option.name}".',
        "words": f"Their descriptions share: {', '.join(option.shared)}.",
    }
    found = [Reason(size > 0, words.get(topic, topic), round(size, 2)) for topic, size in sizes.items()]
    return sorted(
        (each for each in found if abs(each.size or 0) >= _LEAST_REASON), key=lambda each: -abs(each.size or 0)
    )
