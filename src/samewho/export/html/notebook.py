"""How a document and an entity display themselves in a notebook."""

from dataclasses import replace

from samewho.core import Document, Entity
from samewho.export.html import environment

# A notebook keeps its output in its file, so a long document is cut.
MOST_CHARACTERS = 20_000


def notebook_html(value: Document | Entity) -> str:
    if isinstance(value, Entity):
        excerpts = value._excerpts(value.id) if value._excerpts else ()
        return environment().get_template("notebook_entity.html").render(entity=value, documents=excerpts)
    shown = replace(value, mentions=tuple(m for m in value.mentions if m.start < MOST_CHARACTERS))
    return environment().get_template("notebook_document.html").render(document=shown, end=MOST_CHARACTERS)
