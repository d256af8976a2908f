"""The corpus's distinct names, the keys that find their variants, and the links between them."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from samewho.model import EntityType
from samewho.store.database import AMONG, Database, listed

# How one name stands to another: a variant of it, a short form of it, or a longer form.
Relation = Literal["variant", "short", "long"]
_REVERSE: dict[Relation, Relation] = {"variant": "variant", "short": "long", "long": "short"}


class Name(NamedTuple):
    """All the spellings that share a normal form, under the commonest of them and its commonest type."""

    number: int
    spelling: str
    type: EntityType


def hashed(keys: Iterable[str]) -> list[int]:
    return [int.from_bytes(hashlib.blake2b(key.encode(), digest_size=6).digest()) for key in keys]


class Names:
    def __init__(self, database: Database) -> None:
        self.db = database

    def pending(self) -> list[int]:
        """The names that documents have gained or lost since clustering last committed."""
        return self.db.column("SELECT name FROM pending_names")

    def mark_all(self) -> None:
        """So that the next clustering starts afresh."""
        self.db.execute("INSERT OR IGNORE INTO pending_names SELECT number FROM names")
        self.db.execute("UPDATE names SET spelling = NULL, type = NULL")
        self.db.execute("DELETE FROM name_keys")

    def refresh(self, numbers: Iterable[int]) -> Iterator[tuple[Name | None, Name | None]]:
        """Elects each name's spelling and type again. Yields the old and the new where they differ."""
        db = self.db
        for number in numbers:
            spelling, type = db.execute("SELECT spelling, type FROM names WHERE number = ?", number).fetchone()
            old = Name(number, spelling, type) if spelling is not None else None
            commonest = "SELECT {0} FROM summaries WHERE name = ? GROUP BY {0} ORDER BY count(*) DESC, {0} LIMIT 1"
            spelling, type = (db.value(commonest.format(column), number) for column in ("spelling", "type"))
            new = Name(number, spelling, type) if spelling is not None else None
            if new is None:
                db.execute("DELETE FROM names WHERE number = ?", number)
            if new != old:
                db.execute("UPDATE names SET spelling = ?, type = ? WHERE number = ?", spelling, type, number)
                yield old, new

    def unlink(self, numbers: Sequence[int]) -> None:
        links = self.db.execute(f"SELECT other, name FROM name_links WHERE name {AMONG}", listed(numbers)).fetchall()
        self.db.many("DELETE FROM name_links WHERE name = ? AND other = ?", links + [link[::-1] for link in links])

    def unfile(self, keys: Iterable[tuple[int, int]]) -> None:
        self.db.many("DELETE FROM name_keys WHERE key = ? AND name = ?", keys)

    def file(self, keys: Iterable[tuple[int, int]]) -> None:
        self.db.many("INSERT OR IGNORE INTO name_keys VALUES (?, ?)", sorted(keys))

    def filed_under(self, keys: Sequence[int]) -> list[Name]:
        sql = f"SELECT number, spelling, type FROM names WHERE number IN (SELECT name FROM name_keys WHERE key {AMONG})"
        return list(map(Name._make, self.db.execute(sql, listed(keys))))

    def link(self, links: Sequence[tuple[int, int, Relation]]) -> None:
        both = [*links, *((other, name, _REVERSE[relation]) for name, other, relation in links)]
        self.db.many("INSERT OR REPLACE INTO name_links VALUES (?, ?, ?)", both)

    def related(self, numbers: Iterable[int], relation: Relation | None = None) -> set[int]:
        """The names to which any of these stands in this relation, or in any."""
        sql = f"SELECT other FROM name_links WHERE name {AMONG} AND relation = coalesce(?, relation)"
        return set(self.db.column(sql, listed(numbers), relation))

    def blocks(self, numbers: Iterable[int]) -> list[list[int]]:
        """The sets of variants that these names belong to."""
        blocks, seen = [], set()
        sql = "SELECT other FROM name_links WHERE name = ? AND relation = 'variant'"
        for number in numbers:
            if number not in seen:
                seen.add(number)
                block = [number]
                for name in block:
                    fresh = [other for other in self.db.column(sql, name) if other not in seen]
                    seen.update(fresh)
                    block += fresh
                blocks.append(block)
        return blocks
