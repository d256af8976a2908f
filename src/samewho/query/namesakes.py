"""Entities that share a name."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from samewho.core import Entity
from samewho.lexicon.terms import searchable
from samewho.query.appearances import Appearance, appearance_of, surest_summary
from samewho.query.entities import ORDERS, by_id
from samewho.query.paging import Page
from samewho.store import Store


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


def sharing_an_alias(store: Store, found: Entity, most: int) -> list[Entity]:
    """Others that go by one of its names: its namesakes first."""
    names = dict.fromkeys(map(searchable, (found.name, *found.aliases[:most])))
    ids = dict.fromkeys([*called(store, found.name), *(id for name in names for id, _ in _bearers(store, name))])
    return [by_id(store, id) for id in [id for id in ids if id != found.id][:most]]


def among(store: Store, entities: Sequence[Entity]) -> dict[str, list[str]]:
    """Those of their names that several entities have, each with the ids of all of those."""
    found = {each.name: called(store, each.name) for each in entities}
    return {name: ids for name, ids in found.items() if len(ids) > 1}


def sought(sets: Mapping[str, list[str]], first: Sequence[Entity], search: str) -> str | None:
    """The shared name that a search is probably about: it is among the first found, and holds its whole words."""
    words = f" {searchable(search)} "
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
