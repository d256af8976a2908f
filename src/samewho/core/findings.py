"""What a store answers with: passages, quotations, connections, and the hits for a list."""

from dataclasses import dataclass
from typing import Literal

from samewho.core.results import Entity
from samewho.core.text import EntityType, Span

Verdict = Literal["confirm", "dismiss"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Excerpt:
    """`text` is the document's own, from `start` to `end`. The rest is what a citation needs."""

    document: str
    start: int
    end: int
    text: str
    lang: str = "en"
    title: str = ""
    date: str | None = None
    page: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Passage(Excerpt):
    """A few sentences of a document. `marks` are the words and mentions that were sought, as offsets into it."""

    marks: tuple[Span, ...] = ()
    # How many other e-mails that were found repeat it.
    copies: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Quotation(Excerpt):
    """With its marks. `speaker` is an entity's id, and `confidence` the chance that it is right, or 0 with none."""

    speaker: str | None = None
    speaker_name: str | None = None
    confidence: float = 0.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Connection:
    """`entity` appears with `source` in passages of so many `documents`. It claims no relation between them."""

    source: Entity
    entity: Entity
    documents: int
    score: float
    passages: tuple[Passage, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Hit:
    """A lead: an entity that bears a name like a listed one. `score` says how alike and how rare the two are."""

    # What a verdict is given by.
    key: str
    entity: str
    name: str
    type: EntityType
    document_count: int
    score: float
    strong: bool
    listed_name: str
    found_name: str
    # About how many bear the shorter of the two, and that in words.
    bearers: int
    commonness: str
    passages: tuple[Passage, ...] = ()
    verdict: Verdict | None = None
    decision: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Party:
    """One who is on a list, with its `id` and `name` as listed, and its hits, the best first."""

    id: str
    name: str
    list: str
    type: EntityType | None = None
    description: str = ""
    hits: tuple[Hit, ...] = ()
    # How many hits are left out, because someone has confirmed or dismissed them.
    reviewed: int = 0
