"""The mentions of a document, each with its entity."""

from collections.abc import Sequence
from dataclasses import replace

from samewho.core import Document, Mention
from samewho.store import Store
from samewho.store.database import AMONG, listed

# A document takes an entity's corpus-wide name into its resolved text if it is this sure to be that entity. One that a
# person made of pronouns alone has no name to give, until it is renamed.
_SURE = 0.6
# A mention has its own type, unless a person has assigned it or has retyped its entity.
_MENTIONS = f"""
    SELECT m.start, m."end", m.kind,
        iif(e.decisions IS NOT NULL AND (m.summary IN (SELECT summary FROM holdings) OR EXISTS (
            SELECT 1 FROM json_each(e.decisions) j CROSS JOIN decisions d ON d.number = j.value
            WHERE d.kind = 'retype')), e.type, m.type),
        m.name_start, m.name_end, m.chain, members.entity, members.decision,
        m.antecedent_start, m.antecedent_end, m.chance,
        iif(e.decisions IS NOT NULL OR min(members.confidence, coalesce(probability, 1)) >= {_SURE}, e.name, NULL),
        e.aliases != '[]' OR EXISTS (
            SELECT 1 FROM json_each(e.decisions) j CROSS JOIN decisions d ON d.number = j.value WHERE d.name NOT NULL)
    FROM mentions m LEFT JOIN members ON members.summary = m.summary LEFT JOIN entities e ON e.id = members.entity
    LEFT JOIN joins ON joins.cluster = members.cluster
        AND owner = (SELECT min(owner) FROM joins WHERE cluster = members.cluster)
    WHERE m.document = ?"""


def _with_mentions(
    store: Store, number: int, document: Document, condition: str, *values: object, most: int = -1
) -> Document:
    """`number` is the document's own in the store."""
    rows = store.execute(f"{_MENTIONS} AND {condition} ORDER BY position LIMIT ?", number, *values, most).fetchall()
    mentions = [
        Mention(
            start=start,
            end=end,
            kind=kind,
            type=type,
            name_span=None if name_start is None else (name_start, name_end),
            chain=chain,
            entity=entity,
            decision=decision,
            document=document.id,
            text=document.text[start:end],
            antecedent=None if low is None else (low, high),
            chance=chance,
        )
        for start, end, kind, type, name_start, name_end, chain, entity, decision, low, high, chance, *_ in rows
    ]
    names = {m.entity: name for m, (*_, name, named) in zip(mentions, rows, strict=True) if m.entity and name and named}
    return replace(document, mentions=tuple(mentions), _names=names)


def with_all(store: Store, number: int, document: Document) -> Document:
    return _with_mentions(store, number, document, "true")


def with_those_between(store: Store, number: int, document: Document, start: int, end: int) -> Document:
    return _with_mentions(store, number, document, 'm."end" > ? AND m.start < ?', start, end)


def with_those_of_entity(store: Store, number: int, document: Document, entity: str) -> Document:
    return _with_mentions(store, number, document, "+entity = ?", entity)


def with_those_of_summaries(
    store: Store, number: int, document: Document, summaries: Sequence[int], most: int
) -> Document:
    return _with_mentions(store, number, document, f"m.summary {AMONG}", listed(summaries), most=most)
