"""What a run produces."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from samewho.core.decisions import Decision
from samewho.core.summary import Context
from samewho.core.text import Document, EntityType, Mention


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something in the input that was left out: a file, a line or a record, and why."""

    source: str
    reason: str

    def __str__(self) -> str:
        return f"{self.source}: {self.reason}"


@dataclass(frozen=True, slots=True)
class Analysis:
    """A document with its language and mentions filled in, and what clustering needs of it."""

    document: Document
    context: Context


@dataclass(frozen=True, slots=True, kw_only=True)
class Entity:
    """One person, organisation, place or other named thing, across the corpus."""

    id: str
    name: str
    type: EntityType
    # Every spelling, the commonest first.
    aliases: tuple[str, ...] = ()
    keyphrases: tuple[str, ...] = ()
    kb_id: str | None = None
    description: str | None = None
    document_count: int = 0
    mention_count: int = 0
    # The corrections that people have made to it, the oldest first.
    decisions: tuple[Decision, ...] = ()
    _mentions: Callable[[str], Sequence[Mention]] | None = field(default=None, repr=False, compare=False)
    # Its first few documents, each with only this entity's mentions.
    _excerpts: Callable[[str], Sequence[Document]] | None = field(default=None, repr=False, compare=False)

    @property
    def mentions(self) -> Sequence[Mention]:
        """Read from the store when asked for, in the order of the documents."""
        return self._mentions(self.id) if self._mentions else ()

    def _repr_html_(self) -> str:
        from samewho.export.html.notebook import entity_html

        return entity_html(self, self._excerpts(self.id) if self._excerpts else ())


@dataclass(slots=True, kw_only=True)
class Report:
    """What one run did."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    words: int = 0
    seconds: float = 0.0
    skipped: list[Skipped] = field(default_factory=list)
