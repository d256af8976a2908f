"""Why two mentions are together or apart."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from samewho.core import InputError, Mention, NotFoundError
from samewho.core.results import Reason
from samewho.export.doubt import DOUBTFUL, doubtful_links
from samewho.export.records import located_mention_record, reasons_record
from samewho.query import documents, entities
from samewho.query.reasons import reasons_for
from samewho.store import Store


@dataclass(frozen=True, slots=True)
class Explanation:
    mentions: tuple[Mention, Mention]
    together: bool
    verdict: str
    reasons: list[Reason]

    def as_json(self) -> dict[str, Any]:
        mentions = list(map(located_mention_record, self.mentions))
        return {"together": self.together, "verdict": self.verdict, "mentions": mentions} | reasons_record(self.reasons)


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


def _summary(store: Store, mention: Mention) -> int | None:
    """That of the mention's own chain, which a longer mention around it may not share."""
    numbers = store.documents.summaries_at(mention.entity, mention.document) if mention.entity else []
    members = zip(numbers, store.clusters.members(numbers), strict=True)
    return next((number for number, member in members if mention.chain in member.summary.chains), None)


def explain(store: Store, first: str, second: str) -> Explanation:
    a, b = mentions = mention_at(store, first), mention_at(store, second)
    decided = [f"A person made {d}." for d in store.decisions.get({m.decision for m in mentions if m.decision})]
    if (a.document, a.chain) == (b.document, b.chain):
        verdict = "Together: the document refers to one thing with both."
        return Explanation(mentions, True, verdict, list(_in_one_chain(store, a, b)))
    one, two = (_summary(store, mention) for mention in mentions)
    if one is None or two is None:
        lone = a if one is None else b
        why = decided or [f'The chain of "{lone.text}" has no name, and only named chains are matched with others.']
        return Explanation(mentions, False, "Apart.", [Reason(False, reason) for reason in why])
    together = a.entity == b.entity
    found = [Reason(together, reason) for reason in decided]
    if one == two:
        names = store.clusters.members([one])[0].summary.names
        found.append(Reason(True, f"Their document uses {', '.join(map(repr, names))} for one thing."))
    else:
        found += reasons_for(store, one, two)
    return Explanation(mentions, together, _verdict(store, a, b), found)


def _verdict(store: Store, a: Mention, b: Mention) -> str:
    first, second = (entities.get(store, mention.entity) for mention in (a, b))
    assert first is not None and second is not None
    if first.id != second.id:
        return f"Apart: one is {first.name} ({first.id}), and the other is {second.name} ({second.id})."
    confidence = min(entities.confidences(store, mention.document)[first.id] for mention in (a, b))
    return f"Together: both are {first.name} ({first.id}), with confidence {confidence:.2f}."


def _in_one_chain(store: Store, a: Mention, b: Mention) -> Iterator[Reason]:
    low, high = sorted((a.start, b.start))
    document = documents.by_id(store, a.document)
    chain = [m for m in document.mentions if m.chain == a.chain and low <= m.start <= high]
    steps = [f'"{m.text}" ({m.start})' for m in chain]
    yield Reason(True, f"The chain runs {' → '.join(steps if len(steps) < 9 else [*steps[:4], '…', *steps[-4:]])}.")
    doubtful = doubtful_links(document.mentions)
    causes = [doubtful.get((m.start, m.end)) for m in (a, b)]
    for mention in dict.fromkeys(filter(None, (a, b, *causes))):
        if mention.antecedent and mention.chance is not None:
            antecedent = f'"{document.text[slice(*mention.antecedent)]}" ({mention.antecedent[0]})'
            link = f'"{mention.text}" ({mention.start}) was linked to {antecedent}'
            yield Reason(mention.chance >= DOUBTFUL, f"{link} with a chance of {mention.chance:.2f}.")
