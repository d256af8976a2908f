"""Summaries and contexts as they are stored. Workers pack and unpack them, so the one writer only moves strings."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from itertools import starmap
from typing import Any, NamedTuple

from samewho.core import Analysis, Document, EntityType, Kind, Mention, Span
from samewho.core.speech import Speech
from samewho.core.summary import Link, Member, Neighbour, Neighbours, Passage, Summary


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _fields(value: Summary | Link) -> dict[str, Any]:
    found = ((field, getattr(value, field.name)) for field in fields(value))
    return {field.name: item for field, item in found if item != field.default}


def _tuples(data: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if type(value) is list else value for key, value in data.items()}


def pack_summary(summary: Summary) -> str:
    return _json(_fields(summary) | ({"link": _fields(summary.link)} if summary.link else {}))


def unpack_summary(packed: str) -> Summary:
    data = _tuples(json.loads(packed))
    if "link" in data:
        data["link"] = Link(**_tuples(data["link"]))
    if "passages" in data:
        data["passages"] = tuple(map(Passage._make, data["passages"]))
    return Summary(**data)


class MentionRow(NamedTuple):
    """The columns of the table `mentions`, after the document and the position."""

    start: int
    end: int
    kind: Kind
    type: EntityType | None = None
    name_start: int | None = None
    name_end: int | None = None
    chain: int = 0
    summary: int | None = None
    antecedent_start: int | None = None
    antecedent_end: int | None = None
    chance: float | None = None

    @property
    def name_span(self) -> Span | None:
        return None if self.name_start is None or self.name_end is None else (self.name_start, self.name_end)


def mention_row(m: Mention, summary: int | None = None) -> MentionRow:
    (name_start, name_end), (low, high) = m.name_span or (None, None), m.antecedent or (None, None)
    chance = None if m.chance is None else float(m.chance)
    return MentionRow(m.start, m.end, m.kind, m.type, name_start, name_end, m.chain, summary, low, high, chance)


class PackedSummary(NamedTuple):
    start: int
    key: str
    spelling: str
    type: str
    data: str


@dataclass(frozen=True, slots=True)
class PackedAnalysis:
    """A mention's `summary` is a place in `summaries`, or None."""

    document: Document
    mentions: list[MentionRow]
    summaries: list[PackedSummary]
    terms: str
    named: str
    # What follows the file's path in an id that was made from one, after any prefix and a tab.
    place: str | None = None
    # The mentions that came with the document, as JSON.
    given: str | None = None
    speech: Sequence[Speech] = ()

    def for_copy(self, document: Document) -> "PackedAnalysis":
        """The same analysis, for another document with the same text."""
        summaries = [s._replace(data=_json(json.loads(s.data) | {"document": document.id})) for s in self.summaries]
        return replace(self, document=replace(document, mentions=()), summaries=summaries)


def metadata_json(document: Document) -> str:
    return json.dumps(document.metadata, default=str, skipkeys=True)


def analysis_to_json(a: PackedAnalysis) -> str:
    d = a.document
    document = d.id, d.text, d.lang, d.source, metadata_json(d)
    return _json([document, a.mentions, a.summaries, a.terms, a.named, a.place, a.given, a.speech])


def analysis_from_json(packed: str) -> PackedAnalysis:
    """Version 1 of the store kept no speech."""
    (id, text, lang, source, metadata), mentions, summaries, terms, named, place, given, *rest = json.loads(packed)
    document = Document(id=id, text=text, lang=lang, source=source, metadata=json.loads(metadata))
    rows, speech = list(map(MentionRow._make, mentions)), [Speech(*row) for rows in rest for row in rows]
    return PackedAnalysis(document, rows, list(map(PackedSummary._make, summaries)), terms, named, place, given, speech)


def pack_analysis(analysis: Analysis, key_of: Callable[[str], str]) -> PackedAnalysis:
    """`key_of` gives the key that a name is filed under."""
    d, context = analysis.document, analysis.context
    place = context.places_by_chain()
    return PackedAnalysis(
        replace(d, mentions=()),
        [mention_row(m, place.get(m.chain)) for m in d.mentions],
        [PackedSummary(s.start, key_of(s.name), s.name, s.type, pack_summary(s)) for s in context.summaries],
        "\n".join(map(" ".join, context.sentences)),
        _json([_as_neighbour(summary) for summary in (*context.summaries, *context.bystanders)]),
        speech=analysis.speech,
    )


def _as_neighbour(summary: Summary) -> list[object]:
    """The fields of a `Neighbour`."""
    link = summary.link
    return [summary.name, summary.sentences, *((link.confidence, link.features) if link else ())]


class PackedMember(NamedTuple):
    number: int
    data: str
    terms: str
    named: str

    def unpack(self) -> Member:
        """Every member that is clustered is made here."""
        return Member(unpack_summary(self.data), *_unpack_context(self.terms, self.named))


@lru_cache(maxsize=256)
def _unpack_context(terms: str, named: str) -> tuple[list[str], Neighbours]:
    return terms.split("\n"), Neighbours(starmap(Neighbour, json.loads(named)))
