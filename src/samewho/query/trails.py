"""Why one mention is in its entity: its link inside its document, and its name's link to the other documents."""

from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from samewho.core import Document, Entity, Mention, NotFoundError
from samewho.core.decisions import Decision
from samewho.core.results import Reason
from samewho.export.doubt import doubtful_links
from samewho.query import decisions, entities
from samewho.query.appearances import Appearance, appearance_of, surest_summary
from samewho.query.parts import part_at
from samewho.query.reasons import reasons_for
from samewho.query.review_ranking import SURE
from samewho.store import Store

# The chain is shown for this many mentions on each side.
_STEPS = 3


class Antecedent(NamedTuple):
    """What the model linked a mention to. The appearance shows the two in their text."""

    text: str
    chance: float
    appearance: Appearance


class NameLink(NamedTuple):
    """What ties a name in one document to the entity's other documents."""

    name: str
    confidence: float
    elsewhere: Appearance
    reasons: list[Reason]

    @property
    def doubtful(self) -> bool:
        return self.confidence < SURE


class MentionTrail(NamedTuple):
    mention: Mention
    # Its chain's mentions in the same part, in order.
    chain: list[Mention]
    entity: Entity | None
    antecedent: Antecedent | None
    # The mention whose doubtful link this one depends on, which may be itself.
    doubt: Mention | None
    # The person's decision that put it in its entity, or in none.
    decision: Decision | None
    across: NameLink | None

    @property
    def steps(self) -> list[Mention | None]:
        """The chain's first mention and those around this one, with None for each run that is left out."""
        here = self.chain.index(self.mention)
        kept = (m if n == 0 or abs(n - here) <= _STEPS else None for n, m in enumerate(self.chain))
        return [step for step, _ in groupby(kept)]


def trail_of(store: Store, id: str, start: int, end: int) -> MentionTrail:
    """Of the mention with this span."""
    document = part_at(store, id, start).document
    mention = next((m for m in document.mentions if (m.start, m.end) == (start, end)), None)
    if mention is None:
        raise NotFoundError(f"no mention runs from {start} to {end} in {id!r:.200}; open the document again")
    return MentionTrail(
        mention=mention,
        chain=[other for other in document.mentions if other.chain == mention.chain],
        entity=entities.get(store, mention.entity),
        antecedent=_antecedent(document, mention),
        doubt=doubtful_links(document.mentions).get((start, end)),
        decision=decisions.by_number(store, mention.decision or 0),
        across=None if mention.decision else _across(store, mention),
    )


def _antecedent(document: Document, mention: Mention) -> Antecedent | None:
    if mention.antecedent is None or mention.chance is None:
        return None
    start, end = mention.antecedent
    known = (m for m in document.mentions if (m.start, m.end) == (start, end))
    both = next(known, Mention(start=start, end=end)), mention
    return Antecedent(document.text[start:end], mention.chance, Appearance(replace(document, mentions=both), 2))


def _across(store: Store, mention: Mention) -> NameLink | None:
    if mention.entity is None:
        return None
    sql = """SELECT document, summary, min(confidence, coalesce(min(probability), 1)) FROM documents
        JOIN mentions ON document = number JOIN members USING (summary) LEFT JOIN joins USING (cluster)
        WHERE id = ? AND start = ? AND "end" = ?"""
    number, own, confidence = store.execute(sql, mention.document, mention.start, mention.end).fetchone()
    other = surest_summary(store, mention.entity, outside=number)
    if other is None:
        return None
    [here] = store.clusters.members([own])
    return NameLink(here.summary.name, confidence, appearance_of(store, other), reasons_for(store, own, other))
