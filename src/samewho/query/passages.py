"""Full-text search: the passages that hold some words, some entities, or both."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from samewho.core import InputError
from samewho.core.findings import Passage
from samewho.lexicon.name_words import fold
from samewho.query.documents import METADATA
from samewho.query.excerpts import Excerpts
from samewho.query.expressions import expression
from samewho.query.paging import View
from samewho.query.timeline import iso_date
from samewho.store import Store
from samewho.store.database import AMONG, listed
from samewho.store.documents import SETTLED

# A passage with more is a list, and SQLite joins at most 64 tables.
MOST_ENTITIES = 20
_AT_A_TIME = 200
_SIGHTINGS = """(SELECT passage, sum(mentions) AS mentions FROM members JOIN sightings USING (summary)
    WHERE entity = ? GROUP BY passage)"""


@dataclass(frozen=True, slots=True, kw_only=True)
class Search:
    query: str = ""
    # Their ids. A passage must mention them all.
    entities: Sequence[str] = ()
    # A year, a month or a day, which is included.
    since: str = ""
    until: str = ""
    # A part of a document's id, or of its file's path.
    source: str = ""

    def __bool__(self) -> bool:
        return bool(self.query.strip() or self.entities or self.since or self.until or self.source)


def passages(store: Store, search: Search) -> View[Passage]:
    """The best first: by BM25 where there are words, and otherwise by how often the entities are mentioned."""
    entities, words = list(dict.fromkeys(search.entities)), expression(search.query)
    if len(entities) > MOST_ENTITIES:
        raise InputError(f"{len(entities)} entities were given, and the limit is {MOST_ENTITIES}; give fewer")
    if not search:
        raise InputError("there is nothing to search for; give some words, or an entity")
    match = words.match if words and not words.negated else ""
    with store.snapshot():
        allowed = _documents(store, search)
        unwanted = words.match if words and words.negated else ""
        found = _ranked(store, match, unwanted, entities, allowed) if words or not search.query.strip() else []

    def page(offset: int, limit: int) -> Iterator[Passage]:
        wanted, excerpts = found[offset : None if limit < 0 else offset + limit], Excerpts(store)
        for first in range(0, len(wanted), _AT_A_TIME):
            with store.snapshot():
                some = excerpts.passages(wanted[first : first + _AT_A_TIME], entities, match)
            yield from some

    return View(found.__len__, page)


def _ranked(
    store: Store, match: str, unwanted: str, entities: Sequence[str], allowed: list[int] | None
) -> list[tuple[int, int]]:
    """The number of each passage, and how many later ones repeat it."""
    tables = ["words"] * bool(match) + [f"{_SIGHTINGS} e{n}" for n in range(len(entities))]
    keys = ["words.rowid"] * bool(match) + [f"e{n}.passage" for n in range(len(entities))]
    # The first table leads, and the others are looked up.
    conditions = [f"{key} = +{keys[0]}" for key in keys[1:]] + [f"p.number = +{key}" for key in keys[:1]]
    optional = {
        "words MATCH ?": match or None,
        "p.number NOT IN (SELECT rowid FROM words(?))": unwanted or None,
        f"+document {AMONG}": None if allowed is None else listed(allowed),
    }
    given = {condition: value for condition, value in optional.items() if value is not None}
    often = " * ".join(f"min(e{n}.mentions, 3)" for n in range(len(entities))) or "1.0"
    sql = f"""SELECT json_group_array(number), json_group_array(digest) FROM (
        SELECT p.number, digest FROM {" CROSS JOIN ".join([*tables, "passages p"])}
        WHERE {" AND ".join([*conditions, *given, f"+document <= {SETTLED}"])}
        ORDER BY {"bm25(words)" if match else f"-({often})"}, document, start LIMIT -1)"""
    numbers, digests = map(json.loads, store.execute(sql, *entities, *given.values()).fetchone())
    firsts: dict[int, int] = {}
    copies: dict[int, int] = {}
    for number, digest in zip(numbers, digests, strict=True):
        first = number if digest is None else firsts.setdefault(digest, number)
        copies[first] = copies.get(first, -1) + 1
    return list(copies.items())


def _day(given: str, option: str) -> str:
    if given and not (len(given.strip()) <= 10 and iso_date(given.strip())):
        raise InputError(f"{option} is {given!r:.40}, which is no date; write it as 2024, 2024-03 or 2024-03-31")
    return iso_date(given.strip()) or ""


def _documents(store: Store, search: Search) -> list[int] | None:
    """Those that pass the filters, or None if there are none. A filter by date leaves out what has no date."""
    since, until, source = _day(search.since, "since"), _day(search.until, "until"), fold(search.source)
    if not (since or until or source):
        return None
    date = f"substr(json_extract({METADATA}, '$.date'), 1, 11)" if since or until else "NULL"

    def passes(id: str, file: str, written: str | None) -> bool:
        day = iso_date(written or "") or ""
        dated = bool(day) and day[: len(since)] >= since[: len(day)] and day[: len(until)] <= until[: len(day)]
        return (dated or not (since or until)) and (not source or source in fold(id) or source in fold(file))

    return [
        number for number, *row in store.execute(f"SELECT number, id, source, {date} FROM documents") if passes(*row)
    ]
