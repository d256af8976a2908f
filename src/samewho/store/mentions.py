"""A document's mentions: as the model found them, and as people's decisions have left them."""

import json
from collections.abc import Sequence

from samewho.store.database import Database, listed
from samewho.store.packing import MentionRow
from samewho.store.passages import PassageIndex
from samewho.store.quotations import Quotations


class MentionRows:
    """A document is given by its number."""

    def __init__(self, database: Database) -> None:
        self.db, self._passages, self._quotations = database, PassageIndex(database), Quotations(database)

    def shown(self, document: int) -> list[MentionRow]:
        rows = self.db.execute("SELECT * FROM mentions WHERE document = ? ORDER BY position", document)
        return [MentionRow._make(row[2:]) for row in rows]

    def found(self, document: int) -> list[MentionRow]:
        saved = self.db.value("SELECT mentions FROM found_mentions WHERE document = ?", document)
        return list(map(MentionRow._make, json.loads(saved))) if saved else self.shown(document)

    def insert(self, document: int, rows: Sequence[MentionRow]) -> None:
        """After the document's passages and quotations, which follow its mentions."""
        sql = "INSERT INTO mentions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        self.db.many(sql, [(document, position, *row) for position, row in enumerate(rows)])
        self._passages.sight(document, rows)
        self._quotations.attribute(document, rows)

    def show(self, document: int, rows: list[MentionRow]) -> None:
        """Puts these in place of what the model found, which is set aside while they differ."""
        found = self.found(document)
        for table in ("mentions", "found_mentions"):
            self.db.execute(f"DELETE FROM {table} WHERE document = ?", document)
        if rows != found:
            self.db.execute("INSERT INTO found_mentions VALUES (?, ?)", document, listed(found))
        self.insert(document, rows)
