"""The decisions that people have made."""

from samewho.core import Entity
from samewho.core.decisions import Anchor, Decision
from samewho.query import entities
from samewho.query.paging import Page
from samewho.store import Store


def latest_first(store: Store, offset: int, limit: int) -> Page[Decision]:
    """With those that were undone."""
    found = store.decisions.all()[::-1]
    return Page(found[offset : offset + limit], len(found), offset, limit)


def in_force(store: Store) -> list[Decision]:
    """The oldest first."""
    return [decision for decision in store.decisions.all() if not decision.undone_at]


def outcome(store: Store, number: int) -> tuple[Decision, list[Entity]] | None:
    """A decision, and the entities that hold its mentions now."""
    found = store.decisions.get([number])
    return (found[0], entities.of_decision(store, number)) if found else None


def anchors(store: Store, number: int) -> list[Anchor]:
    sql = "SELECT side, document, start, name, entity FROM anchors WHERE decision = ? ORDER BY 1, 2, 3"
    return list(map(Anchor._make, store.execute(sql, number)))
