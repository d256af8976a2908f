"""Short names for how something stands, so that a correction can say what its author saw."""

import hashlib
import json
from collections.abc import Collection, Iterable

from samewho.core import ChangedError, Entity
from samewho.query import documents
from samewho.store import Store


def _digest(*facts: object) -> str:
    return hashlib.blake2b(json.dumps(facts).encode(), digest_size=9).hexdigest()


def of_entity(store: Store, entity: Entity) -> str:
    """It changes with the entity's id, name, type, mentions or decisions."""
    decisions = [decision.number for decision in entity.decisions]
    summaries = sorted(store.entities.summaries_of(entity.id))
    return _digest(entity.id, entity.name, entity.type, entity.mention_count, decisions, summaries)


def of_entities(store: Store, entities: Iterable[Entity]) -> dict[str, str]:
    return {entity.id: of_entity(store, entity) for entity in entities}


def of_document(store: Store, id: str) -> str:
    """It changes with the document's text, its mentions, or their chains or entities."""
    document = documents.by_id(store, id)
    return _digest(id, document.text, [(m.start, m.end, m.chain, m.entity) for m in document.mentions])


def require(seen: Collection[str], state: str, what: str) -> None:
    if state not in seen:
        raise ChangedError(f"{what} has changed since you saw it, so nothing was saved; look at it again")
