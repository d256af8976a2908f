"""Entities that share a name."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from samewho.core import Entity
from samewho.lexicon.terms import searchable
from samewho.query.appearances import Appearance, appearance_of, surest_summary
from samewho.query.entities import ORDERS, by_id, ranked, search
from samewho.query.paging import Page
from samewho.store import Store

_MOST_ALIASES = 20


class Namesake(NamedTuple):
    entity: Entity
    # Its keyphrases that none of those beside it has.
    own: list[str]
    example: Appearance


def _bearers(store: Store, folded: str) -> list[tuple[str, str]]:
    """The id and the name of each entity that has this alias, the largest first."""
    sql = f"SELECT id, name FROM aliases JOIN entities ON id = entity WHERE folded = ? ORDER BY {ORDERS['documents']}"
    return store.execute(sql, folded).fetchall()


def called(store: Store, name: str) -> list[str]:
    """The ids of the entities that are shown under this name, the largest first."""
    folded = searchable(name)
    return [id for id, own in _bearers(store, folded) if searchable(own) == folded]


def likely_duplicates(store: Store, found: Entity) -> list[str]:
    """The ids of its namesakes, then of those with a name like its own, then of others that go by one of its names."""
    aliases = dict.fromkeys(map(searchable, found.aliases[:_MOST_ALIASES]))
    sharing = (id for alias in aliases for id, _ in _bearers(store, alias))
    alike = (entity.id for entity in search(store, found.name)[:_MOST_ALIASES])
    return [id for id in dict.fromkeys([*called(store, found.name), *alike, *sharing]) if id != found.id]


def to_merge_with(store: Store, found: Entity, text: str, offset: int, limit: int) -> Page[Entity]:
    """Those that a text finds, with its likely duplicates first. Without a text, only those."""
    ids = likely_duplicates(store, found)
    if text.strip():
        sought = dict.fromkeys(id for id, _ in ranked(store, text, "documents") if id != found.id)
        ids = list(dict.fromkeys([*(id for id in ids if id in sought), *sought]))
    return Page([by_id(store, id) for id in ids[offset : offset + limit]], len(ids), offset, limit)


def among(store: Store, entities: Sequence[Entity]) -> dict[str, list[str]]:
    """Those of their names that several entities have, each with the ids of all of those."""
    found = {name: called(store, name) for name in dict.fromkeys(each.name for each in entities)}
    return {name: ids for name, ids in found.items() if len(ids) > 1}


def sought(sets: Mapping[str, list[str]], first: Sequence[Entity], text: str) -> str | None:
    """The shared name that a search is probably about: it is among the first found, and holds its whole words."""
    words = f" {searchable(text)} "
    return next((e.name for e in first if e.name in sets and words in f" {searchable(e.name)} "), None)


def side_by_side(store: Store, ids: Sequence[str], offset: int, limit: int) -> Page[Namesake]:
    entities = [by_id(store, id) for id in ids[offset : offset + limit]]
    uses = Counter(phrase for each in entities for phrase in set(map(searchable, each.keyphrases)))
    found = [
        Namesake(each, [p for p in each.keyphrases if uses[searchable(p)] == 1], _typical_appearance(store, each.id))
        for each in entities
    ]
    return Page(found, len(ids), offset, limit)


def _typical_appearance(store: Store, id: str) -> Appearance:
    summary = surest_summary(store, id)
    assert summary is not None
    return appearance_of(store, summary)
