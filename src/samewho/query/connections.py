"""Who appears with whom: entities that are mentioned in one passage."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from samewho.core import Entity, InputError
from samewho.core.findings import Connection, Passage
from samewho.query import entities
from samewho.query.excerpts import Excerpts
from samewho.query.paging import View
from samewho.store import Store
from samewho.store.database import AMONG, listed

# A connection is shown by so many passages, each of another document.
PASSAGES = 3
# Every entity counts as being in so many more documents, so that one that is seen once does not lead.
_UNSEEN = 2
_TOGETHER = f"""FROM members a CROSS JOIN sightings own ON own.summary = a.summary AND own.free
    CROSS JOIN sightings other ON other.passage = own.passage AND other.free
    CROSS JOIN members b ON b.summary = other.summary AND b.entity != a.entity
    CROSS JOIN passages p ON p.number = own.passage WHERE a.entity {AMONG}"""
# A paragraph that a thread of e-mail repeats counts once.
_DOCUMENTS = "min(count(DISTINCT p.document), count(DISTINCT coalesce(p.digest, -p.number)))"


class Companion(NamedTuple):
    id: str
    documents: int
    score: float


def _score(together: int, documents: int) -> float:
    """The share of its own documents in which it appears with the other, times the logarithm of their number."""
    return round(together / (documents + _UNSEEN) * math.log2(1 + together), 4)


def companions(store: Store, entity: str, type: str | None = None) -> list[Companion]:
    """The closest first."""
    sql = f"""SELECT id, together, document_count FROM (
        SELECT b.entity, {_DOCUMENTS} AS together {_TOGETHER} GROUP BY 1) CROSS JOIN entities ON id = entity
        WHERE type = coalesce(?, type) ORDER BY mention_count DESC, id"""
    rows = store.execute(sql, listed([entity]), entities.checked_type(type))
    return sorted((Companion(id, n, _score(n, own)) for id, n, own in rows), key=lambda each: -each.score)


def ties(store: Store, ids: Sequence[str]) -> dict[tuple[str, str], int]:
    """For each two of these that appear together, the number of documents."""
    sql = f"""SELECT a.entity, b.entity, {_DOCUMENTS} {_TOGETHER} AND +b.entity {AMONG} AND a.entity < b.entity
        GROUP BY 1, 2"""
    return {(a, b): count for a, b, count in store.execute(sql, listed(ids), listed(ids))}


def _evidence(store: Store, excerpts: Excerpts, a: Entity, b: Entity) -> tuple[Passage, ...]:
    """The shortest passages come first, since there the two are nearest."""
    rare, common = sorted((a, b), key=lambda entity: entity.mention_count)
    sql = f"""SELECT min(number) FROM (SELECT p.number, p.digest, min(p."end" - p.start) AS length {_TOGETHER}
        AND +b.entity = ? GROUP BY p.document) GROUP BY coalesce(digest, -number) ORDER BY length, 1 LIMIT {PASSAGES}"""
    numbers = store.column(sql, listed([rare.id]), common.id)
    return tuple(excerpts.passages([(number, 0) for number in numbers], [a.id, b.id]))


def connections(store: Store, source: Entity, found: Sequence[Companion], *, shown: bool = True) -> View[Connection]:
    """With their passages, if they are to be `shown`."""

    def page(offset: int, limit: int) -> Iterator[Connection]:
        excerpts = Excerpts(store)
        for id, documents, score in found[offset : None if limit < 0 else offset + limit]:
            with store.snapshot():
                other = entities.by_id(store, id)
                evidence = _evidence(store, excerpts, source, other) if shown else ()
            yield Connection(source=source, entity=other, documents=documents, score=score, passages=evidence)

    return View(found.__len__, page)


def related(store: Store, entity: Entity, type: str | None = None) -> View[Connection]:
    return connections(store, entity, companions(store, entity.id, type))


def path(store: Store, first: Entity, last: Entity) -> list[Connection]:
    """The steps of a shortest path, or none if there is no path."""
    if first.id == last.id:
        raise InputError(f"both are {first.name}; give two different entities")
    steps: list[Connection] = []
    for a, b in pairwise(entities.by_id(store, id) for id in _shortest(store, first.id, last.id)):
        rare, common = sorted((a, b), key=lambda entity: entity.mention_count)
        together = store.value(f"SELECT {_DOCUMENTS} {_TOGETHER} AND +b.entity = ?", listed([rare.id]), common.id)
        steps += connections(store, a, [Companion(b.id, together, _score(together, b.document_count))])
    return steps


class _Reached(NamedTuple):
    """The way to an entity, and how common those on it are: the sum of the logarithms of their documents."""

    cost: float
    way: tuple[str, ...]


def _shortest(store: Store, first: str, last: str) -> Sequence[str]:
    """From both ends. Of equally short paths it takes the one through the rarest entities, which tells most."""
    reached = [{end: _Reached(0.0, (end,))} for end in (first, last)]
    edges: list[Collection[str]] = [[first], [last]]
    while all(edges):
        size = f"SELECT total(document_count) FROM entities WHERE id {AMONG}"
        side = int(store.value(size, listed(edges[1])) < store.value(size, listed(edges[0])))
        own, theirs, following = reached[side], reached[1 - side], dict[str, _Reached]()
        sql = f"""SELECT source, id, document_count FROM (SELECT DISTINCT a.entity AS source, b.entity {_TOGETHER})
            CROSS JOIN entities ON id = entity"""
        for source, id, documents in store.execute(sql, listed(edges[side])):
            if id not in own:
                step = _Reached(own[source].cost + math.log(documents), (*own[source].way, id))
                following[id] = min(step, following.get(id, step))
        if met := sorted(following.keys() & theirs.keys()):
            middle = min(met, key=lambda id: following[id].cost + theirs[theirs[id].way[-2:][0]].cost)
            way = (*following[middle].way, *theirs[middle].way[-2::-1])
            return way[::-1] if side else way
        own.update(following)
        edges[side] = following
    return ()
