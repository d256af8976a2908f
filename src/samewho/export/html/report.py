"""One file to send to a colleague: every entity, document and decision. It has no script, and loads nothing."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from samewho.core import Document, Entity
from samewho.core.decisions import Decision
from samewho.export.html import environment


class Contents(NamedTuple):
    title: str
    entity_count: int
    document_count: int
    # Each entity with the places of its documents, counted from 1.
    entities: Iterable[tuple[Entity, Sequence[int]]]
    # Each document with the names of its entities.
    documents: Iterable[tuple[Document, Mapping[str, str]]]
    # Each with the entities that it bears on now. Its description and its note are not for sending.
    decisions: Sequence[tuple[Decision, Sequence[Entity]]]


def report(contents: Contents) -> Iterator[str]:
    stream = environment().get_template("report.html").stream(contents._asdict())
    stream.enable_buffering(500)
    return stream
