"""What a run or a correction needs to know of the documents. `samewho.query.documents` reads them."""

from collections.abc import Iterable
from typing import NamedTuple

from samewho.core import Document
from samewho.store.database import AMONG, Database, listed

# The number of the last document that has been clustered.
SETTLED = "coalesce((SELECT CAST(value AS INTEGER) FROM meta WHERE key = 'settled'), 0)"
# The documents of a file. A member's source is its file's, with its own name after a slash; "0" sorts next after "/".
OF_FILE = "FROM documents WHERE source = ?1 OR (source > ?1 || '/' AND source < ?1 || '0')"


class SkippedInput(NamedTuple):
    """A row of the table `skipped`."""

    source: str
    reason: str
    # The file on disk that holds it, and its own place from the root: "/data/a.eml" and "/data/a.eml/b.doc".
    file: str | None
    origin: str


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

    def number_of(self, id: str) -> int:
        return int(self.db.value("SELECT number FROM documents WHERE id = ?", id))

    def bare(self, number: int) -> Document:
        """Its id, text and language."""
        id, text, lang = self.db.execute("SELECT id, text, lang FROM documents WHERE number = ?", number).fetchone()
        return Document(id=id, text=text, lang=lang)

    def source_of(self, id: str) -> str:
        return str(self.db.value("SELECT source FROM documents WHERE id = ?", id))

    def attached_to(self, id: str) -> list[str]:
        """Both their ids and their sources lie below its own. Records may have ids such as a and a/b."""
        sql = """SELECT b.id FROM documents a JOIN documents b ON b.id > a.id || '/' AND b.id < a.id || '0'
            WHERE a.id = ? AND b.source > a.source || '/' AND b.source < a.source || '0' ORDER BY b.number"""
        return self.db.column(sql, id)

    def from_file(self, source: str) -> list[str]:
        """The ids that were made from this file's path."""
        return self.db.column("SELECT id FROM documents WHERE source = ? AND place IS NOT NULL", source)

    def read_from(self, file: str) -> list[str]:
        """The ids of all that a file holds."""
        return self.db.column(f"SELECT id {OF_FILE} ORDER BY number", file)

    def skipped_files(self) -> list[str]:
        return self.db.column("SELECT DISTINCT file FROM skipped WHERE file IS NOT NULL")

    def note_skipped(self, skipped: Iterable[SkippedInput], outdated: Iterable[str]) -> None:
        """It replaces what was noted of the `outdated` files, and of input that has no file."""
        with self.db.transaction():
            self.db.execute(f"DELETE FROM skipped WHERE file IS NULL OR file {AMONG}", listed(outdated))
            self.db.many("INSERT OR REPLACE INTO skipped VALUES (?, ?, ?, ?)", list(skipped))

    def skipped(self) -> dict[int, SkippedInput]:
        """By the number of its row. Version 0.1.0 kept no origin."""
        rows = self.db.execute("SELECT rowid, source, reason, file, coalesce(origin, file, source) FROM skipped")
        return {number: SkippedInput(*row) for number, *row in rows}

    def forget_skipped(self, numbers: Iterable[int]) -> None:
        self.db.execute(f"DELETE FROM skipped WHERE rowid {AMONG}", listed(numbers))

    def has_source(self, source: str) -> bool:
        return bool(self.db.value("SELECT 1 FROM documents WHERE source = ?", source))

    def summaries_at(self, entity: str, id: str, offset: int | None = None) -> list[int]:
        """The entity's summaries in a document, or the one that has a mention at an offset."""
        sql = """SELECT m.summary FROM documents d JOIN mentions m ON m.document = d.number
            JOIN members USING (summary) WHERE d.id = ?1 AND +entity = ?2
            AND (?3 IS NULL OR (start <= ?3 AND ?3 < "end")) ORDER BY "end" - start"""
        found = self.db.column(sql, id, entity, offset)
        return sorted(set(found)) if offset is None else found[:1]
