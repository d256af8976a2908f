"""Writes entities and their ids. `samewho.query.entities` reads them."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from samewho.core import Entity
from samewho.store.database import AMONG, Database, listed
from samewho.store.ids import candidates


class Entities:
    def __init__(self, database: Database) -> None:
        self.db = database

    def pending(self) -> set[str]:
        """Those that have changed in some other way than by gaining a summary."""
        return set(self.db.column("SELECT entity FROM pending_entities"))

    def mark(self, summaries: Iterable[int]) -> None:
        """So that the entities of these summaries are named again."""
        sql = f"INSERT OR IGNORE INTO pending_entities SELECT entity FROM members WHERE summary {AMONG}"
        self.db.execute(sql, listed(summaries))

    def mark_ids(self, ids: Iterable[str]) -> None:
        self.db.execute("INSERT OR IGNORE INTO pending_entities SELECT value FROM json_each(?)", listed(ids))

    def summaries_of(self, id: str) -> list[int]:
        return self.db.column("SELECT summary FROM members WHERE entity = ?", id)

    def holding(self, summary: int) -> str:
        """Empty if it is in none."""
        return str(self.db.value("SELECT entity FROM members WHERE summary = ?", summary) or "")

    def any_called(self, folded: str) -> bool:
        return bool(self.db.value("SELECT 1 FROM aliases WHERE folded = ?", folded))

    def carry(self, entities: Mapping[int, str]) -> None:
        """Gives some summaries a claim to an id, for when their entities are next named."""
        sql = "INSERT INTO members (summary, entity) VALUES (?, ?) ON CONFLICT DO UPDATE SET entity = excluded.entity"
        self.db.many(sql, entities.items())
        self.mark_ids(entities.values())

    def lead(self, ids: Iterable[str], successor: str) -> None:
        """Those of these ids that are retired, and lead nowhere, now lead to this one."""
        sql = f"UPDATE retired SET successor = ? WHERE id {AMONG} AND successor IS NULL"
        self.db.execute(sql, successor, listed(ids))

    def new_ids(self, firsts: Sequence[int]) -> list[str]:
        """For entities that begin with these summaries. No id is ever given twice."""
        sql = """SELECT d.id, s.start FROM json_each(?) j JOIN summaries s ON s.number = j.value
            JOIN documents d ON d.number = s.document ORDER BY j.key"""
        used = "SELECT 1 FROM entities WHERE id = ?1 UNION ALL SELECT 1 FROM retired WHERE id = ?1"
        ids: dict[str, None] = {}
        for first in self.db.execute(sql, listed(firsts)).fetchall():
            ids[next(id for id in candidates(*first) if id not in ids and not self.db.value(used, id))] = None
        return list(ids)

    def clear(self, successors: Mapping[str, str | None]) -> None:
        """Takes entities out. An id that is not its own successor is retired, and leads to that one."""
        db, ids = self.db, listed(successors)
        for table, column in (("entities", "id"), ("aliases", "entity"), ("retired", "id")):
            db.execute(f"DELETE FROM {table} WHERE {column} {AMONG}", ids)
        db.many("INSERT INTO retired VALUES (?, ?)", [row for row in successors.items() if row[0] != row[1]])

    def assign(self, members: Iterable[tuple[str | None, int | None, int]]) -> None:
        """Each is (entity, decision, summary)."""
        self.db.many("UPDATE members SET entity = ?, decision = ? WHERE summary = ?", members)

    def put(self, entities: Collection[tuple[Entity, Iterable[str]]]) -> None:
        """Each entity comes with its aliases in the form in which they are searched."""
        self.db.many("INSERT INTO entities VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", [_row(e) for e, _ in entities])
        aliases = sorted((alias, e.id) for e, folded in entities for alias in folded)
        self.db.many("INSERT OR IGNORE INTO aliases VALUES (?, ?)", aliases)


def _row(e: Entity) -> tuple[Any, ...]:
    aliases, keyphrases, addresses = (json.dumps(x, ensure_ascii=False) for x in (e.aliases, e.keyphrases, e.addresses))
    decisions = listed(decision.number for decision in e.decisions) if e.decisions else None
    counts = e.document_count, e.mention_count
    return e.id, e.name, e.type, aliases, keyphrases, e.kb_id, e.description, *counts, decisions, addresses, e.label
