"""Documents and their mentions, as they stood when clustering last committed."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from samewho.core import Document, Mention, NotFoundError, Skipped
from samewho.store.database import AMONG, Database, listed

# The number of the last document that has been clustered.
SETTLED = "coalesce((SELECT CAST(value AS INTEGER) FROM meta WHERE key = 'settled'), 0)"
_DOCUMENTS = f"SELECT number, id, source, lang, metadata, text FROM documents WHERE number <= {SETTLED}"
_MENTIONS = """
    SELECT m.start, m."end", m.kind, m.type, m.name_start, m.name_end, m.chain, members.entity, members.decision
    FROM mentions m LEFT JOIN members ON members.summary = m.summary
    WHERE m.document = ?"""


class Documents:
    def __init__(self, database: Database) -> None:
        self.db = database

    def __len__(self) -> int:
        # Only a count of all the rows can use an index and leave the texts unread.
        sql = f"SELECT (SELECT count(*) FROM documents) - (SELECT count(*) FROM documents WHERE number > {SETTLED})"
        return int(self.db.value(sql))

    def __contains__(self, id: str) -> bool:
        return bool(self.db.value(f"SELECT 1 FROM documents WHERE id = ? AND number <= {SETTLED}", id))

    def waiting(self) -> int:
        """The number that a run has read, and has not yet clustered."""
        sql = f"SELECT (SELECT count(*) FROM revisions) + (SELECT count(*) FROM documents WHERE number > {SETTLED})"
        return int(self.db.value(sql))

    def from_file(self, source: str) -> list[str]:
        """The ids that were made from this file's path."""
        return self.db.column("SELECT id FROM documents WHERE source = ? AND place IS NOT NULL", source)

    def read_from(self, file: str) -> list[str]:
        """The ids of all that a file holds. A member's source is its file's, with its own name after a slash."""
        return self.db.column("SELECT id FROM documents WHERE source = ?1 OR instr(source, ?1 || '/') = 1", file)

    def skipped_files(self) -> list[str]:
        return self.db.column("SELECT DISTINCT file FROM skipped WHERE file IS NOT NULL")

    def note_skipped(self, skipped: Iterable[tuple[Skipped, str | None]], outdated: Iterable[str]) -> None:
        """Each comes with its file. It replaces what was noted of the `outdated` files, and of input that has none."""
        with self.db.transaction():
            self.db.execute(f"DELETE FROM skipped WHERE file IS NULL OR file {AMONG}", listed(outdated))
            self.db.many(
                "INSERT OR REPLACE INTO skipped VALUES (?, ?, ?)", [(s.source, s.reason, f) for s, f in skipped]
            )

    def skipped(self) -> list[Skipped]:
        return [Skipped(*row) for row in self.db.execute("SELECT source, reason FROM skipped ORDER BY rowid")]

    def page(self, offset: int = 0, limit: int = -1) -> Iterator[Document]:
        """In the order in which they were first added."""
        return map(self._document, self.db.execute(f"{_DOCUMENTS} ORDER BY number LIMIT ? OFFSET ?", limit, offset))

    def get(self, id: str) -> Document:
        with self.db.snapshot():
            row = self.db.execute(f"{_DOCUMENTS} AND id = ?", id).fetchone()
            if row is None:
                raise NotFoundError(f"{self.db.name} has no document with the id {id!r}")
            return self._document(row)

    def opening(self, id: str, characters: int) -> str:
        return str(self.db.value("SELECT substr(text, 1, ?) FROM documents WHERE id = ?", characters, id))

    def _document(self, row: tuple[Any, ...]) -> Document:
        number, id, source, lang, metadata, text = row
        mentions = tuple(_mention(found, id, text) for found in self.db.execute(_MENTIONS, number))
        return Document(id=id, text=text, lang=lang, source=source, metadata=json.loads(metadata), mentions=mentions)

    def summaries_at(self, entity: str, id: str, offset: int | None = None) -> list[int]:
        """The entity's summaries in a document, or the one that has a mention at an offset."""
        sql = """SELECT m.summary FROM documents d JOIN mentions m ON m.document = d.number
            JOIN members USING (summary) WHERE d.id = ?1 AND +entity = ?2
            AND (?3 IS NULL OR (start <= ?3 AND ?3 < "end")) ORDER BY "end" - start"""
        found = self.db.column(sql, id, entity, offset)
        return sorted(set(found)) if offset is None else found[:1]

    def mentions_of(self, entity: str, documents: int = -1) -> list[Mention]:
        """Its mentions in its first so many documents, or in all."""
        sql = """SELECT number, id, text FROM documents WHERE number IN
            (SELECT DISTINCT document FROM members JOIN summaries ON summaries.number = summary WHERE entity = ?
            ORDER BY summary LIMIT ?)"""
        with self.db.snapshot():
            return [
                _mention(row, id, text)
                for number, id, text in self.db.execute(sql, entity, documents)
                for row in self.db.execute(f"{_MENTIONS} AND +entity = ? ORDER BY position", number, entity)
            ]

    def confidences(self, id: str) -> dict[str, float]:
        """How surely each entity that a document mentions is that entity. A person's decision is sure."""
        sql = """SELECT entity, min(iif(decision, 1.0, min(confidence, coalesce(probability, 1)))) FROM documents d
            JOIN summaries s ON s.document = d.number JOIN members ON summary = s.number LEFT JOIN joins USING (cluster)
            WHERE d.id = ? AND +entity IS NOT NULL GROUP BY entity"""
        return dict(self.db.execute(sql, id).fetchall())


def _mention(row: tuple[Any, ...], document: str, text: str) -> Mention:
    start, end, kind, type, name_start, name_end, chain, entity, decision = row
    return Mention(
        start=start,
        end=end,
        kind=kind,
        type=type,
        name_span=None if name_start is None else (name_start, name_end),
        chain=chain,
        entity=entity,
        decision=decision,
        document=document,
        text=text[start:end],
    )
