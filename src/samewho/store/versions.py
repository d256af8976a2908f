"""Documents into the store and out of it. Readers see no change until clustering has caught up with it."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from samewho.core import Document, Lang
from samewho.store.database import Database
from samewho.store.documents import OF_FILE, SETTLED
from samewho.store.holdings import NO_NAME
from samewho.store.mentions import MentionRows
from samewho.store.packing import (
    MentionRow,
    PackedAnalysis,
    PackedSummary,
    analysis_from_json,
    analysis_to_json,
    metadata_json,
)
from samewho.store.passages import PassageIndex
from samewho.store.quotations import Quotations
from samewho.store.scans import Scans

# The place of a record whose own id another file's record has too: this, and then that id.
SHARED = "\n#"
# The documents whose place ends like that of a row without an id.
_ROWS = "FROM documents WHERE place IS NOT NULL AND place GLOB '*:[0-9]*'"
# The summaries that the model found in a document.
_FOUND = f"FROM summaries WHERE document = ?1 AND name != {NO_NAME}"


class Version(NamedTuple):
    """What tells whether a document has changed."""

    source: str
    digest: bytes
    lang: Lang
    metadata: str


class Content(NamedTuple):
    """Of a document's latest version. `given` is the mentions that came with it, as JSON."""

    text: str
    metadata: str
    given: str | None


class Edition(NamedTuple):
    """A version of a document as the model found it, with its summaries by their numbers."""

    text: str
    mentions: list[MentionRow]
    summaries: dict[int, PackedSummary]


class Revision(NamedTuple):
    """A document whose new version has just taken the place of the old, and the entity of each old summary."""

    id: str
    number: int
    old: Edition
    new: Edition
    entities: dict[int, str]


class Versions:
    """A new document is written in place, above the last number that readers see. A changed one waits as a revision."""

    def __init__(self, database: Database) -> None:
        self.db, self._mentions, self._scans = database, MentionRows(database), Scans(database)
        self._passages, self._quotations = PassageIndex(database), Quotations(database)

    def latest(self, id: str) -> Version | None:
        sql = """SELECT source, digest, lang, metadata FROM revisions WHERE id = ?1
            UNION ALL SELECT source, digest, lang, metadata FROM documents WHERE id = ?1"""
        return next(map(Version._make, self.db.execute(sql, id).fetchall()), None)

    def id_at(self, source: str, place: str) -> str | None:
        """The id that this part of this file has, under whichever spelling of its path it was first read."""
        id: str | None = self.db.value("SELECT id FROM documents WHERE source = ? AND place = ?", source, place)
        return id

    def place_of(self, id: str) -> str | None:
        place: str | None = self.db.value("SELECT place FROM documents WHERE id = ?", id)
        return place

    def content(self, id: str) -> Content:
        if packed := self.db.value("SELECT analysis FROM revisions WHERE id = ?", id):
            revised = analysis_from_json(packed)
            return Content(revised.document.text, metadata_json(revised.document), revised.given)
        return Content._make(self.db.execute("SELECT text, metadata, given FROM documents WHERE id = ?", id).fetchone())

    def has_given_mentions(self, id: str) -> bool:
        sql = """SELECT 1 FROM documents d LEFT JOIN revisions r USING (id)
            WHERE id = ? AND iif(r.id IS NULL, given, json_extract(analysis, '$[6]')) IS NOT NULL"""
        return bool(self.db.value(sql, id))

    def placed_in(self, source: str) -> list[tuple[str, str]]:
        """The id and the place of each of a file's documents that has a place, the last first."""
        sql = "SELECT id, place FROM documents WHERE source = ? AND place IS NOT NULL ORDER BY number DESC"
        return self.db.execute(sql, source).fetchall()

    def tables(self, prefix: str) -> list[tuple[str, str]]:
        """The source of each table of rows without ids, and their places up to the number, if they start so."""
        sql = f"SELECT DISTINCT source, rtrim(place, '0123456789') {_ROWS} AND instr(place, ?) = 1 ORDER BY 1, 2"
        return self.db.execute(sql, prefix).fetchall()

    def row_texts(self) -> Iterator[str]:
        return (text for (text,) in self.db.execute(f"SELECT text {_ROWS}"))

    def texts_from(self, file: str) -> Iterator[tuple[str, str]]:
        """The source and the text of each document of a file, or of its parts."""
        return iter(self.db.execute(f"SELECT source, text {OF_FILE}", file))

    def relocate(self, id: str, source: str, place: str | None) -> None:
        """The document is now read from elsewhere."""
        with self.db.transaction():
            self.db.execute("UPDATE documents SET source = ?, place = ? WHERE id = ?", source, place, id)
            sql = """UPDATE revisions SET source = ?1, analysis = json_set(analysis, '$[0][3]', ?1, '$[5]', ?2)
                WHERE id = ?3"""
            self.db.execute(sql, source, place, id)

    def sharing_sources(self) -> list[str]:
        """Those that have a record whose own id was taken by another file's."""
        sql = "SELECT DISTINCT source FROM documents WHERE place IS NOT NULL AND substr(place, 1, 2) = ? ORDER BY 1"
        return self.db.column(sql, SHARED)

    def sharing(self) -> list[tuple[str, str, str]]:
        """The id, source and place of each document not yet clustered whose own id was taken by another file's."""
        sql = f"SELECT id, source, place FROM documents WHERE number > {SETTLED} AND substr(place, 1, 2) = ?"
        return self.db.execute(sql, SHARED).fetchall()

    def rename(self, id: str, new_id: str, place: str | None) -> None:
        """Only for a document that no reader has seen yet."""
        sql = "UPDATE documents SET id = ?, place = ? WHERE id = ? RETURNING number"
        [number] = self.db.column(sql, new_id, place, id)
        sql = "UPDATE summaries SET data = json_set(data, '$.document', ?) WHERE document = ?"
        self.db.execute(sql, new_id, number)
        sql = """UPDATE revisions SET id = ?1, analysis = json_set(analysis, '$[0][0]', ?1, '$[5]', ?2) WHERE id = ?3"""
        self.db.execute(sql, new_id, place, id)

    def ids(self) -> list[str]:
        return self.db.column("SELECT id FROM documents ORDER BY number")

    def duplicate(self, digest: bytes, lang: str | None) -> PackedAnalysis | None:
        """An analysis of the same text, made in the same way."""
        if packed := self.db.value("SELECT analysis FROM revisions WHERE digest = ? AND lang = ?", digest, lang):
            return analysis_from_json(packed)
        id = self.db.value("SELECT id FROM documents WHERE digest = ? AND lang = ?", digest, lang)
        return None if id is None else self._stored(id)

    def analysis(self, id: str) -> PackedAnalysis:
        packed = self.db.value("SELECT analysis FROM revisions WHERE id = ?", id)
        return analysis_from_json(packed) if packed else self._stored(id)

    def _stored(self, id: str) -> PackedAnalysis:
        db = self.db
        sql = """SELECT number, source, lang, metadata, text, terms, named, place, given
            FROM documents JOIN contexts ON document = number WHERE id = ?"""
        number, source, lang, metadata, text, terms, named, place, given = db.execute(sql, id).fetchone()
        _, rows, summaries = self._edition(number)
        places: dict[int | None, int] = {summary: n for n, summary in enumerate(summaries)}
        mentions = [row._replace(summary=places.get(row.summary)) for row in rows]
        document = Document(id=id, text=text, lang=lang, source=source, metadata=json.loads(metadata))
        speech = self._quotations.of(number)
        return PackedAnalysis(document, mentions, list(summaries.values()), terms, named, place, given, speech)

    def _edition(self, number: int) -> Edition:
        sql = """SELECT s.number, start, key, s.spelling, s.type, coalesce(found, data) FROM summaries s
            JOIN names n ON n.number = name WHERE document = ? ORDER BY s.number"""
        summaries = {row[0]: PackedSummary(*row[1:]) for row in self.db.execute(sql, number)}
        text = self.db.value("SELECT text FROM documents WHERE number = ?", number)
        return Edition(text, self._mentions.found(number), summaries)

    def put(self, analyses: Iterable[tuple[PackedAnalysis, bytes]]) -> None:
        """Adds or revises documents, each with its digest."""
        with self.db.transaction():
            frequencies: Counter[str] = Counter()
            for analysis, digest in analyses:
                d = analysis.document
                if self.db.value("SELECT number FROM documents WHERE id = ?", d.id):
                    row = d.id, d.source, digest, d.lang, metadata_json(d), analysis_to_json(analysis)
                    self.db.execute("INSERT OR REPLACE INTO revisions VALUES (?, ?, ?, ?, ?, ?)", *row)
                else:
                    self._insert(None, analysis, digest, frequencies)
            self._count(frequencies)

    def apply_revisions(self) -> Iterator[Revision]:
        """One at a time, so that the caller can pass ids and decisions from each old version to the new."""
        db, frequencies = self.db, Counter[str]()
        for id in db.column("SELECT id FROM revisions ORDER BY id"):
            digest, packed = db.execute("SELECT digest, analysis FROM revisions WHERE id = ?", id).fetchone()
            number = db.value("SELECT number FROM documents WHERE id = ?", id)
            sql = """SELECT summary, entity FROM summaries JOIN members ON summary = number
                WHERE document = ? AND +entity IS NOT NULL"""
            old, entities = self._edition(number), dict(db.execute(sql, number).fetchall())
            revised = analysis_from_json(packed)
            self._scans.forget(number, unless=revised.document.metadata.get("sha256"))
            self._clear(number, frequencies)
            self._insert(number, revised, digest, frequencies)
            yield Revision(id, number, old, self._edition(number), entities)
        db.execute("DELETE FROM revisions")
        self._count(frequencies)

    def remove(self, ids: Sequence[str]) -> None:
        frequencies: Counter[str] = Counter()
        for id in ids:
            number = self.db.value("SELECT number FROM documents WHERE id = ?", id)
            self._scans.forget(number)
            self._clear(number, frequencies, holdings=True)
        self._passages.purge()
        self._count(frequencies)

    def _count(self, frequencies: Counter[str]) -> None:
        self.db.many(
            "INSERT INTO terms VALUES (?, ?) ON CONFLICT DO UPDATE SET documents = documents + excluded.documents",
            sorted(row for row in frequencies.items() if row[1]),
        )
        emptied = [(term,) for term, change in frequencies.items() if change < 0]
        self.db.many("DELETE FROM terms WHERE term = ? AND documents = 0", emptied)

    def _insert(self, number: int | None, a: PackedAnalysis, digest: bytes, frequencies: Counter[str]) -> None:
        """Marks the document's names for clustering."""
        db, d = self.db, a.document
        row = number, d.id, d.source, a.place, digest, d.lang, metadata_json(d), a.given, d.text
        number = db.execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", *row).lastrowid or 0
        db.execute("INSERT INTO contexts VALUES (?, ?, ?)", number, a.terms, a.named)
        frequencies.update(set(a.terms.split()))
        db.many("INSERT OR IGNORE INTO names (key) VALUES (?)", [(s.key,) for s in a.summaries])
        db.many(
            "INSERT INTO summaries VALUES (NULL, ?, ?, (SELECT number FROM names WHERE key = ?), ?, ?, ?, NULL)",
            [(number, *summary) for summary in a.summaries],
        )
        db.execute(f"INSERT OR IGNORE INTO pending_names SELECT name {_FOUND}", number)
        sql = """INSERT INTO addresses SELECT value, number FROM summaries, json_each(data, '$.addresses')
            WHERE document = ? AND instr(data, '"addresses":')"""
        db.execute(sql, number)
        summaries = db.column(f"SELECT number {_FOUND} ORDER BY number", number)
        rows = [m if m.summary is None else m._replace(summary=summaries[m.summary]) for m in a.mentions]
        self._passages.add(number, d.text, d.metadata)
        self._quotations.insert(number, a.speech)
        self._mentions.insert(number, rows)

    def _clear(self, number: int, frequencies: Counter[str], *, holdings: bool = False) -> None:
        """The summaries that decisions made outlast a revision, and go only with `holdings`."""
        db, own = self.db, "SELECT number FROM summaries WHERE document = ?1" if holdings else f"SELECT number {_FOUND}"
        frequencies.subtract(set(db.value("SELECT terms FROM contexts WHERE document = ?", number).split()))
        self._passages.drop(number)
        tables = "mentions", "found_mentions", "contexts", "quotations", "unquoted", *(["holdings"] * holdings)
        for sql in (
            f"INSERT OR IGNORE INTO pending_names SELECT name {_FOUND}",
            f"INSERT OR IGNORE INTO pending_entities SELECT entity FROM members WHERE summary IN ({own})",
            # The names that were joined by an address may have been joined through this document's.
            f"""INSERT OR IGNORE INTO pending_names SELECT name FROM addresses JOIN summaries ON number = summary
            WHERE address IN (SELECT address FROM addresses WHERE summary IN ({own}))""",
            f"DELETE FROM addresses WHERE summary IN ({own})",
            f"DELETE FROM clusters WHERE number IN ({own})",
            f"DELETE FROM joins WHERE cluster IN ({own}) OR owner IN ({own})",
            f"DELETE FROM members WHERE summary IN ({own})",
            f"DELETE FROM summaries WHERE number IN ({own})",
            *(f"DELETE FROM {table} WHERE document = ?1" for table in tables),
            "DELETE FROM documents WHERE number = ?1",
        ):
            db.execute(sql, number)
