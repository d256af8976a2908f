"""Documents into the store and out of it. Readers see no change until clustering has caught up with it."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from samewho.core import Document, Lang
from samewho.store.database import Database
from samewho.store.packing import PackedAnalysis, PackedSummary, analysis_from_json, analysis_to_json, metadata_json


class Version(NamedTuple):
    """What tells whether a document has changed."""

    source: str
    digest: bytes
    lang: Lang
    metadata: str


class Versions:
    """A new document is written in place, above the last number that readers see. A changed one waits as a revision."""

    def __init__(self, database: Database) -> None:
        self.db = database

    def latest(self, id: str) -> Version | None:
        sql = """SELECT source, digest, lang, metadata FROM revisions WHERE id = ?1
            UNION ALL SELECT source, digest, lang, metadata FROM documents WHERE id = ?1"""
        return next(map(Version._make, self.db.execute(sql, id).fetchall()), None)

    def id_at(self, source: str, place: str) -> str | None:
        """The id that this part of this file has, under whichever spelling of its path it was first read."""
        id: str | None = self.db.value("SELECT id FROM documents WHERE source = ? AND place = ?", source, place)
        return id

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
        sql = """SELECT s.number, start, key, s.spelling, s.type, data FROM summaries s JOIN names n ON n.number = name
            WHERE document = ? ORDER BY s.number"""
        summaries = {row[0]: PackedSummary(*row[1:]) for row in db.execute(sql, number)}
        places = {summary: n for n, summary in enumerate(summaries)}
        rows = db.execute("SELECT * FROM mentions WHERE document = ? ORDER BY position", number)
        mentions = [(*row[2:-1], places.get(row[-1])) for row in rows]
        document = Document(id=id, text=text, lang=lang, source=source, metadata=json.loads(metadata))
        return PackedAnalysis(document, mentions, list(summaries.values()), terms, named, place, given)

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

    def apply_revisions(self) -> None:
        """Entities' ids and decisions pass from each summary to its successor in the new version."""
        db, frequencies = self.db, Counter[str]()
        for id in db.column("SELECT id FROM revisions"):
            digest, packed = db.execute("SELECT digest, analysis FROM revisions WHERE id = ?", id).fetchone()
            analysis = analysis_from_json(packed)
            sql = "SELECT number, text = ? FROM documents WHERE id = ?"
            number, same_text = db.execute(sql, analysis.document.text, id).fetchone()
            sql = """SELECT start, s.spelling, key, entity FROM summaries s JOIN members ON summary = s.number
                JOIN names n ON n.number = name WHERE document = ? AND entity IS NOT NULL ORDER BY start"""
            members = db.execute(sql, number).fetchall()
            keys = {spelling: key for _, spelling, key, _ in members}
            self._clear(number, frequencies)
            successors = _Successors(analysis, self._insert(number, analysis, digest, frequencies), keys, same_text)
            heirs = [(successors.of(start, spelling), entity) for start, spelling, _, entity in members]
            db.many("INSERT OR IGNORE INTO members (summary, entity) VALUES (?, ?)", [h for h in heirs if h[0]])
            anchors = db.execute("SELECT rowid, start, name FROM anchors WHERE document = ?", id).fetchall()
            moves = [(successors.of(start, name), row) for row, start, name in anchors]
            db.many("UPDATE anchors SET summary = ? WHERE rowid = ?", moves)
        db.execute("DELETE FROM revisions")
        self._count(frequencies)

    def remove(self, ids: Sequence[str]) -> None:
        frequencies: Counter[str] = Counter()
        for id in ids:
            self._clear(self.db.value("SELECT number FROM documents WHERE id = ?", id), frequencies)
        self._count(frequencies)

    def _count(self, frequencies: Counter[str]) -> None:
        self.db.many(
            "INSERT INTO terms VALUES (?, ?) ON CONFLICT DO UPDATE SET documents = documents + excluded.documents",
            sorted(row for row in frequencies.items() if row[1]),
        )
        emptied = [(term,) for term, change in frequencies.items() if change < 0]
        self.db.many("DELETE FROM terms WHERE term = ? AND documents = 0", emptied)

    def _insert(self, number: int | None, a: PackedAnalysis, digest: bytes, frequencies: Counter[str]) -> list[int]:
        """Marks the document's names for clustering, and returns its summaries' numbers."""
        db, d = self.db, a.document
        row = number, d.id, d.source, a.place, digest, d.lang, metadata_json(d), a.given, d.text
        number = db.execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", *row).lastrowid
        db.execute("INSERT INTO contexts VALUES (?, ?, ?)", number, a.terms, a.named)
        frequencies.update(set(a.terms.split()))
        db.many("INSERT OR IGNORE INTO names (key) VALUES (?)", [(s.key,) for s in a.summaries])
        db.many(
            "INSERT INTO summaries VALUES (NULL, ?, ?, (SELECT number FROM names WHERE key = ?), ?, ?, ?)",
            [(number, *summary) for summary in a.summaries],
        )
        db.execute("INSERT OR IGNORE INTO pending_names SELECT name FROM summaries WHERE document = ?", number)
        summaries = db.column("SELECT number FROM summaries WHERE document = ? ORDER BY number", number)
        db.many(
            "INSERT INTO mentions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [(number, n, *m[:-1], None if m[-1] is None else summaries[m[-1]]) for n, m in enumerate(a.mentions)],
        )
        return summaries

    def _clear(self, number: int, frequencies: Counter[str]) -> None:
        db, own = self.db, "SELECT number FROM summaries WHERE document = ?1"
        frequencies.subtract(set(db.value("SELECT terms FROM contexts WHERE document = ?", number).split()))
        for sql in (
            "INSERT OR IGNORE INTO pending_names SELECT name FROM summaries WHERE document = ?1",
            f"INSERT OR IGNORE INTO pending_entities SELECT entity FROM members WHERE summary IN ({own})",
            f"DELETE FROM clusters WHERE number IN ({own})",
            f"DELETE FROM joins WHERE cluster IN ({own}) OR owner IN ({own})",
            f"DELETE FROM members WHERE summary IN ({own})",
            *(f"DELETE FROM {table} WHERE document = ?1" for table in ("summaries", "mentions", "contexts")),
            "DELETE FROM documents WHERE number = ?1",
        ):
            db.execute(sql, number)


class _Successors:
    """Finds, in a document's new version, the summary that takes the place of an earlier one."""

    def __init__(self, analysis: PackedAnalysis, numbers: list[int], keys: dict[str, str], same_text: bool) -> None:
        self._analysis, self._numbers, self._keys, self._same_text = analysis, numbers, keys, same_text
        self._by_spelling: dict[str, list[int]] = {}
        self._by_key: dict[str, list[int]] = {}
        for n, summary in enumerate(analysis.summaries):
            self._by_key.setdefault(summary.key, []).append(n)
            for spelling in {summary.spelling, *json.loads(summary.data)["names"]}:
                self._by_spelling.setdefault(spelling, []).append(n)

    def of(self, start: int, spelling: str) -> int | None:
        """The nearest with that name. Failing that, a name in the same place of the same text that shares a word."""
        found = self._by_spelling.get(spelling) or self._by_key.get(self._keys.get(spelling, ""))
        summaries = self._analysis.summaries
        found = found or list(self._overlapping(start, spelling) if self._same_text else ())
        return self._numbers[min(found, key=lambda n: abs(summaries[n].start - start))] if found else None

    def _overlapping(self, start: int, spelling: str) -> Iterator[int]:
        words, summaries = set(spelling.split()), self._analysis.summaries
        for low, high, *_, n in self._analysis.mentions:
            near = n is not None and low < start + len(spelling) and start < high
            if near and not words.isdisjoint(summaries[n].spelling.split()):
                yield n
