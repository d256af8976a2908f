"""Summaries that a decision made, to hold mentions that the model put elsewhere or did not find.

Clustering never sees them. It sees the model's own summaries, as they were found, and decisions are laid over that.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from samewho.core import EntityType
from samewho.store.database import AMONG, Database, listed
from samewho.store.decisions import IN_FORCE
from samewho.store.packing import MentionRow

# The `name` of such a summary, which puts it in no block.
NO_NAME = 0

# What a person assigned: a mention, a chain, or a name that they marked. Or else what an earlier model found, and is
# kept because a decision is about it.
Scope = Literal["mention", "chain", "marked", "kept"]


class Holding(NamedTuple):
    summary: int
    scope: Scope
    type: EntityType
    mentions: list[MentionRow]
    # Whether its mentions refer to nobody, and so not to one another.
    nobody: bool


class Holdings:
    """A document is given by its number."""

    def __init__(self, database: Database) -> None:
        self.db = database

    def add(self, decision: int, document: int, scope: Scope, type: EntityType, mentions: Sequence[MentionRow]) -> int:
        """Returns the new summary, which is a cluster by itself, and is empty until it is `summarised`."""
        sql = "INSERT INTO summaries VALUES (NULL, ?, ?, ?, '', ?, '{}', NULL) RETURNING number"
        [summary] = self.db.column(sql, document, mentions[0].start, NO_NAME, type)
        self.db.execute("INSERT INTO members (summary, cluster, confidence) VALUES (?1, ?1, 1.0)", summary)
        row = summary, decision, document, scope, listed(mentions)
        self.db.execute("INSERT INTO holdings VALUES (?, ?, ?, ?, ?, NULL)", *row)
        return int(summary)

    def of(self, document: int) -> list[Holding]:
        """In the order in which they take their mentions: a later one takes from an earlier."""
        sql = """SELECT summary, scope, s.type, mentions, scope != 'kept' AND destination IS 'nobody' FROM holdings h
            JOIN summaries s ON s.number = summary JOIN decisions d ON d.number = decision
            WHERE h.document = ? ORDER BY scope != 'kept', summary"""
        return [
            Holding(summary, scope, type, list(map(MentionRow._make, json.loads(mentions))), bool(nobody))
            for summary, scope, type, mentions, nobody in self.db.execute(sql, document)
        ]

    def exist(self) -> bool:
        return bool(self.db.value("SELECT 1 FROM holdings LIMIT 1"))

    def among(self, summaries: Iterable[int]) -> set[int]:
        return set(self.db.column(f"SELECT summary FROM holdings WHERE summary {AMONG}", listed(summaries)))

    def move(self, summary: int, mentions: Sequence[MentionRow]) -> None:
        """To where they are in a new version of the text."""
        self.db.execute("UPDATE holdings SET mentions = ? WHERE summary = ?", listed(mentions), summary)

    def drop_undone(self) -> set[int]:
        """Returns the documents that they were in."""
        rows = self.db.execute(f"SELECT summary, document FROM holdings WHERE NOT {IN_FORCE}").fetchall()
        for sql in (
            f"INSERT OR IGNORE INTO pending_entities SELECT entity FROM members WHERE summary {AMONG}",
            f"UPDATE anchors SET summary = NULL WHERE summary {AMONG}",
            f"DELETE FROM members WHERE summary {AMONG}",
            f"DELETE FROM holdings WHERE summary {AMONG}",
            f"DELETE FROM summaries WHERE number {AMONG}",
        ):
            self.db.execute(sql, listed(summary for summary, _ in rows))
        return {document for _, document in rows}

    def found_summaries(self, document: int) -> dict[int, str]:
        sql = f"SELECT number, coalesce(found, data) FROM summaries WHERE document = ? AND name != {NO_NAME}"
        return dict(self.db.execute(sql, document).fetchall())

    def leave(self, remainders: Mapping[int, str]) -> list[int]:
        """Sets what is left of some of the model's summaries. Returns those that this changes."""
        sql = """UPDATE summaries SET data = ?2, found = nullif(coalesce(found, data), ?2)
            WHERE number = ?1 AND data != ?2"""
        return [number for number, data in remainders.items() if self.db.execute(sql, number, data).rowcount]

    def summarised(self, summary: int, start: int, spelling: str, data: str, chain: int | None) -> None:
        sql = "UPDATE summaries SET start = ?, spelling = ?, data = ? WHERE number = ?"
        self.db.execute(sql, start, spelling, data, summary)
        self.db.execute("UPDATE holdings SET chain = ? WHERE summary = ?", chain, summary)

    def emptied(self) -> set[int]:
        """The summaries, of either kind, that have no mention left."""
        sql = """SELECT number FROM summaries WHERE document IN (SELECT document FROM holdings)
            AND json_extract(data, '$.mention_count') = 0"""
        return set(self.db.column(sql))

    def join_chains(self, summaries: Iterable[int]) -> None:
        """In the documents of these summaries, held mentions join a chain of their entity's, if it has one there."""
        sql = f"""SELECT DISTINCT document FROM holdings
            WHERE document IN (SELECT document FROM summaries WHERE number {AMONG})"""
        for document in self.db.column(sql, listed(summaries)):
            sql = """SELECT m.summary, entity, h.chain, min(m.chain) FROM mentions m JOIN members USING (summary)
                LEFT JOIN holdings h USING (summary) WHERE m.document = ?
                GROUP BY m.summary ORDER BY h.summary IS NOT NULL, min(m.start)"""
            firsts: dict[str, int] = {}
            for summary, entity, own, first in self.db.execute(sql, document).fetchall():
                chain = firsts.setdefault(entity, first if own is None else own) if entity else own
                if own is not None and chain != first:
                    sql = "UPDATE mentions SET chain = ? WHERE document = ? AND summary = ?"
                    self.db.execute(sql, chain, document, summary)
