"""Entities in and out of the store, and the rules for their ids."""

import base64
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from typing import Any

from samewho.model import Entity, Mention
from samewho.store.clusters import Clusters
from samewho.store.database import AMONG, Database, listed

_LARGEST_FIRST = "ORDER BY document_count DESC, mention_count DESC, id"
_FILTER = """(?1 IS NULL OR type = ?1)
    AND (?2 IS NULL OR id IN (SELECT entity FROM aliases WHERE instr(folded, ?2)))"""


class Entities:
    def __init__(self, database: Database, mentions: Callable[[str], Sequence[Mention]]) -> None:
        self.db, self._mentions = database, mentions

    def assign_ids(self, groups: Sequence[Sequence[int]], clusters: Clusters) -> list[str]:
        """An id for each group of clusters. An old id goes to the group with the most of its summaries.

        If that group keeps another, the id is retired and leads to it. A new id derives from the first mention.
        """
        db = self.db
        firsts = [clusters.first_mention(group) for group in groups]
        claims = sorted(
            (-size, firsts[n], entity, n)
            for n, group in enumerate(groups)
            for entity, size in clusters.earlier_entities(group)
        )
        ids: dict[int, str] = {}
        heirs: dict[str, int] = {}
        for _, _, entity, n in claims:
            if heirs.setdefault(entity, n) == n:
                ids.setdefault(n, entity)
        taken = set(heirs)
        for n in sorted(set(range(len(groups))) - set(ids), key=firsts.__getitem__):
            ids[n] = next(id for id in _ids(*firsts[n][:2]) if id not in taken and not self._ever_used(id))
            taken.add(ids[n])
        gone = dict.fromkeys(db.column("SELECT entity FROM pending_entities")) | {e: ids[n] for e, n in heirs.items()}
        db.many("INSERT OR REPLACE INTO retired VALUES (?, ?)", [row for row in gone.items() if row[0] != row[1]])
        db.execute(f"DELETE FROM entities WHERE id {AMONG}", listed(gone))
        db.execute(f"DELETE FROM aliases WHERE entity {AMONG}", listed(gone))
        db.many(
            "UPDATE members SET entity = ? WHERE cluster = ?",
            ((ids[n], cluster) for n, group in enumerate(groups) for cluster in group),
        )
        return [ids[n] for n in range(len(groups))]

    def _ever_used(self, id: str) -> bool:
        return bool(self.db.value("SELECT 1 FROM entities WHERE id = ?1 UNION SELECT 1 FROM retired WHERE id = ?1", id))

    def put(self, entities: Iterable[tuple[Entity, Iterable[str]]]) -> None:
        """Each entity comes with its aliases in the form in which they are searched."""
        for e, folded in entities:
            lists = (json.dumps(items, ensure_ascii=False) for items in (e.aliases, e.keyphrases))
            row = e.id, e.name, e.type, *lists, e.kb_id, e.description, e.document_count, e.mention_count
            self.db.execute("INSERT OR REPLACE INTO entities VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", *row)
            self.db.many("INSERT OR IGNORE INTO aliases VALUES (?, ?)", [(alias, e.id) for alias in folded])

    def count(self, type: str | None = None, folded: str | None = None) -> int:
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
        id, name, type, aliases, keyphrases, kb_id, description, document_count, mention_count = row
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
            _mentions=self._mentions,
        )


def _ids(document: str, start: int) -> Iterator[str]:
    """Forty bits, which a person can still type. The next is tried in the rare case that one is in use."""
    for attempt in count():
        digest = hashlib.blake2b(f"{attempt}:{start}:{document}".encode(), digest_size=5).digest()
        yield "e" + base64.b32encode(digest).decode().lower()
