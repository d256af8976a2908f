"""Documents and their mentions, in and out of the store."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from samewho.model import Document, Mention, NotFoundError, Skipped
from samewho.store.database import Database
from samewho.store.packing import PackedAnalysis

_MENTIONS = """
    SELECT m.start, m."end", m.kind, m.type, m.name_start, m.name_end, m.chain, members.entity
    FROM mentions m LEFT JOIN members ON members.summary = m.summary
    WHERE m.document = ?"""


class Documents:
    def __init__(self, database: Database) -> None:
        self.db = database

    def __len__(self) -> int:
        return int(self.db.value("SELECT count(*) FROM documents"))

    def origin(self, id: str) -> tuple[str, bytes] | None:
        """The source and the digest of a stored document."""
        row: tuple[str, bytes] | None = self.db.execute(
            "SELECT source, digest FROM documents WHERE id = ?", id
        ).fetchone()
        return row

    def put(self, analyses: Sequence[tuple[PackedAnalysis, bytes]]) -> None:
        """Adds or replaces documents, each with its digest, and marks their names for clustering."""
        with self.db.transaction():
            frequencies: Counter[str] = Counter()
            for analysis, digest in analyses:
                self._put(analysis, digest, frequencies)
            self.db.many(
                "INSERT INTO terms VALUES (?, ?) ON CONFLICT DO UPDATE SET documents = documents + excluded.documents",
                sorted(frequencies.items()),
            )
            self.db.many(
                "DELETE FROM terms WHERE term = ? AND documents = 0",
                [(term,) for term, change in frequencies.items() if change < 0],
            )

    def _put(self, analysis: PackedAnalysis, digest: bytes, frequencies: Counter[str]) -> None:
        db, d = self.db, analysis.document
        number = db.value("SELECT number FROM documents WHERE id = ?", d.id)
        earlier = {} if number is None else self._clear(number, frequencies)
        metadata = json.dumps(d.metadata, default=str, skipkeys=True)
        row = number, d.id, d.source, digest, d.lang, metadata, d.text
        number = db.execute("INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?, ?)", *row).lastrowid
        db.execute("INSERT INTO contexts VALUES (?, ?, ?)", number, analysis.terms, analysis.named)
        frequencies.update(set(analysis.terms.split()))
        summaries = []
        for start, key, spelling, type, data in analysis.summaries:
            name = db.value("SELECT number FROM names WHERE key = ?", key)
            name = name or db.execute("INSERT INTO names (key) VALUES (?)", key).lastrowid
            db.execute("INSERT OR IGNORE INTO pending_names VALUES (?)", name)
            values = number, start, name, spelling, type, data
            summaries.append(db.execute("INSERT INTO summaries VALUES (NULL, ?, ?, ?, ?, ?, ?)", *values).lastrowid)
            if name in earlier:
                db.execute("INSERT INTO members (summary, entity) VALUES (?, ?)", summaries[-1], earlier[name])
        db.many(
            "INSERT INTO mentions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                (number, n, *m[:-1], None if m[-1] is None else summaries[m[-1]])
                for n, m in enumerate(analysis.mentions)
            ],
        )

    def _clear(self, number: int, frequencies: Counter[str]) -> dict[int, str]:
        """Takes out what was found in a document. Returns each name's entity, whose id its new version may keep."""
        db = self.db
        frequencies.subtract(set(db.value("SELECT terms FROM contexts WHERE document = ?", number).split()))
        rows = db.execute(
            "SELECT name, entity FROM summaries JOIN members ON summary = number WHERE document = ?", number
        ).fetchall()
        db.execute("INSERT OR IGNORE INTO pending_names SELECT name FROM summaries WHERE document = ?", number)
        db.many("INSERT OR IGNORE INTO pending_entities VALUES (?)", [(entity,) for _, entity in rows if entity])
        own = "SELECT number FROM summaries WHERE document = ?"
        db.execute(f"DELETE FROM clusters WHERE number IN ({own})", number)
        db.execute(f"DELETE FROM joins WHERE cluster IN ({own}) OR owner IN ({own})", number, number)
        db.execute(f"DELETE FROM members WHERE summary IN ({own})", number)
        for table in ("summaries", "mentions", "contexts"):
            db.execute(f"DELETE FROM {table} WHERE document = ?", number)
        return dict(rows)

    def note_skipped(self, skipped: Iterable[Skipped]) -> None:
        with self.db.transaction():
            self.db.many("INSERT OR REPLACE INTO skipped VALUES (?, ?)", [(s.source, s.reason) for s in skipped])

    def skipped(self) -> list[Skipped]:
        return [Skipped(*row) for row in self.db.execute("SELECT source, reason FROM skipped ORDER BY rowid")]

    def page(self, offset: int = 0, limit: int = -1) -> Iterator[Document]:
        """In the order in which they were first added."""
        rows = self.db.execute("SELECT * FROM documents ORDER BY number LIMIT ? OFFSET ?", limit, offset)
        return map(self._document, rows)

    def get(self, id: str) -> Document:
        row = self.db.execute("SELECT * FROM documents WHERE id = ?", id).fetchone()
        if row is None:
            raise NotFoundError(f"{self.db.name} has no document with the id {id!r}")
        return self._document(row)

    def _document(self, row: tuple[Any, ...]) -> Document:
        number, id, source, _, lang, metadata, text = row
        mentions = tuple(_mention(found, id, text) for found in self.db.execute(_MENTIONS, number))
        return Document(id=id, text=text, lang=lang, source=source, metadata=json.loads(metadata), mentions=mentions)

    def mentions_of(self, entity: str, documents: int = -1) -> list[Mention]:
        """Its mentions in its first so many documents, or in all."""
        sql = """SELECT number, id, text FROM documents WHERE number IN
            (SELECT document FROM members JOIN summaries ON summaries.number = summary WHERE entity = ?) LIMIT ?"""
        return [
            _mention(row, id, text)
            for number, id, text in self.db.execute(sql, entity, documents)
            for row in self.db.execute(f"{_MENTIONS} AND +entity = ? ORDER BY position", number, entity)
        ]

    def confidences(self, id: str) -> dict[str, float]:
        """How surely each entity that a document mentions is that entity."""
        sql = """SELECT entity, min(confidence) FROM documents d JOIN summaries s ON s.document = d.number
            JOIN members ON summary = s.number WHERE d.id = ? AND entity IS NOT NULL GROUP BY entity"""
        return dict(self.db.execute(sql, id).fetchall())


def _mention(row: tuple[Any, ...], document: str, text: str) -> Mention:
    start, end, kind, type, name_start, name_end, chain, entity = row
    return Mention(
        start=start,
        end=end,
        kind=kind,
        type=type,
        name_span=None if name_start is None else (name_start, name_end),
        chain=chain,
        entity=entity,
        document=document,
        text=text[start:end],
    )
