"""Groups a document's named chains by what they name. Within one document a name almost always has one sense."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from samewho.core import EntityType, Gender, Lang, Mention, Span
from samewho.core.sets import DisjointSets
from samewho.core.summary import Chain, Summary
from samewho.lexicon.nouns import is_a_kind
from samewho.names import compare, has_many_bearers, is_clipped_form, normal_form
from samewho.names.key_table import candidate_pairs

MOST_DESCRIPTIONS = 8
# Up to this many distinct names, comparing all pairs is quicker than indexing them.
_FEW_NAMES = 40
# A short form with more owners than this in one document stays alone.
_MOST_OWNERS = 20
_MOSTLY = 2 / 3


def stands_for(short_uses: int, long_uses: int, long_first: bool) -> bool:
    """Is a thing's shorter name only short for the longer? A text gives a name in full before it shortens it, so a name
    that comes first and far more often is a name of its own: "Boeing" beside "Boeing Commercial Airplanes".
    """
    return long_first or short_uses <= long_uses + 1


def _is_acronym(short: str, long: str) -> bool:
    return short.isupper() and short not in long.split()


def is_a_model(long: str, short: str) -> bool:
    """The Airbus A380 is something that Airbus makes."""
    return any(map(str.isdigit, long)) and not any(map(str.isdigit, short))


def fullest(names: dict[str, int], person: bool) -> str:
    """The name that tells most. Of names that are not forms of one another, the commonest family wins."""
    best, order = max(names, key=lambda name: (names[name], len(name))), list(names)
    for name in sorted(names, key=lambda name: (len(name.split()), names[name])):
        if len(name.split()) > len(best.split()) and compare(best, name).relation in ("short", "compatible"):
            usual = stands_for(names[best], names[name], order.index(name) < order.index(best))
            best = name if (person or usual or _is_acronym(best, name)) and not is_a_model(name, best) else best
    return best


class _NamedThing:
    def __init__(self, chain: Chain) -> None:
        self.chains = [chain]
        self.name = fullest(chain.names, chain.type == "PER")
        if chain.header_name and compare(self.name, chain.header_name, "PER").relation == "different":
            self.name = chain.header_name

    @property
    def type(self) -> EntityType:
        if len(self.chains) == 1:
            return self.chains[0].type
        votes: Counter[EntityType] = Counter()
        for chain in self.chains:
            votes[chain.type] += sum(chain.names.values())
        return votes.most_common(1)[0][0]

    @property
    def gender(self) -> Gender | None:
        votes = [chain.gender for chain in self.chains if chain.gender]
        return max(dict.fromkeys(votes), key=votes.count, default=None)

    @property
    def uses(self) -> int:
        return sum(sum(chain.names.values()) for chain in self.chains)

    @property
    def start(self) -> int:
        return min(chain.start for chain in self.chains)

    @property
    def within(self) -> str:
        return next((chain.within for chain in self.chains if chain.within), "")

    @property
    def addresses(self) -> set[str]:
        return {address for chain in self.chains for address in chain.addresses}

    @property
    def told_apart(self) -> bool:
        return any(chain.told_apart for chain in self.chains)

    def nearness_to(self, offset: int) -> tuple[bool, int]:
        """A chain that begins before the offset is nearer than any that begins after it."""
        return max((chain.start <= offset, -abs(chain.start - offset)) for chain in self.chains)

    def admits(self, other: "_NamedThing") -> bool:
        """Mr and Mrs Blair are two. So are Paris, Texas and Paris, France, and John Smiths with two addresses."""
        if self.told_apart != other.told_apart and " " in (other if self.told_apart else self).name:
            return False
        ours, others = self.addresses, other.addresses
        if ours and others and ours.isdisjoint(others) and any(map(has_many_bearers, (self.name, other.name))):
            return False
        sides = (self.gender, other.gender), (self.within[:2], other.within[:2])
        return not any(mine and theirs and mine != theirs for mine, theirs in sides)


def summarise(document: str, lang: Lang, chains: Sequence[Chain]) -> list[Summary]:
    groups = _by_equal_names(chains)
    _absorb_short_forms(groups)
    summaries = (_summary(document, lang, group) for group in groups if group.chains)
    return sorted(summaries, key=lambda summary: (summary.start, summary.name))


def _by_equal_names(chains: Iterable[Chain]) -> list[_NamedThing]:
    groups: list[_NamedThing] = []
    by_form: dict[str, list[_NamedThing]] = defaultdict(list)
    for chain in sorted(chains, key=lambda chain: not chain.also):
        new = _NamedThing(chain)
        forms = dict.fromkeys(map(normal_form, (new.name, *chain.also)))
        group = next((old for form in forms for old in by_form[form][:_MOST_OWNERS] if old.admits(new)), None)
        if group is None:
            groups.append(group := new)
        else:
            group.chains.append(chain)
            group.name = max(group.name, new.name, key=lambda name: len(name.split()))
        for form in forms:
            if group not in by_form[form]:
                by_form[form].append(group)
    return groups


def _absorb_short_forms(groups: Sequence[_NamedThing]) -> None:
    """A short form goes to its owner. Of several, it goes to the one of its type that was mentioned last before it."""
    types = [group.type for group in groups]
    if len(groups) <= _FEW_NAMES:
        pairs: Iterable[tuple[int, int]] = ((a, b) for b in range(len(groups)) for a in range(b))
    else:
        pairs = candidate_pairs(group.name for group in groups)
    owners: dict[int, list[int]] = defaultdict(list)
    for a, b in pairs:
        found = compare(groups[a].name, groups[b].name, types[a] if types[a] == types[b] else None)
        short, long = (b, a) if found.relation in ("long", "equal", "compatible") else (a, b)
        if found.relation != "conflict" and _shortens(groups[short], groups[long], found.match, found.relation):
            owners[short].append(long)
    absorbed = DisjointSets(range(len(groups)))
    for short in sorted(owners, key=lambda n: -len(groups[n].name)):
        candidates = {absorbed[n] for n in owners[short]} if len(owners[short]) <= _MOST_OWNERS else set()
        ranked = [
            (types[n] == types[short], groups[n].nearness_to(groups[short].start), n)
            for n in candidates
            if n != short and groups[n].admits(groups[short])
        ]
        if ranked:
            owner = max(ranked)[-1]
            absorbed.attach(short, owner)
            groups[owner].chains += groups[short].chains
            groups[short].chains = []


def _shortens(short: _NamedThing, long: _NamedThing, match: bool, relation: str) -> bool:
    if (
        relation == "different"
        or short.chains[0].adjective != long.chains[0].adjective
        or is_a_model(long.name, short.name)
    ):
        return False
    if long.type == "PER":
        return short.type != "LOC" or (match and short.name.split()[0] != long.name.split()[0])
    if _is_acronym(short.name, long.name) or relation in ("equal", "compatible"):
        return match
    if short.type != "LOC" and is_clipped_form(short.name, long.name):
        return True
    # A place lends its name to much that is not that place, and a maker to its products.
    return (
        short.type != "LOC"
        and long.type == "ORG"
        and match
        and stands_for(short.uses, long.uses, long.start < short.start)
    )


def _summary(document: str, lang: Lang, group: _NamedThing) -> Summary:
    chains = sorted(group.chains, key=lambda chain: chain.start)
    names: Counter[str] = Counter()
    for chain in chains:
        names.update(chain.names)
    return Summary(
        document=document,
        start=chains[0].start,
        lang=lang,
        chains=tuple(chain.number for chain in chains),
        name=group.name,
        names=dict(names),
        type=group.type,
        disputed=any(chain.disputed or chain.type != group.type for chain in chains),
        gender=group.gender if group.type == "PER" else None,
        mention_count=sum(chain.mention_count for chain in chains),
        sentences=tuple(sorted({sentence for chain in chains for sentence in chain.sentences})),
        descriptions=tuple(dict.fromkeys(d for chain in chains for d in chain.descriptions))[:MOST_DESCRIPTIONS],
        within=group.within,
        team=2 * sum(sum(chain.names.values()) for chain in chains if chain.team) >= names.total(),
        adjective=all(chain.adjective for chain in chains),
        addresses=tuple(sorted(group.addresses)),
        passages=tuple(sorted({passage for chain in chains for passage in chain.passages})),
    )


def with_labels(summaries: list[Summary], mentions: Iterable[Mention], labels: Mapping[Span, str]) -> list[Summary]:
    """`labels` has the user's own word for the type of the name or the mention at each span."""
    found = {
        m.chain: label for m in mentions if (label := labels.get(m.name_span or (0, 0), labels.get((m.start, m.end))))
    }
    own = (next((found[chain] for chain in summary.chains if chain in found), None) for summary in summaries)
    return [
        replace(s, type="MISC", label=label, gender=None) if label else s
        for s, label in zip(summaries, own, strict=True)
    ]


def with_countries(summaries: Sequence[Summary]) -> list[Summary]:
    """A bare "Government" or "Senate" is that of the country whose places the document mostly names."""
    votes: Counter[str] = Counter()
    for summary in summaries:
        if summary.link and summary.link.country:
            votes[summary.link.country] += summary.mention_count
    code = next((code for code, count in votes.most_common(1) if count >= max(_MOSTLY * votes.total(), 2)), None)
    if not code:
        return list(summaries)
    return [replace(s, country=code, within=s.within or code * is_a_kind(s.name, s.lang)) for s in summaries]
