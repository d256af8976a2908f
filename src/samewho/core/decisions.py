"""A person's corrections, as stored data."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

DecisionKind = Literal["merge", "split", "rename", "reject"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    """Times are UTC, in ISO 8601."""

    number: int
    kind: DecisionKind
    # In words, with the names and ids of that time.
    description: str
    author: str
    time: str
    note: str | None = None
    # The new name, in a renaming.
    name: str | None = None
    # The earlier decisions that it contradicts. The later one holds.
    overrides: tuple[int, ...] = ()
    undone_by: str | None = None
    undone_at: str | None = None

    def __str__(self) -> str:
        return f"decision {self.number} ({self.description}; {self.author}, {self.time})"


class Anchor(NamedTuple):
    """A mention that a decision is about. It stands for the whole of what its document says of that name.

    A merge has a side for each entity. In a split, side 0 stayed and side 1 left. `entity` is its id before that.
    """

    side: int
    document: str
    start: int
    name: str
    entity: str


class Constraint(NamedTuple):
    """A decision in force, with the summaries that each side's mentions are now in."""

    number: int
    kind: DecisionKind
    sides: list[list[int]]
    name: str | None = None
    # The id of the entity that was renamed.
    entity: str | None = None
