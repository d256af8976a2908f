"""FollowTheMoney's JSON Lines, for Aleph: people, organisations, places, documents, and which mention which."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from samewho.core import Document, Entity
from samewho.export.highlight import printable, title_of
from samewho.export.records import json_line

# The model has no schema for a work, a product or an event of any kind.
_SCHEMATA = {"PER": "Person", "ORG": "Organization", "LOC": "Address"}
_LANGUAGES = {"en": "eng", "es": "spa"}


def _line(id: str, schema: str, **properties: Iterable[str | None]) -> str:
    values = {name: list(dict.fromkeys(filter(None, given))) for name, given in properties.items()}
    return json_line({"id": id, "schema": schema, "properties": {name: own for name, own in values.items() if own}})


def _id(kind: str, *parts: str) -> str:
    """A document's own id may hold characters that FollowTheMoney's may not."""
    return f"samewho-{kind}-{hashlib.sha256(repr(parts).encode(errors='replace')).hexdigest()[:20]}"


def lines(entities: Iterable[Entity], documents: Iterable[Document]) -> Iterator[str]:
    written = set()
    for entity in (entity for entity in entities if entity.type in _SCHEMATA):
        written.add(entity.id)
        yield _line(
            f"samewho-{entity.id}",
            _SCHEMATA[entity.type],
            name=[entity.name],
            alias=[alias for alias in entity.aliases if alias != entity.name],
            description=[entity.description],
            keywords=entity.keyphrases,
            wikidataId=[entity.kb_id] * bool(re.fullmatch(r"Q\d+", entity.kb_id or "")),
            email=entity.addresses if entity.type != "LOC" else (),
        )
    for document in documents:
        id = _id("document", document.id)
        yield _line(
            id,
            "PlainText",
            fileName=[printable(PurePath(document.id).name).strip() or id],
            title=[title_of(document.metadata, document.text, whole=True)],
            language=[_LANGUAGES.get(document.lang or "")],
            bodyText=[document.text.strip()],
        )
        for mentioned, count in Counter(
            m.entity for m in document.mentions if m.entity and m.entity in written
        ).items():
            link = {"document": [id], "entity": [f"samewho-{mentioned}"], "role": ["mentioned"]}
            yield _line(_id("link", document.id, mentioned), "Documentation", summary=[f"Mentions: {count}"], **link)
