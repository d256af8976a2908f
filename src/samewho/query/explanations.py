"""Why two mentions are together or apart, and why one mention is in its entity."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from samewho.core import Entity, InputError, Mention, NotFoundError
from samewho.core.summary import Member
from samewho.entities.explanation import Reason, reasons
from samewho.entities.similarity import bags
from samewho.export.records import located_mention_record, reasons_record
from samewho.query import documents, entities
from samewho.query.appearances import Appearance, appearance_of, surest_summary
from samewho.query.parts import part_at
from samewho.store import Store

# The words of the evidence are spelt as in this many characters of a document.
_SPELLED_FROM = 100_000


@dataclass(frozen=True, slots=True)
class Explanation:
    mentions: tuple[Mention, Mention]
    together: bool
    verdict: str
    reasons: list[Reason]

    def as_json(self) -> dict[str, Any]:
        mentions = list(map(located_mention_record, self.mentions))
        return {"together": self.together, "verdict": self.verdict, "mentions": mentions} | reasons_record(self.reasons)


class MentionTrail(NamedTuple):
    """A mention, the name that its chain leads to, and what ties that name to the entity's other documents."""

    mention: Mention
    # Its chain's mentions in the same part, in order.
    chain: list[Mention]
    entity: Entity | None = None
    confidence: float | None = None
    elsewhere: Appearance | None = None
    reasons: tuple[Reason, ...] = ()

    @property
    def steps(self) -> list[Mention | None]:
        """The chain's first mention and those around this one, with None for each run that is left out."""
        here = self.chain.index(self.mention)
        kept = (m if n == 0 or abs(n - here) <= 3 else None for n, m in enumerate(self.chain))
        return [step for step, _ in groupby(kept)]


def mention_at(store: Store, place: str) -> Mention:
    """The smallest mention that holds DOC:OFFSET. An id may hold colons of its own."""
    id, _, offset = place.rpartition(":")
    if not id or not offset.isdecimal():
        raise InputError(
            f"{place!r} is not DOC:OFFSET; give a document's id and an offset in it, such as a.txt:120, "
            "as `samewho show --all` lists them"
        )
    mentions, at = documents.by_id(store, id).mentions, int(offset)
    if holding := [mention for mention in mentions if mention.start <= at < mention.end]:
        return min(holding, key=lambda mention: mention.end - mention.start)
    nearest = min(mentions, key=lambda mention: abs(mention.start - at), default=None)
    hint = f"the nearest is {nearest.text!r} at {nearest.start}" if nearest else "the document has none"
    raise NotFoundError(f"no mention is at {place}; {hint}")


def _member(store: Store, mention: Mention) -> Member | None:
    """The summary of the mention's own chain, which a longer mention around it may not share."""
    numbers = store.documents.summaries_at(mention.entity, mention.document) if mention.entity else []
    members = store.clusters.members(numbers)
    return next((member for member in members if mention.chain in member.summary.chains), None)


def evidence_on(store: Store, a: Member, b: Member) -> list[Reason]:
    text = store.value("SELECT substr(text, 1, ?) FROM documents WHERE id = ?", _SPELLED_FROM, a.summary.document)
    terms = {term for member in (a, b) for bag in bags(member) for term in bag.split()}
    return reasons(a, b, store.clusters.statistics(terms), text)


def explain(store: Store, first: str, second: str) -> Explanation:
    a, b = mentions = mention_at(store, first), mention_at(store, second)
    decided = [f"A person made {d}." for d in store.decisions.get({m.decision for m in mentions if m.decision})]
    if (a.document, a.chain) == (b.document, b.chain):
        verdict = "Together: the document refers to one thing with both."
        return Explanation(mentions, True, verdict, list(_in_one_chain(store, a, b)))
    members = [_member(store, mention) for mention in mentions]
    if members[0] is None or members[1] is None:
        lone = a if members[0] is None else b
        why = decided or [f'The chain of "{lone.text}" has no name, and only named chains are matched with others.']
        return Explanation(mentions, False, "Apart.", [(False, reason) for reason in why])
    together = a.entity == b.entity
    found = [(together, reason) for reason in decided]
    if members[0].summary == members[1].summary:
        found.append((True, f"Their document uses {', '.join(map(repr, members[0].summary.names))} for one thing."))
    else:
        found += evidence_on(store, members[0], members[1])
    return Explanation(mentions, together, _verdict(store, a, b), found)


def _verdict(store: Store, a: Mention, b: Mention) -> str:
    first, second = (entities.get(store, mention.entity) for mention in (a, b))
    assert first is not None and second is not None
    if first.id != second.id:
        return f"Apart: one is {first.name} ({first.id}), and the other is {second.name} ({second.id})."
    confidence = min(entities.confidences(store, mention.document)[first.id] for mention in (a, b))
    others = first.document_count - len({a.document, b.document})
    support = f" The evidence of {others:,} more of its documents also counted." if others > 0 else ""
    return f"Together: both are {first.name} ({first.id}), with confidence {confidence:.2f}.{support}"


def _in_one_chain(store: Store, a: Mention, b: Mention) -> Iterator[Reason]:
    low, high = sorted((a.start, b.start))
    chain = [m for m in documents.by_id(store, a.document).mentions if m.chain == a.chain and low <= m.start <= high]
    steps = [f'"{m.text}" ({m.start})' for m in chain]
    yield True, "The chain runs " + " → ".join(steps if len(steps) < 9 else [*steps[:4], "…", *steps[-4:]]) + "."


def trail_of(store: Store, id: str, start: int, end: int) -> MentionTrail:
    """Of the mention with this span."""
    mentions = part_at(store, id, start).document.mentions
    mention = next((m for m in mentions if (m.start, m.end) == (start, end)), None)
    if mention is None:
        raise NotFoundError(f"no mention runs from {start} to {end} in {id!r:.200}; open the document again")
    chain = [m for m in mentions if m.chain == mention.chain]
    if mention.entity is None:
        return MentionTrail(mention, chain)
    sql = """SELECT document, summary FROM documents JOIN mentions ON document = number
        WHERE id = ? AND start = ? AND "end" = ?"""
    number, own = store.execute(sql, id, start, end).fetchone()
    entity = entities.by_id(store, mention.entity)
    other = surest_summary(store, entity.id, outside=number)
    if other is None:
        return MentionTrail(mention, chain, entity)
    found = evidence_on(store, *store.clusters.members([own, other]))
    decided = [(True, f"A person made {decision}.") for decision in store.decisions.get([mention.decision or 0])]
    confidence = entities.confidences(store, id)[mention.entity]
    return MentionTrail(mention, chain, entity, confidence, appearance_of(store, other), (*decided, *found))
