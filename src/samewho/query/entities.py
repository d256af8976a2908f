"""Entities: by id, by name, by a part of a name, and by document."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from samewho.core import TYPES, Document, Entity, InputError, Mention, NotFoundError
from samewho.lexicon.terms import searchable
from samewho.query import documents
from samewho.query.aliases import entities_called
from samewho.query.paging import Page, View
from samewho.store import Store
from samewho.store.database import AMONG, listed

ORDERS = {
    "documents": "document_count DESC, mention_count DESC, id",
    "mentions": "mention_count DESC, document_count DESC, id",
    "name": "name COLLATE NOCASE, document_count DESC, id",
}
# A notebook shows an entity in this many documents.
_EXCERPTS = 5
# An error lists this many namesakes.
_MOST_SHOWN = 5


def _entity(store: Store, row: tuple[Any, ...]) -> Entity:
    id, name, type, aliases, keyphrases, kb_id, description, document_count, mention_count, *rest = row
    decisions, addresses, label = rest
    return Entity(
        id=id,
        name=name,
        type=type,
        label=label,
        aliases=tuple(json.loads(aliases)),
        keyphrases=tuple(json.loads(keyphrases)),
        addresses=tuple(json.loads(addresses)),
        kb_id=kb_id,
        description=description,
        document_count=document_count,
        mention_count=mention_count,
        decisions=store.decisions.get(json.loads(decisions)) if decisions else (),
        _mentions=partial(_mentions, store),
        _excerpts=partial(_excerpts, store),
    )


def _mentions(store: Store, id: str) -> list[Mention]:
    with store.snapshot():
        return [mention for document in documents.of_entity(store, id) for mention in document.mentions]


def _excerpts(store: Store, id: str) -> list[Document]:
    """There are none once the store is closed, which is no cause for a notebook to fail."""
    try:
        with store.snapshot():
            return list(documents.of_entity(store, id, _EXCERPTS))
    except sqlite3.ProgrammingError:
        return []


def _largest_first(store: Store, ids_sql: str, *values: object) -> list[Entity]:
    rows = store.execute(f"SELECT * FROM entities WHERE id IN ({ids_sql}) ORDER BY {ORDERS['documents']}", *values)
    return [_entity(store, row) for row in rows]


def get(store: Store, id: str | None) -> Entity | None:
    """The entity with this id, or the one that took it over."""
    while id is not None:
        if row := store.execute("SELECT * FROM entities WHERE id = ?", id).fetchone():
            return _entity(store, row)
        id = store.value("SELECT successor FROM retired WHERE id = ?", id)
    return None


def by_id(store: Store, id: str) -> Entity:
    if found := get(store, id):
        return found
    if rejection := store.decisions.rejection_of(id):
        raise NotFoundError(f"{id} is not an entity, by {rejection}; undoing that brings it back")
    raise NotFoundError(f"no entity has the id {id!r:.60}; search for it by name")


def by_id_or_name(store: Store, key: str) -> list[Entity]:
    """At least one. Of namesakes the largest comes first, and one that is shown under the name counts double."""
    if entity := get(store, key):
        return [entity]
    if rejection := store.decisions.rejection_of(key):
        raise NotFoundError(f"{key} is not an entity, by {rejection}; `samewho undo` brings it back")
    folded = searchable(key)
    if named := _largest_first(store, "SELECT entity FROM aliases WHERE folded = ?", folded):
        return sorted(named, key=lambda entity: -entity.document_count * (1 + (searchable(entity.name) == folded)))
    near = ", ".join(f"{entity.name!r}" for entity in search(store, key)[:3]) if folded else ""
    hint = f"perhaps {near}" if near else "search with `samewho entities --search`"
    raise NotFoundError(f"{store.name} has no entity with the id or the name {key!r}; {hint}")


def only(store: Store, key: str) -> Entity:
    """By id or name, for a correction, which never guesses among namesakes."""
    found = by_id_or_name(store, key)
    found = [entity for entity in found if searchable(entity.name) == searchable(key)] or found
    if len(found) > 1:
        ids = ", ".join(f"{e.id} ({(*e.keyphrases, e.name)[0]!r})" for e in found[:_MOST_SHOWN])
        raise InputError(f"{len(found)} entities are called {key!r}; give an id, such as {ids}")
    return found[0]


def of_summary(store: Store, summary: int) -> Entity:
    return by_id(store, store.entities.holding(summary))


def of_decision(store: Store, number: int) -> list[Entity]:
    """Those that hold a decision's mentions now."""
    sql = "SELECT m.entity FROM anchors a JOIN members m USING (summary) WHERE a.decision = ?"
    return _largest_first(store, sql, number)


def confidences(store: Store, document: str) -> dict[str, float]:
    """How surely each entity that a document mentions is that entity. A person's decision is sure."""
    sql = """SELECT entity, min(iif(decision, 1.0, min(confidence, coalesce(probability, 1)))) FROM documents d
        JOIN summaries s ON s.document = d.number JOIN members ON summary = s.number LEFT JOIN joins USING (cluster)
        WHERE d.id = ? AND +entity IS NOT NULL GROUP BY entity"""
    return dict(store.execute(sql, document).fetchall())


def in_document(store: Store, document: Document) -> dict[str, tuple[Entity, float]]:
    """Each that it mentions, by id, with the confidence in it."""
    return {id: (by_id(store, id), confidence) for id, confidence in confidences(store, document.id).items()}


def checked_type(type: str | None) -> str | None:
    if type is not None and type.upper() not in TYPES:
        raise InputError(f"{type.upper()!r:.40} is not a type of entity; use one of {', '.join(TYPES)}")
    return type and type.upper()


def ranked(store: Store, text: str, order: str) -> list[tuple[str, str]]:
    """The id and the type of each that the text finds. In the usual order, the closer names come first."""
    found = entities_called(store, text)
    rows = store.execute(f"SELECT id, type FROM entities WHERE id {AMONG} ORDER BY {ORDERS[order]}", listed(found))
    return sorted(rows, key=lambda row: found[row[0]] if order == "documents" else 0)


def _in_order(store: Store, type: str | None, order: str, offset: int, limit: int) -> list[str]:
    sql = f"SELECT id FROM entities WHERE type = coalesce(?, type) ORDER BY {ORDERS[order]} LIMIT ? OFFSET ?"
    return store.column(sql, type, limit, offset)


def _read(store: Store, ids: Iterable[str]) -> Iterator[Entity]:
    """As with documents, no statement stays open while the caller has an entity."""
    for id in ids:
        for row in store.execute("SELECT * FROM entities WHERE id = ?", id).fetchall():
            yield _entity(store, row)


def search(store: Store, text: str | None = None, type: str | None = None) -> View[Entity]:
    """Those of a type that `text` finds: the closest names first, and then those in the most documents."""
    type = checked_type(type)
    if text and text.strip():
        ids = [id for id, own in ranked(store, text, "documents") if type in (None, own)]
        return View(
            ids.__len__, lambda offset, limit: _read(store, ids[offset : None if limit < 0 else offset + limit])
        )
    # Without a condition, SQLite counts the rows from an index.
    count = partial(
        store.value, f"SELECT count(*) FROM entities{' WHERE type = ?' * bool(type)}", *filter(None, [type])
    )
    return View(count, lambda offset, limit: _read(store, _in_order(store, type, "documents", offset, limit)))


def search_page(
    store: Store, text: str, type: str | None, order: str, offset: int, limit: int
) -> tuple[Page[Entity], dict[str, int]]:
    """A page of a search in any order, and how many of each type the text finds."""
    type = checked_type(type)
    if order not in ORDERS:
        raise InputError(f"{order!r:.40} is not an order; use one of {', '.join(ORDERS)}")
    if text.strip():
        found = ranked(store, text, order)
        counts = dict(Counter(own for _, own in found))
        ids = [id for id, own in found if type in (None, own)][offset : offset + limit]
    else:
        counts = dict(store.execute("SELECT type, count(*) FROM entities GROUP BY type").fetchall())
        ids = _in_order(store, type, order, offset, limit)
    total = counts.get(type, 0) if type else sum(counts.values())
    return Page(list(_read(store, ids)), total, offset, limit), counts


def other_names(found: Entity, search: str) -> list[str]:
    """Its aliases besides its name, those that a search matches first."""
    folded = searchable(search)
    return sorted((a for a in found.aliases if a != found.name), key=lambda alias: folded not in searchable(alias))
