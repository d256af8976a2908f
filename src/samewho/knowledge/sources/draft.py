"""A record as one source gives it, before the classes and offices that it points to are known."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from samewho.core import EntityType
from samewho.knowledge.record import Record, unique

# Deeper than any real hierarchy needs to reach a root.
_MOST_LEVELS = 12
# Many a class lies under two roots: a country is a territory and an organisation. At equal distance, this order holds.
_PRECEDENCE: tuple[EntityType, ...] = ("PER", "LOC", "ORG", "MISC")


@dataclass(slots=True, eq=False)
class DraftRecord:
    record: Record
    # The ids of its classes, which give its type, and of the things whose labels are its categories and titles.
    classes: list[str] = field(default_factory=list)
    category_ids: list[str] = field(default_factory=list)
    title_ids: list[str] = field(default_factory=list)
    # If it is itself a class, the ids of the classes above it.
    parents: list[str] = field(default_factory=list)
    # False for a class, a redirect or a disambiguation page, which may lend a label but is no record.
    is_entity: bool = True
    # The name to use if no source gives one.
    implied_name: str = ""

    def absorb(self, other: "DraftRecord") -> None:
        self.record.absorb(other.record)
        self.classes += other.classes
        self.category_ids += other.category_ids
        self.title_ids += other.title_ids
        self.is_entity &= other.is_entity
        self.implied_name = self.implied_name or other.implied_name

    def as_json(self) -> list[Any]:
        links = self.classes, self.category_ids, self.title_ids, self.parents
        return [self.record.as_json(), *links, self.is_entity, self.implied_name]

    @classmethod
    def from_json(cls, data: list[Any]) -> "DraftRecord":
        return cls(Record.from_json(data[0]), *data[1:])

    def finish(self, label: Callable[[str], str], distances: Callable[[str], tuple[int, EntityType] | None]) -> Record:
        record = self.record
        if self.category_ids or self.title_ids:
            record.categories = unique([*record.categories, *map(label, self.category_ids)])
            record.titles = unique([*record.titles, *map(label, self.title_ids)])
        if record.type is None and (found := [each for each in map(distances, self.classes) if each]):
            record.type = _nearest(found)[1]
        return record


def _nearest(found: Iterable[tuple[int, EntityType]]) -> tuple[int, EntityType]:
    return min(found, key=lambda each: (each[0], _PRECEDENCE.index(each[1])))


def nearest_root(
    start: str, roots: Mapping[str, EntityType], parents: Callable[[Sequence[str]], Iterable[str]]
) -> tuple[int, EntityType] | None:
    """How far up the class hierarchy the nearest class of known type lies, and that type. Cycles do no harm."""
    level, seen = [start], {start}
    for depth in range(_MOST_LEVELS):
        if reached := [(depth, roots[each]) for each in level if each in roots]:
            return _nearest(reached)
        level = sorted(set(parents(level)) - seen)
        if not level:
            break
        seen.update(level)
    return None


def roots(**ids_by_type: str) -> dict[str, EntityType]:
    return {id: type for type in _PRECEDENCE for id in ids_by_type.get(type, "").split()}
