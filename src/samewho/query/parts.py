"""A long document in parts. A browser is slow with a whole book's marks."""

from typing import NamedTuple

from samewho.core import Document, NotFoundError
from samewho.query import documents, entities, mentions
from samewho.store import Store

# The characters in a part, roughly.
PART = 30_000
# A part ends at a line break, or else at a space, within this many characters.
_SLACK = 2_000


class Part(NamedTuple):
    """A whole text, with only the mentions that touch [start, end), and the names of their entities."""

    document: Document
    start: int
    end: int
    names: dict[str, str]


def _edge(text: str, part: int) -> int:
    """Where a part begins."""
    near = part * PART
    if near <= 0 or near + _SLACK >= len(text):
        return 0 if near <= 0 else len(text)
    breaks = (text.find(mark, near, near + _SLACK) + 1 for mark in "\n ")
    return next(filter(None, breaks), near)


def part_at(store: Store, id: str, offset: int = 0) -> Part:
    """The part of a document that holds this offset, or else the last."""
    number = documents.number_of(store, id)
    if number is None:
        raise NotFoundError(f"no document has the id {id!r:.200}; look for it in the list of documents")
    document = documents.without_mentions(store, number)
    text, offset = document.text, min(offset, len(document.text) - 1)
    part = max(offset // PART - (offset < _edge(text, offset // PART)), 0)
    start, end = _edge(text, part), _edge(text, part + 1)
    document = mentions.with_those_between(store, number, document, start, end)
    ids = dict.fromkeys(mention.entity for mention in document.mentions if mention.entity)
    return Part(document, start, end, {id: entities.by_id(store, id).name for id in ids})
