"""Documents, as they stood when clustering last committed."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from samewho.core import Document, NotFoundError
from samewho.export.highlight import title_of
from samewho.lexicon.name_words import fold
from samewho.query import mentions
from samewho.query.paging import Page, View
from samewho.query.timeline import date_of
from samewho.store import Store
from samewho.store.database import listed
from samewho.store.documents import SETTLED

_DOCUMENTS = "SELECT number, id, source, lang, metadata, text FROM documents"
# Python writes a gap in a table as NaN, which SQLite does not take for JSON.
METADATA = """iif(json_valid(metadata), metadata,
    iif(json_valid(replace(metadata, ': NaN', ': null')), replace(metadata, ': NaN', ': null'), '{}'))"""


class Heading(NamedTuple):
    """A document in a list."""

    id: str
    title: str
    lang: str
    date: str | None


def _bare(row: tuple[Any, ...]) -> Document:
    _, id, source, lang, metadata, text = row
    return Document(id=id, text=text, lang=lang, source=source, metadata=json.loads(metadata))


def without_mentions(store: Store, number: int) -> Document:
    """A book has very many."""
    return _bare(store.execute(f"{_DOCUMENTS} WHERE number = ?", number).fetchone())


def number_of(store: Store, id: str) -> int | None:
    number: int | None = store.value(f"SELECT number FROM documents WHERE id = ? AND number <= {SETTLED}", id)
    return number


def by_id(store: Store, id: str) -> Document:
    with store.snapshot():
        number = number_of(store, id)
        if number is None:
            raise NotFoundError(f"{store.name} has no document with the id {id!r}")
        return mentions.with_all(store, number, without_mentions(store, number))


def _page(store: Store, offset: int, limit: int) -> Iterator[Document]:
    """No statement stays open between documents, since that would keep `remove` from rewriting the store."""
    sql = f"SELECT number FROM documents WHERE number <= {SETTLED} ORDER BY number LIMIT ? OFFSET ?"
    for number in store.column(sql, limit, offset):
        with store.snapshot():
            rows = store.execute(f"{_DOCUMENTS} WHERE number = ?", number).fetchall()
            found = [mentions.with_all(store, number, _bare(row)) for row in rows]
        yield from found


def every(store: Store) -> View[Document]:
    """In the order in which they were first added."""
    return View(store.documents.__len__, partial(_page, store))


def of_entity(store: Store, entity: str, most: int = -1) -> Iterator[Document]:
    """Its first so many documents, or all, each with only its mentions."""
    sql = f"""{_DOCUMENTS} WHERE number IN
        (SELECT DISTINCT document FROM members JOIN summaries ON summaries.number = summary WHERE entity = ?
        ORDER BY summary LIMIT ?)"""
    for row in store.execute(sql, entity, most):
        yield mentions.with_those_of_entity(store, row[0], _bare(row), entity)


def numbers_of_entity(store: Store, entity: str) -> list[int]:
    """A long list leaves SQLite as one JSON array, which is quicker."""
    sql = "SELECT json_group_array(document) FROM members JOIN summaries ON number = summary WHERE entity = ?"
    return sorted(set(json.loads(store.value(sql, entity))))


def numbers(store: Store, text: str = "") -> list[int]:
    """Of those with `text` in their id or title, in the order in which they were added."""
    if not text:
        return sorted(store.column(f"SELECT number FROM documents WHERE +number <= {SETTLED}"))
    title = f"nullif(trim(json_extract({METADATA}, '$.title')), '')"
    sql = f"""SELECT number, id, title, iif(title IS NULL, substr(text, 1, 300), '')
        FROM (SELECT number, id, text, {title} AS title FROM documents WHERE number <= {SETTLED})"""
    sought = " ".join(fold(text.removesuffix("…")).split())
    return [
        number
        for number, id, title, opening in store.execute(sql)
        if sought in fold(f"{id} {title_of({'title': title}, opening, whole=True)}")
    ]


def headings(store: Store, numbers: Sequence[int]) -> Iterator[Heading]:
    sql = """SELECT d.id, lang, metadata, substr(text, 1, 300) FROM json_each(?) j
        CROSS JOIN documents d ON number = j.value ORDER BY j.key"""
    for id, lang, packed, opening in store.execute(sql, listed(numbers)):
        metadata = json.loads(packed)
        yield Heading(id, title_of(metadata, opening), lang, date_of(metadata))


def search(store: Store, text: str, offset: int, limit: int) -> Page[Heading]:
    found = numbers(store, text.strip())
    return Page(list(headings(store, found[offset : offset + limit])), len(found), offset, limit)
