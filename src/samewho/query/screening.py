"""Who on a list is in a store. Names are compared, and no document is analysed again."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from samewho.core import Entity
from samewho.core.findings import Hit, Party, Verdict
from samewho.knowledge.record import Record, name_key
from samewho.knowledge.watch_lists import Listed
from samewho.lexicon.terms import searchable
from samewho.names import KEYS_VERSION, compare, hashed, keys
from samewho.names.leads import STRONG, Lead, lead, readable, skeleton
from samewho.query import entities
from samewho.query.aliases import bearers
from samewho.query.connections import PASSAGES
from samewho.query.excerpts import Excerpts
from samewho.store import Store
from samewho.store.names import StoredName

# Below this score a likeness is not worth a person's time.
LEAST_SCORE = 0.2
# The words for a name with fewer bearers than each of these.
_COMMONNESS = {10: "rare", 1000: "fairly common", 1e12: "very common"}
_LONGEST_NAME = 300


class Match(NamedTuple):
    lead: Lead
    entity: str
    listed_name: str
    found_name: str


def party_key(record: Record) -> str:
    """What a verdict is about. It holds no name, and two lists that both count from 1 do not share it."""
    return hashlib.sha256(f"{record.id} {name_key(record.name)}".encode(errors="replace")).hexdigest()[:12]


def _candidates_in(store: Store) -> Callable[[str, str | None], set[StoredName]]:
    """People by their consonants; and all by the store's own keys or, if an older samewho made those, by new ones."""
    current, filed = store.recall("keys_version") == KEYS_VERSION, defaultdict(list)
    for name in map(StoredName._make, store.execute("SELECT number, spelling, type FROM names WHERE type NOT NULL")):
        own = set() if current else {key for type in (None, name.type) for key in keys(name.spelling, type).filed}
        for key in filter(None, (*own, name.type == "PER" and skeleton(name.spelling))):
            filed[key].append(name)

    def candidates(name: str, type: str | None) -> set[StoredName]:
        sought = {key for each in {type, type or "PER"} for key in keys(name, each).lookup}
        stored = store.names.filed_under(hashed(sought)) if current else ()
        sought.add(skeleton(name) if type in (None, "PER") else "")
        return {*stored, *(other for key in sought & filed.keys() for other in filed[key])}

    return candidates


def find_matches(store: Store, parties: Sequence[Listed]) -> list[list[Match]]:
    """For each party its best match with each entity, the best first."""
    candidates = _candidates_in(store)

    @lru_cache(maxsize=1 << 12)
    def entity(id: str) -> Entity:
        return entities.by_id(store, id)

    def matches(listed: str, type: str | None, *, weak: bool) -> Iterator[Match]:
        name = readable(listed, type)
        alike = {n.number: n for n in candidates(name, type) if lead(name, type, n.spelling, type or n.type, weak=weak)}
        found = (
            [(id, alike[number].spelling) for number, id, _ in bearers(store, list(alike.values()))] if alike else []
        )
        for (id,) in store.execute("SELECT entity FROM aliases WHERE folded = ?", searchable(name)).fetchall():
            own = (entity(id).name, *entity(id).aliases)
            found += [(id, alias) for alias in own if searchable(alias) == searchable(name)][:1]
        for id, alias in found:
            own_type, shown = entity(id).type, entity(id).name
            # Someone else's surname is no lead, once the documents have given that one's full name.
            if own_type == "PER" and " " not in alias and " " in shown and not compare(name, shown, "PER"):
                continue
            if (own_lead := lead(name, type, alias, own_type, weak=weak)) and own_lead.score >= LEAST_SCORE:
                yield Match(own_lead, id, listed, alias)

    def of_party(record: Record) -> list[Match]:
        names = dict.fromkeys(record.weak_aliases, True) | dict.fromkeys(record.spellings(), False)
        found = [m for n, weak in names.items() if len(n) <= _LONGEST_NAME for m in matches(n, record.type, weak=weak)]
        best: dict[str, Match] = {}
        for match in sorted(found, key=lambda m: (-m.lead.score, -entity(m.entity).document_count, m[1:])):
            best.setdefault(match.entity, match)
        return list(best.values())

    return [of_party(party.record) for party in parties]


def verdicts(store: Store) -> dict[tuple[str, str], tuple[Verdict, int]]:
    """The latest that is in force, and its decision, by a party's key and the entity that now holds its mentions.

    Where they have been edited away, it is the entity that held them.
    """
    sql = """SELECT DISTINCT party, coalesce(m.entity, a.entity), kind, number FROM verdicts v
        JOIN decisions ON number = v.decision AND undone_at IS NULL JOIN anchors a ON a.decision = number
        LEFT JOIN members m USING (summary) ORDER BY number"""
    return {(party, entity): (kind, number) for party, entity, kind, number in store.execute(sql)}


def answer(
    store: Store,
    party: Listed,
    matches: Sequence[Match],
    given: Mapping[tuple[str, str], tuple[Verdict, int]],
    *,
    reviewed: bool,
) -> Party:
    """Its hits have no passages yet. Those with a verdict are left out, unless `reviewed`."""
    record, hits = party.record, []
    for found, id, listed_name, found_name in matches:
        entity, key, many = entities.by_id(store, id), party_key(record), round(10**found.ambiguity)
        verdict, decision = given.get((key, id), (None, None))
        hit = Hit(
            key=f"{key}-{id}",
            entity=id,
            name=entity.name,
            type=entity.type,
            document_count=entity.document_count,
            score=found.score,
            strong=found.score >= STRONG,
            listed_name=listed_name,
            found_name=found_name,
            bearers=int(float(f"{many:.1g}")),
            commonness=next(words for most, words in _COMMONNESS.items() if many < most),
            verdict=verdict,
            decision=decision,
        )
        hits.append(hit)
    shown = tuple(hit for hit in hits if reviewed or not hit.verdict)
    name = record.name or record.weak_aliases[0]
    about = record.description or "; ".join([*record.titles, *record.categories])
    left_out = len(hits) - len(shown)
    return Party(
        id=party.id, name=name, list=party.list, type=record.type, description=about, hits=shown, reviewed=left_out
    )


def only(parties: Sequence[Party], *, reviewed: bool) -> list[Party]:
    """With just their hits that have a verdict, or that have none. The best come first."""
    kept = (
        (party, tuple(hit for hit in party.hits if bool(hit.verdict) == reviewed)) for party in parties if party.hits
    )
    return sorted((replace(party, hits=hits) for party, hits in kept if hits), key=lambda party: -party.hits[0].score)


def state_of_entities(store: Store) -> bytes:
    """It differs whenever a screening's matches may."""
    sql = "SELECT group_concat(id || type || mention_count || name || aliases) FROM entities"
    return hashlib.sha256((store.value(sql) or "").encode()).digest()


def with_passages(store: Store, party: Party) -> Party:
    """For each hit, the first passage of a few documents: first those that have the name that matched."""
    sql = f"""SELECT min(passage) FROM members CROSS JOIN summaries s ON s.number = members.summary
        CROSS JOIN sightings g ON g.summary = s.number WHERE entity = ?
        GROUP BY document ORDER BY max(spelling = ?) DESC, sum(mentions) DESC, document LIMIT {PASSAGES}"""
    excerpts, hits = Excerpts(store), []
    for hit in party.hits:
        numbers = store.column(sql, hit.entity, hit.found_name)
        hits.append(replace(hit, passages=tuple(excerpts.passages([(n, 0) for n in numbers], [hit.entity]))))
    return replace(party, hits=tuple(hits))


def screen(store: Store, parties: Sequence[Listed], *, reviewed: bool = False) -> list[Party]:
    """Every party, hit or not, in the order of the lists."""
    with store.snapshot():
        given, found = verdicts(store), zip(parties, find_matches(store, parties), strict=True)
        answers = (answer(store, party, matches, given, reviewed=reviewed) for party, matches in found)
        return [with_passages(store, each) if each.hits else each for each in answers]
