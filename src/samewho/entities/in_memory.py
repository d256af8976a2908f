"""The whole clustering, for members that fit in memory. The pipeline takes the same steps through the store."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scipy.cluster.hierarchy import DisjointSet

from samewho.core.summary import Member, Statistics
from samewho.entities.blocking import relate
from samewho.entities.calibration import Weights
from samewho.entities.clustering import Group, cluster, spread
from samewho.entities.evidence import Party
from samewho.entities.owners import find_owners
from samewho.names import Aliases, NameIndex, normal_form


def statistics_of(members: Sequence[Member]) -> Statistics:
    documents = {member.summary.document: member.sentences for member in members}
    counts = Counter(term for sentences in documents.values() for term in {t for line in sentences for t in line})
    return Statistics(len(documents), {term: count for term, count in counts.items() if count > 1})


@dataclass(frozen=True, slots=True)
class Blocks:
    """The members of each block of variant names, and for each block the members that bear a longer form."""

    members: list[list[int]]
    longer: list[list[int]]

    @classmethod
    def of(cls, members: Sequence[Member]) -> "Blocks":
        by_form = defaultdict(list)
        for n, member in enumerate(members):
            by_form[normal_form(member.summary.name)].append(n)
        bearers, names = list(by_form.values()), []
        for some in bearers:
            spellings, types = zip(*((members[n].summary.name, members[n].summary.type) for n in some), strict=True)
            names.append((Counter(sorted(spellings)).most_common(1)[0][0], Counter(sorted(types)).most_common(1)[0][0]))
        index = NameIndex((name, reading) for name, type in names for reading in (None, type))
        variants, longer, aliases = DisjointSet(range(len(names))), defaultdict(set), Aliases()
        for a, b in {(a // 2, b // 2) for a, b in index.pairs() if a // 2 != b // 2}:
            relation = relate(names[a], names[b], aliases)
            if relation == "variant":
                variants.merge(a, b)
            elif relation:
                longer[a if relation == "short" else b].add(b if relation == "short" else a)
        blocks = sorted(variants.subsets(), key=min)
        return cls(
            [sorted(n for name in block for n in bearers[name]) for block in blocks],
            [
                sorted(n for other in set().union(*map(longer.__getitem__, block)) - block for n in bearers[other])
                for block in blocks
            ],
        )

    def questions(self, groups: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], list[int]]]:
        """For each short form, which of the groups bear it, and which bear a longer form."""
        home = {n: number for number, group in enumerate(groups) for n in group}
        for own, longer in zip(self.members, self.longer, strict=True):
            if longer:
                yield (
                    list(dict.fromkeys(map(home.__getitem__, own))),
                    list(dict.fromkeys(map(home.__getitem__, longer))),
                )


def party(members: Sequence[Member], group: Sequence[int]) -> Party:
    return Party(len(group), [members[n] for n in spread(group)])


def cluster_blocks(
    members: Sequence[Member], blocks: Blocks, statistics: Statistics, lean: float, weights: Weights | None
) -> list[Group]:
    return [
        group._replace(members=[block[n] for n in group.members])
        for block in blocks.members
        for group in cluster([members[n] for n in block], statistics, lean, weights=weights)
    ]


def entities_among(
    members: Sequence[Member], statistics: Statistics, lean: float = 0.0, weights: Weights | None = None
) -> list[list[int]]:
    """The members of each entity, in order."""
    blocks = Blocks.of(members)
    groups = cluster_blocks(members, blocks, statistics, lean, weights)
    entities, linked = DisjointSet(range(len(groups))), dict[str, int]()
    for number, group in enumerate(groups):
        if group.kb_id:
            entities.merge(number, linked.setdefault(group.kb_id, number))
    for shorts, owners in blocks.questions([group.members for group in groups]):
        sides = [[party(members, groups[n].members) for n in side] for side in (shorts, owners)]
        for short, owner, _ in find_owners(sides[0], sides[1], statistics, lean, weights):
            entities.merge(shorts[short], owners[owner])
    return sorted(sorted(n for number in entity for n in groups[number].members) for entity in entities.subsets())
