"""The decisions that people have made."""

from typing import NamedTuple

from samewho.core.decisions import Anchor, Decision
from samewho.query import documents
from samewho.query.paging import Page
from samewho.store import Store


def latest_first(store: Store, offset: int, limit: int) -> Page[Decision]:
    """With those that were undone."""
    found = store.decisions.all()[::-1]
    return Page(found[offset : offset + limit], len(found), offset, limit)


def in_force(store: Store) -> list[Decision]:
    """The oldest first."""
    return [decision for decision in store.decisions.all() if not decision.undone_at]


def by_number(store: Store, number: int) -> Decision | None:
    return next(iter(store.decisions.get([number])), None)


class Subject(NamedTuple):
    """An entity as it was when a decision was made: the number of its documents, and the title of the first."""

    document_count: int
    title: str


def subjects(store: Store, number: int) -> dict[str, Subject]:
    """By their ids of that time. Documents that have been removed do not count."""
    sql = """SELECT entity, count(DISTINCT d.number), min(d.number) FROM anchors JOIN documents d ON d.id = document
        WHERE decision = ? GROUP BY entity"""
    found = {}
    for id, count, first in store.execute(sql, number).fetchall():
        [heading] = documents.headings(store, [first])
        found[id] = Subject(count, heading.title or heading.id)
    return found


def anchors(store: Store, number: int) -> list[Anchor]:
    sql = "SELECT side, document, start, name, entity FROM anchors WHERE decision = ? ORDER BY 1, 2, 3"
    return list(map(Anchor._make, store.execute(sql, number)))
