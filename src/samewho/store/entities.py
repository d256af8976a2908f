"""Entities in and out of the store."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from samewho.core import Entity, Mention
from samewho.store.database import AMONG, Database, listed
from samewho.store.decisions import Decisions
from samewho.store.excerpts import excerpts
from samewho.store.ids import candidates

_LARGEST_FIRST = "ORDER BY document_count DESC, mention_count DESC, id"
_FILTER = """(?1 IS NULL OR type = ?1)
    AND (?2 IS NULL OR id IN (SELECT entity FROM aliases WHERE instr(folded, ?2)))"""


class Entities:
    def __init__(self, database: Database, mentions: Callable[[str], Sequence[Mention]]) -> None:
        self.db, self._mentions, self._decisions = database, mentions, Decisions(database)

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
        return str(self.db.value("SELECT entity FROM members WHERE summary = ?", summary))

    def decided(self, decision: int) -> list[Entity]:
        """Those that hold a decision's mentions now."""
        sql = f"""SELECT * FROM entities WHERE id IN
            (SELECT m.entity FROM anchors a JOIN members m USING (summary) WHERE a.decision = ?) {_LARGEST_FIRST}"""
        return list(map(self._entity, self.db.execute(sql, decision)))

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
        self.db.many("INSERT INTO entities VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", [_row(e) for e, _ in entities])
        aliases = sorted((alias, e.id) for e, folded in entities for alias in folded)
        self.db.many("INSERT OR IGNORE INTO aliases VALUES (?, ?)", aliases)

    def count(self, type: str | None = None, folded: str | None = None) -> int:
        if type is None and folded is None:
            return int(self.db.value("SELECT count(*) FROM entities"))
        return int(self.db.value(f"SELECT count(*) FROM entities WHERE {_FILTER}", type, folded))

    def page(self, offset: int, limit: int, type: str | None = None, folded: str | None = None) -> Iterator[Entity]:
        """Those in the most documents first. `folded` is a part of any alias."""
        sql = f"SELECT * FROM entities WHERE {_FILTER} {_LARGEST_FIRST} LIMIT ?3 OFFSET ?4"
        return map(self._entity, self.db.execute(sql, type, folded, limit, offset))

    def get(self, id: str | None) -> Entity | None:
        """The entity with this id, or the one that took it over."""
        while id is not None:
            if row := self.db.execute("SELECT * FROM entities WHERE id = ?", id).fetchone():
                return self._entity(row)
            id = self.db.value("SELECT successor FROM retired WHERE id = ?", id)
        return None

    def named(self, folded: str) -> list[Entity]:
        sql = f"SELECT * FROM entities WHERE id IN (SELECT entity FROM aliases WHERE folded = ?) {_LARGEST_FIRST}"
        return list(map(self._entity, self.db.execute(sql, folded)))

    def _entity(self, row: tuple[Any, ...]) -> Entity:
        id, name, type, aliases, keyphrases, kb_id, description, document_count, mention_count, decisions = row
        return Entity(
            id=id,
            name=name,
            type=type,
            aliases=tuple(json.loads(aliases)),
            keyphrases=tuple(json.loads(keyphrases)),
            kb_id=kb_id,
            description=description,
            document_count=document_count,
            mention_count=mention_count,
            decisions=self._decisions.get(json.loads(decisions)) if decisions else (),
            _mentions=self._mentions,
            _excerpts=partial(excerpts, self.db),
        )


def _row(e: Entity) -> tuple[Any, ...]:
    lists = (json.dumps(items, ensure_ascii=False) for items in (e.aliases, e.keyphrases))
    decisions = listed(decision.number for decision in e.decisions) if e.decisions else None
    return e.id, e.name, e.type, *lists, e.kb_id, e.description, e.document_count, e.mention_count, decisions
