"""A person's corrections, as stored data."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from samewho.core.text import EntityType

DecisionKind = Literal["merge", "split", "rename", "reject", "assign", "retype", "confirm", "dismiss"]
Destination = Literal["entity", "new", "nobody"]

# These say how an entity is shown, and move no mention.
DESCRIBING = ("rename", "retype")
# These judge a hit for a listed party, and change no entity.
VERDICTS = ("confirm", "dismiss")
# These bind the summaries that they attach to, together or apart.
BINDING = ("merge", "split", "reject")
# The sides of an assignment: the entity that the mentions went to, the mentions, and what they were taken from.
TARGET, MOVED, SOURCE = range(3)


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
    # The new name, in a renaming, and the listed one in a verdict.
    name: str | None = None
    # The earlier decisions that it contradicts. The later one holds.
    overrides: tuple[int, ...] = ()
    undone_by: str | None = None
    undone_at: str | None = None
    # The new type, in a retyping.
    type: EntityType | None = None
    # Where an assignment sent its mentions.
    destination: Destination | None = None
    # Whether the mentions that it was about have been edited away or removed, so that it no longer does anything.
    lost: bool = False

    def __str__(self) -> str:
        return f"decision {self.number} ({self.description}; {self.author}, {self.time})"


class Anchor(NamedTuple):
    """A mention that a decision is about. It stands for the whole of what its document says of that name.

    A merge has a side for each entity. In a split, side 0 stayed and side 1 left. An assignment has the sides
    TARGET, MOVED and SOURCE. `entity` is its id before the decision, and empty if it had none.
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
    # The name or the type that it gives.
    value: str | None = None
    # The id of the entity that was renamed or retyped.
    entity: str | None = None
    destination: Destination | None = None
