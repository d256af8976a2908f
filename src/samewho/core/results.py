"""What a run produces."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from samewho.core.account import account, cause_of
from samewho.core.decisions import Decision
from samewho.core.hooks import call
from samewho.core.speech import Speech
from samewho.core.summary import Context
from samewho.core.text import Document, EntityType, Mention


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something in the input that was left out: a file, a line or a record, and why."""

    source: str
    reason: str

    def __str__(self) -> str:
        return f"{self.source}: {self.reason}"


class Reason(NamedTuple):
    """It speaks for one entity, or against. `size` is what it added to the decision's score; a rule has none."""

    supports: bool
    text: str
    size: float | None = None


@dataclass(frozen=True, slots=True)
class Analysis:
    """A document with its language and mentions filled in, and what clustering needs of it."""

    document: Document
    context: Context
    speech: Sequence[Speech] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Entity:
    """One person, organisation, place or other named thing, across the corpus.

    Attributes:
        id: It lasts as the corpus grows, and after a merge it leads to the entity that took its place.
        name: The one that most documents give in full, unless a person chose another.
        type: "PER", "ORG", "LOC" or "MISC".
        label: The type that came with its names, such as "DRUG", where that is none of ours. Otherwise None.
        aliases: Every spelling, the commonest first.
        keyphrases: What it is known for: the descriptions on which its documents agree.
        addresses: A person's own e-mail addresses, the commonest first.
        kb_id: Its match in a knowledge base, or None.
        description: What that knowledge base says of it, or None.
        document_count: How many documents mention it.
        mention_count: How many mentions it has, pronouns included.
        decisions: The corrections that people have made to it, the oldest first.

    Example:
        >>> entity = corpus.entity("Ilse Varnhagen")
        >>> entity.type, sorted({mention.document for mention in entity.mentions})
        ('PER', ['a', 'b'])
    """

    id: str
    name: str
    type: EntityType
    label: str | None = None
    aliases: tuple[str, ...] = ()
    keyphrases: tuple[str, ...] = ()
    addresses: tuple[str, ...] = ()
    kb_id: str | None = None
    description: str | None = None
    document_count: int = 0
    mention_count: int = 0
    decisions: tuple[Decision, ...] = ()
    _mentions: Callable[[str], Sequence[Mention]] | None = field(default=None, repr=False, compare=False)
    # Its first few documents, each with only this entity's mentions.
    _excerpts: Callable[[str], Sequence[Document]] | None = field(default=None, repr=False, compare=False)

    @property
    def mentions(self) -> Sequence[Mention]:
        """Its mentions, read from the open store when asked for, in the order of the documents."""
        return self._mentions(self.id) if self._mentions else ()

    def _repr_html_(self) -> str:
        return str(call("html", self))


@dataclass(slots=True, kw_only=True)
class Report:
    """What one run did. As a string, it is the account of what was read and skipped."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    words: int = 0
    seconds: float = 0.0
    # The number of documents from each kind of file, whether or not they had changed.
    read: Counter[str] = field(default_factory=Counter)
    skipped: list[Skipped] = field(default_factory=list)
    # The ids of the stored rows, with no id of their own, that their files no longer have. They stay in the store.
    absent: list[str] = field(default_factory=list)

    @property
    def causes(self) -> Counter[str]:
        """How many were skipped for each reason, without what is particular to a file."""
        return Counter(cause_of(item.reason) for item in self.skipped)

    def __str__(self) -> str:
        return account(self.read, self.causes)
