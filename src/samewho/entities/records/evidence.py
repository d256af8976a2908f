"""A record as it is compared, a group of records, and the evidence that a record belongs to a group."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from samewho.core import EntityType
from samewho.entities.merges import RARE
from samewho.entities.records.kinds import kinds_conflict
from samewho.names import (
    Match,
    ambiguity,
    has_many_bearers,
    is_everyday,
    is_initials,
    is_plain_short_form,
    looks_personal,
)

# Descriptions with a cosine below this have next to nothing in common.
_STRANGERS = 0.12
# A group is compared by the words of this many of its records.
_REMEMBERED = 30


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Record:
    name: str
    type: EntityType | None
    # Its terms, but for those of its name, as a unit tf-idf vector.
    vector: Mapping[str, float]
    # The noun that says what it is, and that noun's kind.
    genus: str = ""
    kind: str = ""
    occupations: int = 0
    link: str = ""


@dataclass(slots=True, eq=False)
class Group:
    """One entity so far. Its first record has the fullest name."""

    records: list[Record] = field(default_factory=list)
    words: dict[str, float] = field(default_factory=dict)
    length: float = 0.0
    types: dict[EntityType, int] = field(default_factory=dict)
    kind: str = ""
    genus: str = ""
    occupations: int = 0
    link: str = ""

    def add(self, record: Record) -> None:
        if len(self.records) < _REMEMBERED and record.vector:
            self.words |= {term: self.words.get(term, 0.0) + weight for term, weight in record.vector.items()}
            self.length = math.hypot(*self.words.values())
        self.records.append(record)
        if record.type:
            self.types[record.type] = self.types.get(record.type, 0) + 1
        self.kind, self.genus = (self.kind, self.genus) if self.kind else (record.kind, record.genus)
        self.link = self.link or record.link
        self.occupations |= record.occupations

    @property
    def type(self) -> EntityType | None:
        return max(self.types, key=self.types.__getitem__, default=None)

    def cosine(self, record: Record) -> float:
        words = self.words
        shared = sum([weight * words[term] for term, weight in record.vector.items() if term in words])
        return shared / self.length if shared else 0.0


def pooled(group: Group) -> Record:
    """One record that stands for a group of one name."""
    vector = {term: weight / group.length for term, weight in group.words.items()}
    first = replace(group.records[0], kind=group.kind, genus=group.genus, occupations=group.occupations)
    return replace(first, type=group.type, vector=vector, link=group.link)


@lru_cache(maxsize=1 << 14)
def _bearers(name: str, personal: bool) -> float:
    return ambiguity(name, "PER" if personal else "ORG")


def same_name_features(record: Record, group: Group) -> dict[str, float]:
    differ, words = (
        bool(record.type and group.types) and record.type not in group.types,
        math.sqrt(group.cosine(record)),
    )
    personal = "PER" in (record.type, group.type)
    bearers = _bearers(record.name, personal)
    return {
        "bias": 1.0,
        "person's ambiguity": bearers * personal,
        "thing's ambiguity": bearers * (not personal),
        "rare full name": max(1 - bearers / RARE, 0) * (" " in record.name),
        "coined word": " " not in record.name and not is_everyday(record.name),
        "a person's full name": personal and " " in record.name and looks_personal(record.name),
        "a place's name": (record.type or group.type) == "LOC",
        "an organisation's name": (record.type or group.type) == "ORG",
        "shared words": words,
        "undescribed": not (differ or (record.vector and group.words)),
        "same field": bool(record.occupations & group.occupations),
        "other type": differ and not personal,
        "one is a person": differ and personal,
        "same link": bool(record.link) and record.link == group.link,
        "one is linked": bool(record.link) != bool(group.link),
        "size": math.log(min(len(group.records), _REMEMBERED)),
    }


def other_name_features(record: Record, group: Group, other: str, match: Match, rivals: int) -> dict[str, float]:
    """`other` is the group's name that `match` is with, and `rivals` the number of groups that it might join."""
    name, short, personal = record.name, match.relation == "short", "PER" in (record.type, group.type)
    acronym = short and name.isupper() and name not in other.upper().split()
    piece = short and not (acronym or personal)
    plain = piece and is_plain_short_form(name, other)
    return same_name_features(record, group) | {
        "undescribed": False,
        "likeness": match.score - 1,
        "only the spelling differs": match.relation == "equal",
        "a person's short name": short and personal,
        "initials": acronym and is_initials(name, other),
        "another acronym": acronym and not is_initials(name, other),
        "two letters": acronym and len(name.replace(".", "")) < 3,
        "its kind is dropped": plain,
        "a piece of the name": piece and not plain,
        "an everyday piece": piece and is_everyday(name),
        "rivals": math.log(rivals) * (match.relation != "equal"),
    }


def conflict(record: Record, group: Group) -> str | None:
    """Why it cannot belong, whatever the probability. These are rules: labelled data has too few such namesakes."""
    if record.link and group.link and record.link != group.link:
        return f"A knowledge base takes one for {record.link}, and the other for {group.link}."
    if (record.link and group.link) or group.cosine(record) >= _STRANGERS:
        return None
    if record.occupations and group.occupations and not record.occupations & group.occupations:
        return "Their lines of work differ."
    if kinds_conflict(record.kind, group.kind):
        return f'One is called "{record.genus}", and the other "{group.genus}".'
    common = (
        record.vector and group.words and record.type == "PER" and " " in record.name and has_many_bearers(record.name)
    )
    return f'"{record.name}" is a common name, and the descriptions share next to nothing.' if common else None
