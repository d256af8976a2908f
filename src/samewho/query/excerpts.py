"""Stretches of documents, with what a citation needs, and with the words that were sought marked."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import accumulate
from typing import Any

from samewho.core import Document, Span
from samewho.core.findings import Passage
from samewho.export.highlight import title_of
from samewho.query import documents
from samewho.query.timeline import date_of
from samewho.store import Store
from samewho.store.database import AMONG, listed

_EDGE = "\x01"
_UNMARKABLE = re.compile(r"[\x00\x01]")
_MENTIONS = f"""SELECT coalesce(name_start, start), coalesce(name_end, "end") FROM mentions JOIN members USING (summary)
    WHERE document = ? AND +entity {AMONG}"""


class Excerpts:
    """For one answer. It keeps the last few documents, since a book may hold all that was found."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._document = lru_cache(maxsize=64)(self._read)
        self._mentions = lru_cache(maxsize=64)(self._read_mentions)

    def _read(self, number: int) -> Document:
        return documents.without_mentions(self._store, number)

    def _read_mentions(self, number: int, entities: tuple[str, ...]) -> list[Span]:
        return self._store.execute(_MENTIONS, number, listed(entities)).fetchall() if entities else []

    def fields(self, number: int, start: int, end: int) -> dict[str, Any]:
        """Those of an `Excerpt`."""
        document = self._document(number)
        return {
            "document": document.id,
            "start": start,
            "end": end,
            "text": document.text[start:end],
            "lang": document.lang,
            "title": title_of(document.metadata, document.text),
            "date": date_of(document.metadata),
            "page": document.page_at(start),
        }

    def passages(self, found: Sequence[tuple[int, int]], entities: Sequence[str], match: str = "") -> list[Passage]:
        """Each is given by its number, with the number of its copies."""
        sql = 'SELECT document, start, "end" FROM json_each(?) j CROSS JOIN passages ON number = j.value ORDER BY j.key'
        places = self._store.execute(sql, listed(number for number, _ in found)).fetchall()
        excerpts = [self.fields(*place) for place in places]
        words = _matches([excerpt["text"] for excerpt in excerpts], match) if match else {}
        passages = []
        for n, (number, start, end) in enumerate(places):
            spans = [(start + low, start + high) for low, high in words.get(n, ())]
            spans += [(a, min(b, end)) for a, b in self._mentions(number, tuple(entities)) if start <= a < end]
            passages.append(Passage(**excerpts[n], marks=tuple(_joined(spans)), copies=found[n][1]))
        return passages


def _matches(texts: Sequence[str], match: str) -> dict[int, list[Span]]:
    """The store's index holds no text, so FTS5 is shown these few in a table of their own."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE words USING fts5(text, tokenize = 'unicode61 remove_diacritics 2')")
        db.executemany(
            "INSERT INTO words (rowid, text) VALUES (?, ?)", enumerate(_UNMARKABLE.sub(" ", t) for t in texts)
        )
        rows = db.execute("SELECT rowid, highlight(words, 0, ?1, ?1) FROM words(?2)", (_EDGE, match)).fetchall()
    edges = {n: list(accumulate(map(len, marked.split(_EDGE)))) for n, marked in rows}
    return {n: list(zip(own[:-1:2], own[1::2], strict=True)) for n, own in edges.items()}


def _joined(spans: Sequence[Span]) -> Iterator[Span]:
    """In order, with those that overlap made one."""
    last: Span | None = None
    for start, end in sorted(spans):
        if last and start < last[1]:
            last = last[0], max(last[1], end)
        else:
            yield from [last] if last else ()
            last = start, end
    yield from [last] if last else ()
