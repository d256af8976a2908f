"""The index of passages: their words, for full-text search, and the summaries that each mentions."""

import hashlib
import json
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping

from samewho.core.passages import passage_spans
from samewho.store.database import Database
from samewho.store.packing import MentionRow

_WORD = re.compile(r"\w+")
# Fewer words, as in "Yes, I agree", are the same by chance.
_LEAST_REPEATED = 8


def _digest(passage: str) -> int | None:
    words = _WORD.findall(passage)
    if len(words) < _LEAST_REPEATED:
        return None
    return int.from_bytes(hashlib.blake2b(" ".join(words).encode(), digest_size=7).digest())


class PassageIndex:
    """A document is given by its number. The index keeps no copy of the text."""

    def __init__(self, database: Database) -> None:
        self.db = database

    def add(self, document: int, text: str, metadata: Mapping[str, object]) -> None:
        """Only the passages of e-mail get a digest, by which those that a thread repeats are shown once."""
        first, is_mail = self.db.value("SELECT coalesce(max(number), 0) + 1 FROM passages"), "from" in metadata
        spans = list(enumerate(passage_spans(text), first))
        rows = [(n, document, start, end, _digest(text[start:end]) if is_mail else None) for n, (start, end) in spans]
        self.db.many("INSERT INTO passages VALUES (?, ?, ?, ?, ?)", rows)
        self.db.many("INSERT INTO words (rowid, text) VALUES (?, ?)", ((n, text[slice(*span)]) for n, span in spans))

    def drop(self, document: int) -> None:
        """While its text is still stored, since the index must be told which words go."""
        db, text = self.db, self.db.value("SELECT text FROM documents WHERE number = ?", document)
        rows = db.execute('SELECT number, start, "end" FROM passages WHERE document = ?', document).fetchall()
        sql = "INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)"
        db.many(sql, ((number, text[start:end]) for number, start, end in rows))
        self.sight(document, ())
        db.execute("DELETE FROM passages WHERE document = ?", document)

    def purge(self) -> None:
        """Dropped words stay in the index's bytes, marked as gone, until its parts are merged."""
        self.db.execute("INSERT INTO words (words) VALUES ('optimize')")

    def sight(self, document: int, mentions: Iterable[MentionRow]) -> None:
        """Notes which passages mention which summaries, in place of what was noted."""
        db = self.db
        db.execute("DELETE FROM sightings WHERE passage IN (SELECT number FROM passages WHERE document = ?)", document)
        passages = db.execute("SELECT start, number FROM passages WHERE document = ? ORDER BY 1", document).fetchall()
        placed = [(m.name_span or (m.start, m.end), m) for m in mentions if m.summary is not None and passages]
        counts, free, reach = Counter[tuple[int, int | None]](), set(), 0
        for (start, end), mention in sorted(placed, key=lambda each: (each[0][0], -each[0][1])):
            key = passages[max(bisect_right(passages, start, key=lambda row: row[0]) - 1, 0)][1], mention.summary
            counts[key] += 1
            # England is in "Bank of England", and does not thereby appear with it.
            if end > reach:
                free.add(key)
            reach = max(reach, end) if mention.name_span else reach
        db.many("INSERT INTO sightings VALUES (?, ?, ?, ?)", [(*key, n, key in free) for key, n in counts.items()])

    def add_missing(self) -> None:
        """For the documents of a store that had no index."""
        db = self.db
        for number in db.column("SELECT number FROM documents WHERE number NOT IN (SELECT document FROM passages)"):
            text, metadata = db.execute("SELECT text, metadata FROM documents WHERE number = ?", number).fetchone()
            self.add(number, text, json.loads(metadata))
            rows = db.execute("SELECT * FROM mentions WHERE document = ?", number).fetchall()
            self.sight(number, (MentionRow._make(row[2:]) for row in rows))
