"""What OCR has read: the text of each scanned page, and the summaries that come from such text."""

import json
from collections.abc import Iterable

from samewho.store.database import AMONG, Database, listed

# Word for word the condition of an index.
_BY_OCR = """instr(data, '"by_ocr":true')"""


class Scans:
    """A page is known by its file's checksum and its number, so it is found again in any copy of the file."""

    def __init__(self, database: Database) -> None:
        self.db = database

    def text(self, page: tuple[str, int]) -> str | None:
        text: str | None = self.db.value("SELECT text FROM ocr_pages WHERE sha256 = ? AND page = ?", *page)
        return text

    def keep(self, page: tuple[str, int], text: str) -> None:
        with self.db.transaction():
            self.db.execute("INSERT OR REPLACE INTO ocr_pages VALUES (?, ?, ?)", *page, text)

    def forget(self, document: int, unless: object = None) -> None:
        """The pages of a document's file go with the document, `unless` its next version has the same checksum."""
        checksum = json.loads(self.db.value("SELECT metadata FROM documents WHERE number = ?", document)).get("sha256")
        if isinstance(checksum, str) and checksum != unless:
            self.db.execute("DELETE FROM ocr_pages WHERE sha256 = ?", checksum)

    def names(self) -> dict[int, int]:
        """The names that OCR has read, each with its number of such summaries."""
        return dict(self.db.execute(f"SELECT name, count(*) FROM summaries WHERE {_BY_OCR} GROUP BY name").fetchall())

    def typed(self, names: Iterable[int]) -> set[int]:
        """Those of these names that also occur in text which is not OCR's."""
        return set(
            self.db.column(f"SELECT DISTINCT name FROM summaries WHERE name {AMONG} AND NOT {_BY_OCR}", listed(names))
        )

    def all_by_ocr(self, summaries: Iterable[int]) -> bool:
        return not self.db.value(f"SELECT 1 FROM summaries WHERE number {AMONG} AND NOT {_BY_OCR}", listed(summaries))
