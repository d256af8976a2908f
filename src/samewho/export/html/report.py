"""One file to send to a colleague: every entity, document and decision. It has no script, and loads nothing."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from samewho.core import TYPES, Document, Entity, EntityType
from samewho.core.decisions import Decision
from samewho.export.html import environment
from samewho.lexicon.name_words import fold

# The index opens with so many, those in the most documents.
_LEADING = 30


class Contents(NamedTuple):
    title: str
    # Each entity with the places of its documents, counted from 1. Those in the most documents come first.
    entities: Sequence[tuple[Entity, Sequence[int]]]
    # That of each document, in order.
    titles: Sequence[str]
    # Each document with the names of its entities.
    documents: Iterable[tuple[Document, Mapping[str, str]]]
    # Each with the entities that it bears on now. Its description and its note are not for sending.
    decisions: Sequence[tuple[Decision, Sequence[Entity]]]


def _letter(entity: Entity) -> str:
    first = fold(entity.name)[:1].upper()
    return first if "A" <= first <= "Z" else "0"


def _index(
    entities: Sequence[tuple[Entity, Sequence[int]]],
) -> dict[EntityType, list[tuple[str, list[tuple[Entity, Sequence[int]]]]]]:
    """By type, and then by first letter."""
    ordered = sorted(entities, key=lambda each: (_letter(each[0]), fold(each[0].name)))
    by_type = {type: [each for each in ordered if each[0].type == type] for type in TYPES}
    return {
        type: [(letter, list(group)) for letter, group in groupby(own, lambda each: _letter(each[0]))]
        for type, own in by_type.items()
        if own
    }


def report(contents: Contents) -> Iterator[str]:
    leading = [entity for entity, _ in contents.entities[:_LEADING]]
    template = environment().get_template("report.html")
    stream = template.stream(contents._asdict(), index=_index(contents.entities), leading=leading)
    stream.enable_buffering(500)
    return stream
