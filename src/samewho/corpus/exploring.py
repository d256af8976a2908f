"""Entities as a reader explores them: lists, namesakes, appearances, company and time."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Generic, NamedTuple, TypeVar

from samewho.core import TYPES, Document, Entity, InputError, NotFoundError
from samewho.core.decisions import Decision
from samewho.corpus.timeline import Period, iso_date, timeline
from samewho.entities.clustering import spread
from samewho.export.highlight import title_of
from samewho.lexicon.terms import searchable
from samewho.store import Store
from samewho.store.browsing import ORDERS, Browsing

T = TypeVar("T")

# An entity's company is counted in this many of its documents, evenly spaced, so that the largest stays quick.
COMPANY_SAMPLE = 500
# An appearance lists this many mentions. The document itself shows them all.
MOST_MENTIONS = 200
# Pairs among this many companions are counted, for the graph.
GRAPHED = 10


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    items: Sequence[T]
    total: int
    offset: int
    limit: int

    @property
    def next(self) -> int | None:
        return self.offset + self.limit if self.offset + self.limit < self.total else None


def date_of(metadata: Mapping[str, object]) -> str | None:
    return iso_date(str(metadata.get("date"))[:11])


class Appearance(NamedTuple):
    """A document that holds only the mentions of one entity, with the number that there are."""

    document: Document
    mention_count: int

    @property
    def title(self) -> str:
        return title_of(self.document.metadata, self.document.text)

    @property
    def date(self) -> str | None:
        return date_of(self.document.metadata)


class Company(NamedTuple):
    """The entities that share most documents with one, and what the first few share with each other."""

    entities: list[tuple[Entity, int]]
    links: dict[tuple[str, str], int]
    # The number of documents that were counted.
    sample: int


class Namesake(NamedTuple):
    entity: Entity
    # Its keyphrases that none of those beside it has.
    own: list[str]
    example: Appearance


def find_entities(
    store: Store, search: str, type: str | None, sort: str, offset: int, limit: int
) -> tuple[Page[Entity], dict[str, int]]:
    """A page of them, and how many of each type the search finds."""
    if type is not None and (type := type.upper()) not in TYPES:
        raise InputError(f"{type!r:.40} is not a type of entity; use one of {', '.join(TYPES)}")
    if sort not in ORDERS:
        raise InputError(f"{sort!r:.40} is not an order; use one of {', '.join(ORDERS)}")
    browsing, folded = Browsing(store), searchable(search) or search.strip()
    counts = browsing.type_counts(folded)
    total = counts.get(type, 0) if type else sum(counts.values())
    return Page(browsing.entities(folded, type, sort, offset, limit), total, offset, limit), counts


def entity(store: Store, id: str) -> Entity:
    """By its id, present or retired."""
    if found := store.entities.get(id):
        return found
    if rejection := store.decisions.rejection_of(id):
        raise NotFoundError(f"{id} is not an entity, by {rejection}; undoing that brings it back")
    raise NotFoundError(f"no entity has the id {id!r:.60}; search for it by name")


def other_names(found: Entity, search: str) -> list[str]:
    """Its aliases besides its name, those that a search matches first."""
    folded = searchable(search)
    return sorted((a for a in found.aliases if a != found.name), key=lambda alias: folded not in searchable(alias))


def namesakes(store: Store, name: str) -> list[str]:
    """The ids of the entities that are shown under this name, the largest first."""
    folded = searchable(name)
    return [id for id, own in Browsing(store).bearers(folded) if searchable(own) == folded]


def sharing_an_alias(store: Store, found: Entity, most: int) -> list[Entity]:
    """Others that go by one of its names: its namesakes first."""
    browsing = Browsing(store)
    names = dict.fromkeys(map(searchable, (found.name, *found.aliases[:most])))
    ids = dict.fromkeys([*namesakes(store, found.name), *(id for name in names for id, _ in browsing.bearers(name))])
    return [entity(store, id) for id in [id for id in ids if id != found.id][:most]]


def namesakes_among(store: Store, entities: Sequence[Entity]) -> dict[str, list[str]]:
    """Those of their names that several entities have, each with the ids of all of those."""
    found = {each.name: namesakes(store, each.name) for each in entities}
    return {name: ids for name, ids in found.items() if len(ids) > 1}


def namesakes_sought(sets: Mapping[str, list[str]], first: Sequence[Entity], search: str) -> str | None:
    """The shared name that a search is probably about: it is among the first found, and holds its whole words."""
    words = f" {searchable(search)} "
    return next((e.name for e in first if e.name in sets and words in f" {searchable(e.name)} "), None)


def side_by_side(store: Store, ids: Sequence[str], offset: int, limit: int) -> Page[Namesake]:
    entities = [entity(store, id) for id in ids[offset : offset + limit]]
    uses = Counter(phrase for each in entities for phrase in set(map(searchable, each.keyphrases)))
    found = [
        Namesake(each, [p for p in each.keyphrases if uses[searchable(p)] == 1], _typical_appearance(store, each.id))
        for each in entities
    ]
    return Page(found, len(ids), offset, limit)


def decisions(store: Store, offset: int, limit: int) -> Page[Decision]:
    """The latest first, with those that were undone."""
    found = store.decisions.all()[::-1]
    return Page(found[offset : offset + limit], len(found), offset, limit)


def outcome(store: Store, number: int) -> tuple[Decision, list[Entity]] | None:
    """A decision, and the entities that hold its mentions now."""
    return next(((decision, store.entities.decided(number)) for decision in store.decisions.get([number])), None)


def appearance(store: Store, number: int, summaries: dict[int, int]) -> Appearance:
    browsing = Browsing(store)
    document = browsing.text(number)
    mentions = browsing.mentions_of(number, document, list(summaries), MOST_MENTIONS)
    return Appearance(replace(document, mentions=tuple(mentions)), sum(summaries.values()))


def appearances_of(store: Store, summaries: Sequence[int]) -> list[Appearance]:
    """One for each summary, in order."""
    browsing = Browsing(store)
    homes = browsing.document_holding(summaries)
    counts = ((n, browsing.summaries_in(homes[n], store.entities.holding(n))[n]) for n in summaries)
    return [appearance(store, homes[n], {n: count}) for n, count in counts]


def _typical_appearance(store: Store, id: str) -> Appearance:
    summary = Browsing(store).surest_elsewhere(id, -1)
    assert summary is not None
    return appearances_of(store, [summary])[0]


class Presence:
    """Where one entity appears."""

    def __init__(self, store: Store, id: str) -> None:
        self._store, self._browsing = store, Browsing(store)
        self.entity = entity(store, id)

    @cached_property
    def _documents(self) -> list[int]:
        return self._browsing.documents_of(self.entity.id)

    @cached_property
    def _dates(self) -> dict[int, str]:
        found = self._browsing.dates(self._documents)
        return {number: day for number, text in found.items() if (day := iso_date(text))}

    def timeline(self) -> list[Period]:
        return timeline(self._dates.values())

    def appearances(self, offset: int, limit: int, *, beside: str | None = None, period: str = "") -> Page[Appearance]:
        """The oldest first, and then those with no date. `beside` is another entity that they must mention."""
        numbers, dates = self._documents, self._dates
        if beside:
            theirs = set(self._browsing.documents_of(entity(self._store, beside).id))
            numbers = [number for number in numbers if number in theirs]
        if period:
            numbers = [number for number in numbers if dates.get(number, "").startswith(period)]
        numbers = sorted(numbers, key=lambda number: dates.get(number, "~"))
        shown = numbers[offset : offset + limit]
        found = [appearance(self._store, n, self._browsing.summaries_in(n, self.entity.id)) for n in shown]
        return Page(found, len(numbers), offset, limit)

    def company(self, most: int) -> Company:
        sample = spread(self._documents, COMPANY_SAMPLE)
        homes: dict[str, set[int]] = {}
        for document, id in self._browsing.entities_in(sample):
            homes.setdefault(id, set()).add(document)
        homes.pop(self.entity.id, None)
        ids = sorted(homes, key=lambda id: (-len(homes[id]), id))[:most]
        links = {(a, b): len(homes[a] & homes[b]) for a, b in combinations(ids[:GRAPHED], 2)}
        companions = [(entity(self._store, id), len(homes[id])) for id in ids]
        return Company(companions, {pair: shared for pair, shared in links.items() if shared}, len(sample))
