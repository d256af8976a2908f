"""The choices that a score depends on."""

from dataclasses import dataclass
from enum import StrEnum


class Task(StrEnum):
    CHAINS = "chains"
    NAMES = "names"
    ENTITIES = "entities"
    NAMESAKES = "namesakes"


class MentionMatch(StrEnum):
    """When a mention of the response counts as one of the key."""

    EXACT = "exact"
    HEAD = "head"
    PARTIAL = "partial"


class Zeros(StrEnum):
    """How zero mentions are matched: by the word that governs them, by their position, or left out."""

    DEPENDENT = "dependent"
    LINEAR = "linear"
    NONE = "none"


@dataclass(frozen=True, kw_only=True)
class Protocol:
    match: MentionMatch = MentionMatch.EXACT
    singletons: bool = True
    zeros: Zeros = Zeros.DEPENDENT
    # Whether to add the Replicancia paper's measure, which looks at proper names alone.
    names: bool = False
    # Whether BLANC follows the CorefUD scorer or the CoNLL one where they differ. None goes by the key's format.
    corefud_blanc: bool | None = None
