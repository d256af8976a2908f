"""What a comparison of two names tells."""

from dataclasses import dataclass
from typing import Literal

Relation = Literal["equal", "short", "long", "compatible", "conflict", "different"]


@dataclass(frozen=True, slots=True)
class Match:
    """Whether two names are variants of one name, how likely that is, and the rule that joined them.

    `relation` says how the first name stands to the second:

    - "equal": the same name in another spelling.
    - "short": the first is a short form of the second, such as a surname or an acronym. "long" is the reverse.
    - "compatible": they may be one name, and neither is plainly the fuller.
    - "conflict": they are alike, yet something sets them apart, such as a given name, a number or a direction.
    - "different": anything else.
    """

    match: bool
    score: float
    rule: str | None
    relation: Relation = "different"

    def __bool__(self) -> bool:
        return self.match


DIFFERENT = Match(False, 0.0, None)
