"""Documents, mentions and entities as JSON."""

import json
from collections.abc import Mapping
from typing import Any

from samewho.model import Document, Entity, Mention


def json_line(record: Mapping[str, Any]) -> str:
    """Unicode's own line breaks are escaped too, so that every reader agrees on where a line ends."""
    line = json.dumps(record, ensure_ascii=False)
    return line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085") + "\n"


def mention_record(mention: Mention) -> dict[str, Any]:
    return {name: getattr(mention, name) for name in ("start", "end", "name_span", "kind", "type", "chain", "entity")}


def entity_record(entity: Entity) -> dict[str, Any]:
    names = "id", "name", "type", "aliases", "keyphrases", "kb_id", "description", "document_count", "mention_count"
    return {name: getattr(entity, name) for name in names}


def document_record(document: Document, entities: Mapping[str, tuple[Entity, float]]) -> dict[str, Any]:
    """`entities` has each entity that the document mentions, with the confidence that it is that one."""
    return {
        "id": document.id,
        "lang": document.lang,
        "text": document.text,
        "mentions": [mention_record(mention) for mention in document.mentions],
        "entities": {
            id: {
                "name": e.name,
                "type": e.type,
                "kb_id": e.kb_id,
                "description": e.description,
                "confidence": round(p, 3),
            }
            for id, (e, p) in entities.items()
        },
        "metadata": document.metadata,
    }
