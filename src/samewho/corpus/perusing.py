"""Documents as a reader peruses them: the list, a part of one text, and why a mention is linked as it is."""

from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from samewho.core import Document, Entity, Mention, NotFoundError
from samewho.corpus import exploring
from samewho.corpus.explaining import evidence_on
from samewho.corpus.exploring import Appearance, Page, appearances_of, date_of
from samewho.entities.explanation import Reason
from samewho.export.highlight import title_of
from samewho.store import Store
from samewho.store.browsing import Browsing

# A longer document is read in parts of about this many characters. A browser is slow with a whole book's marks.
PART = 30_000
# A part ends at a line break, or else at a space, within this many characters.
_SLACK = 2_000


class Listed(NamedTuple):
    id: str
    title: str
    lang: str
    date: str | None


class Part(NamedTuple):
    """A whole text, with only the mentions that touch [start, end), and the names of their entities."""

    document: Document
    start: int
    end: int
    names: dict[str, str]


class Link(NamedTuple):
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


def find_documents(store: Store, search: str, offset: int, limit: int) -> Page[Listed]:
    browsing = Browsing(store)
    numbers = browsing.find_documents(search.strip())
    listed = [
        Listed(h.id, title_of(h.metadata, h.opening), h.lang, date_of(h.metadata))
        for h in browsing.headings(numbers[offset : offset + limit])
    ]
    return Page(listed, len(numbers), offset, limit)


def _edge(text: str, part: int) -> int:
    """Where a part begins."""
    near = part * PART
    if near <= 0 or near + _SLACK >= len(text):
        return 0 if near <= 0 else len(text)
    breaks = (text.find(mark, near, near + _SLACK) + 1 for mark in "\n ")
    return next(filter(None, breaks), near)


def _number(store: Store, id: str) -> int:
    number = Browsing(store).number_of(id)
    if number is None:
        raise NotFoundError(f"no document has the id {id!r:.200}; look for it in the list of documents")
    return number


def part_at(store: Store, id: str, offset: int = 0) -> Part:
    """The part of a document that holds this offset, or else the last."""
    browsing, number = Browsing(store), _number(store, id)
    document = browsing.text(number)
    text, offset = document.text, min(offset, len(document.text) - 1)
    part = max(offset // PART - (offset < _edge(text, offset // PART)), 0)
    start, end = _edge(text, part), _edge(text, part + 1)
    mentions = browsing.mentions_between(number, document, start, end)
    found = map(store.entities.get, dict.fromkeys(mention.entity for mention in mentions))
    return Part(replace(document, mentions=tuple(mentions)), start, end, {e.id: e.name for e in found if e})


def evidence(store: Store, first: int, second: int) -> tuple[Reason, ...]:
    """For and against two summaries being one entity."""
    a, b = (packed.unpack() for packed in store.clusters.load([first, second]))
    return tuple(evidence_on(store, a, b))


def link_at(store: Store, id: str, start: int, end: int) -> Link:
    """Of the mention with this span."""
    browsing, part, number = Browsing(store), part_at(store, id, start), _number(store, id)
    mention = next((m for m in part.document.mentions if (m.start, m.end) == (start, end)), None)
    if mention is None:
        raise NotFoundError(f"no mention runs from {start} to {end} in {id!r:.200}; open the document again")
    chain = [m for m in part.document.mentions if m.chain == mention.chain]
    if mention.entity is None:
        return Link(mention, chain)
    entity, confidence = exploring.entity(store, mention.entity), store.documents.confidences(id)[mention.entity]
    other = browsing.surest_elsewhere(entity.id, number)
    if other is None:
        return Link(mention, chain, entity)
    found = evidence(store, browsing.summary_of(number, start, end), other)
    decided = [(True, f"A person made {decision}.") for decision in store.decisions.get([mention.decision or 0])]
    return Link(mention, chain, entity, confidence, appearances_of(store, [other])[0], (*decided, *found))
