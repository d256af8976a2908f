"""What a person needs to see before assigning a mention: the words in their text, and where they might go."""

from dataclasses import replace
from typing import NamedTuple

from samewho.core import Entity, EntityType, Mention
from samewho.pipeline.selection import select
from samewho.query import entities
from samewho.query.appearances import Appearance
from samewho.query.parts import part_at
from samewho.store import Store


class Assignment(NamedTuple):
    """One that is yet to be made."""

    mention: Mention
    # Whether the words are a name that the model missed.
    missed: bool
    appearance: Appearance
    # The words of each mention of its chain.
    chain: list[str]
    entity: Entity | None
    # The other entities of that part of the document, those of its type first, and then the nearest.
    nearby: list[Entity]
    # Whether the words are a quotation, whose speaker is to be assigned.
    quotation: bool = False

    @property
    def type(self) -> EntityType:
        """What a new entity would most likely be."""
        return self.mention.type or (self.entity.type if self.entity else "MISC")


def assignment_at(store: Store, id: str, start: int, end: int) -> Assignment:
    document, place = part_at(store, id, start).document, f"{id}:{start}-{end}"
    selection = select(store, place, chain=False)
    [row] = selection.mentions
    speakers = store.quotations.speakers_at(selection.document, start, end)
    low, high = (start, end) if speakers else (row.start, row.end)
    marked = Mention(start=low, end=high, kind="name", document=id, text=document.text[low:high])
    mention = next((m for m in document.mentions if (m.start, m.end) == (low, high)), marked)
    if speakers:
        mention = replace(marked, type="PER", entity=store.entities.holding(speakers[0]) or None)
    by_distance = sorted(document.mentions, key=lambda other: abs(other.start - row.start))
    ids = dict.fromkeys(m.entity for m in by_distance if m.entity and m.entity != mention.entity)
    return Assignment(
        mention=mention,
        missed=mention is marked,
        appearance=Appearance(replace(document, mentions=(mention,)), 1),
        chain=[document.text[each.start : each.end] for each in select(store, place, chain=True).mentions],
        entity=entities.get(store, mention.entity),
        nearby=sorted((entities.by_id(store, each) for each in ids), key=lambda each: each.type != mention.type),
        quotation=bool(speakers),
    )
