"""Streams a store to a format."""

from collections.abc import Iterator

from samewho.export.records import document_record, json_line
from samewho.model import Document, Entity
from samewho.store import Store


def entities_in(store: Store, document: Document) -> dict[str, tuple[Entity, float]]:
    found = (
        (store.entities.get(id), confidence) for id, confidence in store.documents.confidences(document.id).items()
    )
    return {entity.id: (entity, confidence) for entity, confidence in found if entity}


def json_lines(store: Store) -> Iterator[str]:
    for document in store.documents.page():
        yield json_line(document_record(document, entities_in(store, document)))
