"""A document's quotations, and the summary that speaks each."""

from collections.abc import Iterable

from samewho.core.speech import Speech
from samewho.store.database import Database
from samewho.store.packing import MentionRow


class Quotations:
    """A document is given by its number."""

    def __init__(self, database: Database) -> None:
        self.db = database

    def of(self, document: int) -> list[Speech]:
        sql = 'SELECT start, "end", speaker_start, speaker_end, confidence FROM quotations WHERE document = ?'
        return list(map(Speech._make, self.db.execute(sql, document)))

    def speakers_at(self, document: int, start: int, end: int) -> list[int]:
        """For the quotation with this span, if there is one, the summary that speaks it, or 0."""
        sql = 'SELECT coalesce(summary, 0) FROM quotations WHERE document = ? AND start = ? AND "end" = ?'
        return self.db.column(sql, document, start, end)

    def insert(self, document: int, found: Iterable[Speech]) -> None:
        self.db.many("INSERT INTO quotations VALUES (?, ?, ?, ?, ?, ?, NULL, 0)", [(document, *each) for each in found])

    def attribute(self, document: int, mentions: Iterable[MentionRow]) -> None:
        """Each goes to the summary of its speaker's mention, unless a person has assigned the quotation itself."""
        summaries = {(m.start, m.end): m for m in sorted(mentions, key=lambda m: m.kind == "zero")}
        rows = []
        for each in self.of(document):
            unspoken = summaries.get(each.opening)
            assigned = unspoken is not None and unspoken.kind == "zero"
            speaker = unspoken if assigned else summaries.get(each.speaker or (0, 0))
            rows.append((speaker and speaker.summary, assigned, document, each.start, each.end))
        sql = 'UPDATE quotations SET summary = ?, assigned = ? WHERE document = ? AND start = ? AND "end" = ?'
        self.db.many(sql, rows)
