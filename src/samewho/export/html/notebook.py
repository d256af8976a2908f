"""How a document and an entity display themselves in a notebook."""

from collections.abc import Sequence
from dataclasses import replace

from samewho.core import Document, Entity
from samewho.export.html import environment

# A notebook keeps its output in its file, so a long document is cut.
MOST_CHARACTERS = 20_000


def document_html(document: Document) -> str:
    shown = replace(document, mentions=tuple(m for m in document.mentions if m.start < MOST_CHARACTERS))
    return environment().get_template("notebook_document.html").render(document=shown, end=MOST_CHARACTERS)


def entity_html(entity: Entity, documents: Sequence[Document]) -> str:
    """The documents hold only this entity's mentions."""
    return environment().get_template("notebook_entity.html").render(entity=entity, documents=documents)
