"""What a reader asks of a store: lists in pages, where an entity appears, and with whom."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from samewho.core import Document, Entity, Mention
from samewho.store import Store
from samewho.store.database import AMONG, listed
from samewho.store.documents import _MENTIONS, SETTLED, _mention

ORDERS = {
    "documents": "document_count DESC, mention_count DESC, id",
    "mentions": "mention_count DESC, document_count DESC, id",
    "name": "name COLLATE NOCASE, document_count DESC, id",
}
_MATCHING = "id IN (SELECT entity FROM aliases WHERE instr(folded, ?1))"
# Python writes a gap in a table as NaN, which SQLite does not take for JSON.
_METADATA = """iif(json_valid(metadata), metadata,
    iif(json_valid(replace(metadata, ': NaN', ': null')), replace(metadata, ': NaN', ': null'), '{}'))"""


class Heading(NamedTuple):
    """A document without its text."""

    number: int
    id: str
    lang: str
    metadata: dict[str, Any]
    opening: str


class Browsing:
    """Documents are known here by their numbers. A long list leaves SQLite as one JSON array, which is quicker."""

    def __init__(self, store: Store) -> None:
        self.db = store

    def type_counts(self, folded: str) -> dict[str, int]:
        sql = f"SELECT type, count(*) FROM entities WHERE {_MATCHING if folded else 'length(?1) = 0'} GROUP BY type"
        return dict(self.db.execute(sql, folded).fetchall())

    def entities(self, folded: str, type: str | None, order: str, offset: int, limit: int) -> list[Entity]:
        sql = f"""SELECT id FROM entities WHERE (?2 IS NULL OR type = ?2) {f"AND {_MATCHING}" if folded else ""}
            ORDER BY {ORDERS[order]} LIMIT ?3 OFFSET ?4"""
        return list(filter(None, map(self.db.entities.get, self.db.column(sql, folded, type, limit, offset))))

    def bearers(self, folded: str) -> list[tuple[str, str]]:
        """The id and the name of each entity that has this alias, the largest first."""
        sql = (
            f"SELECT id, name FROM aliases JOIN entities ON id = entity WHERE folded = ? ORDER BY {ORDERS['documents']}"
        )
        return self.db.execute(sql, folded).fetchall()

    def find_documents(self, text: str) -> list[int]:
        """Those with `text` in their id or title, in the order in which they were added."""
        if not text:
            return sorted(self.db.column(f"SELECT number FROM documents WHERE +number <= {SETTLED}"))
        sql = f"""SELECT number FROM documents WHERE number <= {SETTLED} AND instr(
            lower(id || ' ' || coalesce(json_extract({_METADATA}, '$.title'), '')), lower(?)) ORDER BY number"""
        return self.db.column(sql, text)

    def headings(self, documents: Sequence[int]) -> list[Heading]:
        sql = """SELECT number, d.id, lang, metadata, substr(text, 1, 300) FROM json_each(?) j
            CROSS JOIN documents d ON number = j.value ORDER BY j.key"""
        rows = self.db.execute(sql, listed(documents))
        return [Heading(number, id, lang, json.loads(metadata), text) for number, id, lang, metadata, text in rows]

    def number_of(self, id: str) -> int | None:
        number: int | None = self.db.value(f"SELECT number FROM documents WHERE id = ? AND number <= {SETTLED}", id)
        return number

    def documents_of(self, entity: str) -> list[int]:
        sql = "SELECT json_group_array(document) FROM members JOIN summaries ON number = summary WHERE entity = ?"
        return sorted(set(json.loads(self.db.value(sql, entity))))

    def dates(self, documents: Sequence[int]) -> dict[int, str]:
        """The start of each date in the metadata."""
        sql = f"""SELECT json_group_array(number), json_group_array(substr(json_extract({_METADATA}, '$.date'), 1, 11))
            FROM json_each(?) j CROSS JOIN documents ON number = j.value"""
        numbers, dates = map(json.loads, self.db.execute(sql, listed(documents)).fetchone())
        return {number: date for number, date in zip(numbers, dates, strict=True) if date}

    def count_documents(self, summaries: Sequence[int]) -> int:
        sql = "SELECT count(DISTINCT document) FROM json_each(?) j CROSS JOIN summaries ON number = j.value"
        return int(self.db.value(sql, listed(summaries)))

    def entities_in(self, documents: Sequence[int]) -> list[tuple[int, str]]:
        sql = f"""SELECT DISTINCT document, entity FROM summaries JOIN members ON summary = number
            WHERE document {AMONG} AND +entity IS NOT NULL"""
        return self.db.execute(sql, listed(documents)).fetchall()

    def document_holding(self, summaries: Sequence[int]) -> dict[int, int]:
        return dict(self.db.execute(f"SELECT number, document FROM summaries WHERE number {AMONG}", listed(summaries)))

    def text(self, number: int) -> Document:
        """Without its mentions, of which a book has very many."""
        sql = "SELECT id, source, lang, metadata, text FROM documents WHERE number = ?"
        id, source, lang, metadata, text = self.db.execute(sql, number).fetchone()
        return Document(id=id, source=source, lang=lang, metadata=json.loads(metadata), text=text)

    def mentions_between(self, number: int, document: Document, start: int, end: int) -> list[Mention]:
        return list(self._mentions(document, 'm."end" > ? AND m.start < ?', number, start, end))

    def mentions_of(self, number: int, document: Document, summaries: Sequence[int], most: int) -> list[Mention]:
        return list(self._mentions(document, f"m.summary {AMONG}", number, listed(summaries), most=most))

    def summaries_in(self, number: int, entity: str) -> dict[int, int]:
        """The entity's summaries in a document, each with its number of mentions."""
        sql = """SELECT number, coalesce(json_extract(data, '$.mention_count'), 1) FROM summaries
            JOIN members ON summary = number WHERE document = ? AND +entity = ?"""
        return dict(self.db.execute(sql, number, entity).fetchall())

    def summary_of(self, number: int, start: int, end: int) -> int:
        sql = 'SELECT summary FROM mentions WHERE document = ? AND start = ? AND "end" = ?'
        return int(self.db.value(sql, number, start, end))

    def surest_elsewhere(self, entity: str, document: int) -> int | None:
        """The summary outside this document that clustering was most sure of, in the entity's largest cluster."""
        sql = """SELECT summary FROM members WHERE entity = ?1
            AND summary NOT IN (SELECT number FROM summaries WHERE document = ?2)
            ORDER BY cluster = (SELECT cluster FROM members WHERE entity = ?1 GROUP BY 1 ORDER BY count(*) DESC) DESC,
            confidence DESC, summary LIMIT 1"""
        summary: int | None = self.db.value(sql, entity, document)
        return summary

    def _mentions(self, document: Document, where: str, *values: object, most: int = -1) -> Iterator[Mention]:
        rows = self.db.execute(f"{_MENTIONS} AND {where} ORDER BY position LIMIT ?", *values, most)
        return (_mention(row, document.id, document.text) for row in rows)
