"""Documents, mentions and entities as JSON."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from samewho.core import Document, Entity, Mention
from samewho.core.decisions import Decision
from samewho.core.results import Reason


def json_line(record: Mapping[str, Any]) -> str:
    """Unicode's own line breaks are escaped too, so that every reader agrees on where a line ends."""
    try:
        line = json.dumps(record, ensure_ascii=False, allow_nan=False)
    except ValueError:  # Metadata from pandas has NaN for a gap, which only Python takes for JSON.
        line = json.dumps(json.loads(json.dumps(record), parse_constant=lambda _: None), ensure_ascii=False)
    return line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085") + "\n"


def mention_record(mention: Mention) -> dict[str, Any]:
    record = {name: getattr(mention, name) for name in ("start", "end", "name_span", "kind", "type", "chain", "entity")}
    if mention.antecedent:
        record |= {"antecedent": mention.antecedent, "chance": mention.chance and round(mention.chance, 3)}
    return record | ({"decision": mention.decision} if mention.decision else {})


def located_mention_record(mention: Mention) -> dict[str, Any]:
    """For a mention that is shown outside its document."""
    return {"document": mention.document, "text": mention.text, **mention_record(mention)}


def reasons_record(reasons: Sequence[Reason]) -> dict[str, Any]:
    return {
        "for": [reason.text for reason in reasons if reason.supports],
        "against": [reason.text for reason in reasons if not reason.supports],
        "sizes": {reason.text: reason.size for reason in reasons if reason.size is not None},
    }


def decision_record(decision: Decision, entities: Iterable[Entity]) -> dict[str, Any]:
    return asdict(decision) | {"entities": list(map(entity_record, entities))}


def decided(entity: Entity) -> dict[str, Any]:
    """Marks an entity that a person has corrected."""
    decisions = [{"number": d.number, "kind": d.kind, "author": d.author, "time": d.time} for d in entity.decisions]
    return {"decisions": decisions} if decisions else {}


def _optional(entity: Entity) -> dict[str, Any]:
    return {name: value for name in ("addresses", "label") if (value := getattr(entity, name))}


def _page(document: Document, mention: Mention) -> dict[str, int]:
    page = document.page_at(mention.start)
    return {"page": page} if page else {}


def entity_record(entity: Entity) -> dict[str, Any]:
    names = "id", "name", "type", "aliases", "keyphrases", "kb_id", "description", "document_count", "mention_count"
    return {name: getattr(entity, name) for name in names} | _optional(entity) | decided(entity)


def document_record(document: Document, entities: Mapping[str, tuple[Entity, float]]) -> dict[str, Any]:
    """`entities` has each entity that the document mentions, with the confidence that it is that one."""
    return {
        "id": document.id,
        "lang": document.lang,
        "text": document.text,
        "mentions": [mention_record(mention) | _page(document, mention) for mention in document.mentions],
        "entities": {
            id: {
                "name": e.name,
                "type": e.type,
                "kb_id": e.kb_id,
                "description": e.description,
                "confidence": round(p, 3),
                **_optional(e),
                **decided(e),
            }
            for id, (e, p) in entities.items()
        },
        "source": document.source,
        "metadata": document.metadata,
    }
