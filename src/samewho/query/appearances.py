"""Where an entity appears: in which documents, when, and with which other entities."""

import json
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from samewho.core import Document, Entity, Mention, Span
from samewho.entities.clustering import spread
from samewho.export.highlight import passages_in_lines, title_of
from samewho.lexicon.terms import searchable
from samewho.query import documents, entities, mentions
from samewho.query.paging import Page
from samewho.query.repeats import outside, repeats
from samewho.query.timeline import Period, date_of, iso_date, timeline
from samewho.store import Store
from samewho.store.database import AMONG, listed

# Co-occurrences are counted in this many of an entity's documents, evenly spaced, so that the largest stays quick.
_SAMPLE = 500
# An appearance lists this many mentions. The document itself shows them all.
MOST_MENTIONS = 200


class Appearance(NamedTuple):
    """A document that holds only the mentions of one entity, with the number that there are."""

    document: Document
    mention_count: int
    # The name that it is an example of, if any.
    name: str = ""
    # The paragraphs that it only quotes from another of the entity's documents.
    repeats: Sequence[Span] = ()

    @property
    def lead(self) -> Mention | None:
        """The mention to show first: the first that has the `name`, or else the first of all."""
        text, name = self.document.text, searchable(self.name)
        named = [(searchable(text[slice(*m.name_span)]), m) for m in self.document.mentions if m.name_span and name]
        exact, holding = (m for own, m in named if own == name), (m for own, m in named if name in own)
        return next(chain(exact, holding, self.document.mentions), None)

    def passages(self, margin: int) -> list[list[tuple[str, bool]]]:
        """That of the `lead` comes first, and the others in the order of the text."""
        shown = outside(self.document.mentions, self.repeats)
        lead, found = self.lead, passages_in_lines(self.document.text, shown, margin)
        start = lead and (lead.name_span or (lead.start, lead.end))[0]
        return [passage for _, passage in sorted(found, key=lambda each: start not in each[0])]

    @property
    def title(self) -> str:
        return title_of(self.document.metadata, self.document.text)

    @property
    def date(self) -> str | None:
        return date_of(self.document.metadata)


class Cooccurrences(NamedTuple):
    """The entities that share most documents with one."""

    entities: list[tuple[Entity, int]]
    # The number of documents that were counted.
    sample: int


def _summaries_in(store: Store, document: int, entity: str) -> dict[int, int]:
    """The entity's summaries in a document, each with its number of mentions."""
    sql = """SELECT number, coalesce(json_extract(data, '$.mention_count'), 1) FROM summaries
        JOIN members ON summary = number WHERE document = ? AND +entity = ?"""
    return dict(store.execute(sql, document, entity).fetchall())


def _appearance(store: Store, number: int, summaries: dict[int, int]) -> Appearance:
    bare = documents.without_mentions(store, number)
    document = mentions.with_those_of_summaries(store, number, bare, list(summaries), MOST_MENTIONS)
    return Appearance(document, sum(summaries.values()))


def appearance_of(store: Store, summary: int) -> Appearance:
    number, name = store.execute("SELECT document, spelling FROM summaries WHERE number = ?", summary).fetchone()
    counts = _summaries_in(store, number, store.entities.holding(summary))
    return _appearance(store, number, {summary: counts[summary]})._replace(name=name)


def surest_summary(store: Store, entity: str, outside: int = -1) -> int | None:
    """The one that clustering was most sure of, in the entity's largest cluster and not in the document `outside`."""
    sql = """SELECT summary FROM members WHERE entity = ?1
        AND summary NOT IN (SELECT number FROM summaries WHERE document = ?2)
        ORDER BY cluster = (SELECT cluster FROM members WHERE entity = ?1 GROUP BY 1 ORDER BY count(*) DESC) DESC,
        confidence DESC, summary LIMIT 1"""
    summary: int | None = store.value(sql, entity, outside)
    return summary


def count_documents(store: Store, summaries: Sequence[int]) -> int:
    sql = "SELECT count(DISTINCT document) FROM json_each(?) j CROSS JOIN summaries ON number = j.value"
    return int(store.value(sql, listed(summaries)))


class Appearances:
    """Those of one entity."""

    def __init__(self, store: Store, id: str) -> None:
        self._store, self.entity = store, entities.by_id(store, id)

    @cached_property
    def _documents(self) -> list[int]:
        return documents.numbers_of_entity(self._store, self.entity.id)

    @cached_property
    def _dates(self) -> dict[int, str]:
        date = f"substr(json_extract({documents.METADATA}, '$.date'), 1, 11)"
        sql = f"""SELECT json_group_array(number), json_group_array({date})
            FROM json_each(?) j CROSS JOIN documents ON number = j.value"""
        numbers, texts = map(json.loads, self._store.execute(sql, listed(self._documents)).fetchone())
        return {number: day for number, text in zip(numbers, texts, strict=True) if text and (day := iso_date(text))}

    def timeline(self) -> list[Period]:
        return timeline(self._dates.values())

    def page(self, offset: int, limit: int, *, beside: str | None = None, period: str = "") -> Page[Appearance]:
        """The oldest first, and then those with no date. `beside` is another entity that they must mention."""
        store, numbers, dates = self._store, self._documents, self._dates
        if beside:
            theirs = set(documents.numbers_of_entity(store, entities.by_id(store, beside).id))
            numbers = [number for number in numbers if number in theirs]
        if period:
            numbers = [number for number in numbers if dates.get(number, "").startswith(period)]
        numbers = sorted(numbers, key=lambda number: dates.get(number, "~"))
        shown = numbers[offset : offset + limit]
        found = [_appearance(store, n, _summaries_in(store, n, self.entity.id)) for n in shown]
        quoted = repeats(store, self.entity.id)
        found = [each._replace(repeats=quoted.get(each.document.id, ())) for each in found]
        return Page(found, len(numbers), offset, limit)

    def cooccurrences(self, most: int) -> Cooccurrences:
        sample = spread(self._documents, _SAMPLE)
        sql = f"""SELECT DISTINCT document, entity FROM summaries JOIN members ON summary = number
            WHERE document {AMONG} AND +entity IS NOT NULL"""
        homes: dict[str, set[int]] = {}
        for document, id in self._store.execute(sql, listed(sample)).fetchall():
            homes.setdefault(id, set()).add(document)
        homes.pop(self.entity.id, None)
        ids = sorted(homes, key=lambda id: (-len(homes[id]), id))[:most]
        companions = [(entities.by_id(self._store, id), len(homes[id])) for id in ids]
        return Cooccurrences(companions, len(sample))
