"""The corpus's distinct names, the keys that find their variants, and the links between them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Literal, NamedTuple

from samewho.core import EntityType
from samewho.store.database import AMONG, Database, listed
from samewho.store.graph import reach, roots

# How one name stands to another: a variant of it, a short form of it, or a longer form.
Relation = Literal["variant", "short", "long"]
_REVERSE: dict[Relation, Relation] = {"variant": "variant", "short": "long", "long": "short"}


class StoredName(NamedTuple):
    """All the spellings that share a normal form, under the commonest of them and its commonest type."""

    number: int
    spelling: str
    type: EntityType


class Names:
    def __init__(self, database: Database) -> None:
        self.db = database

    def __len__(self) -> int:
        return int(self.db.value("SELECT count(*) FROM names"))

    def pending(self) -> list[int]:
        """The names that documents have gained or lost since clustering last committed."""
        return self.db.column("SELECT name FROM pending_names")

    def sizes(self, numbers: Iterable[int]) -> dict[int, int]:
        """How many summaries bear each."""
        sql = f"SELECT name, count(*) FROM summaries WHERE name {AMONG} GROUP BY 1"
        return dict(self.db.execute(sql, listed(numbers)))

    def mark(self, numbers: Iterable[int]) -> None:
        self.db.execute("INSERT OR IGNORE INTO pending_names SELECT value FROM json_each(?)", listed(numbers))

    def mark_all(self) -> None:
        """So that the next clustering starts afresh. Only the entities' ids are kept."""
        for sql in (
            "INSERT OR IGNORE INTO pending_names SELECT number FROM names",
            "INSERT OR IGNORE INTO pending_entities SELECT id FROM entities",
            "UPDATE names SET spelling = NULL, type = NULL",
            "UPDATE members SET cluster = NULL WHERE summary NOT IN (SELECT summary FROM holdings)",
            *(f"DELETE FROM {table}" for table in ("name_keys", "name_links", "clusters", "joins")),
        ):
            self.db.execute(sql)

    def spellings(self) -> list[tuple[int, str, str]]:
        """Each spelling in use, as (name, the name's key, spelling)."""
        sql = "SELECT DISTINCT name, key, s.spelling FROM summaries s JOIN names n ON n.number = name"
        return self.db.execute(sql).fetchall()

    def refile(self, moves: Sequence[tuple[str, int, str]]) -> None:
        """Each is (new key, name, spelling)."""
        self.db.many("INSERT OR IGNORE INTO names (key) VALUES (?)", [move[:1] for move in moves])
        sql = "UPDATE summaries SET name = (SELECT number FROM names WHERE key = ?) WHERE name = ? AND spelling = ?"
        self.db.many(sql, moves)

    def numbers(self, keys: Iterable[str]) -> dict[str, int]:
        return dict(self.db.execute(f"SELECT key, number FROM names WHERE key {AMONG}", listed(keys)).fetchall())

    def keys(self) -> Iterator[tuple[int, str]]:
        return iter(self.db.execute("SELECT number, key FROM names"))

    def people(self) -> Iterator[str]:
        """The spelling of each name that is mostly a person's."""
        return (row[0] for row in self.db.execute("SELECT spelling FROM names WHERE type = 'PER'"))

    def spelling(self, number: int) -> str | None:
        """None for a name that no summary has any longer."""
        spelling: str | None = self.db.value("SELECT spelling FROM names WHERE number = ?", number)
        return spelling

    def refresh(self, numbers: Sequence[int]) -> list[tuple[StoredName | None, StoredName | None]]:
        """Elects each name's spelling and type again. Returns the old and the new where they differ."""
        db, these = self.db, listed(numbers)
        sql = f"SELECT number, spelling, type FROM names WHERE number {AMONG} AND spelling IS NOT NULL"
        old = {row[0]: StoredName(*row) for row in db.execute(sql, these)}
        new = {name.number: name for name in self._elected(these)}
        changes = [(old.get(n), new.get(n)) for n in numbers if old.get(n) != new.get(n)]
        db.execute(f"DELETE FROM names WHERE number {AMONG}", listed(set(numbers) - set(new)))
        db.many("UPDATE names SET spelling = ?2, type = ?3 WHERE number = ?1", [name for _, name in changes if name])
        return changes

    def _elected(self, numbers: str) -> Iterator[StoredName]:
        sql = f"SELECT name, spelling, type, count(*) FROM summaries WHERE name {AMONG} GROUP BY 1, 2, 3 ORDER BY 1"
        for number, rows in groupby(self.db.execute(sql, numbers), itemgetter(0)):
            spellings, types = Counter[str](), Counter[EntityType]()
            for _, spelling, type, count in rows:
                spellings[spelling] += count
                types[type] += count
            yield StoredName(
                number, max(sorted(spellings), key=spellings.__getitem__), max(sorted(types), key=types.__getitem__)
            )

    def unlink(self, numbers: Sequence[int]) -> None:
        links = self.db.execute(f"SELECT other, name FROM name_links WHERE name {AMONG}", listed(numbers)).fetchall()
        self.db.many("DELETE FROM name_links WHERE name = ? AND other = ?", links + [link[::-1] for link in links])

    def unfile(self, keys: Iterable[tuple[int, int]]) -> None:
        self.db.many("DELETE FROM name_keys WHERE key = ? AND name = ?", keys)

    def file(self, keys: Iterable[tuple[int, int]]) -> None:
        self.db.many("INSERT OR IGNORE INTO name_keys VALUES (?, ?)", keys)

    def any_filed(self) -> bool:
        return bool(self.db.value("SELECT 1 FROM name_keys LIMIT 1"))

    def filed_under(self, keys: Sequence[int]) -> list[StoredName]:
        sql = f"SELECT number, spelling, type FROM names WHERE number IN (SELECT name FROM name_keys WHERE key {AMONG})"
        return list(map(StoredName._make, self.db.execute(sql, listed(keys))))

    def link(self, links: Sequence[tuple[int, int, Relation]]) -> None:
        both = [*links, *((other, name, _REVERSE[relation]) for name, other, relation in links)]
        self.db.many("INSERT OR REPLACE INTO name_links VALUES (?, ?, ?)", both)

    def related(self, numbers: Iterable[int], relation: Relation | None = None) -> set[int]:
        """The names to which any of these stands in this relation, or in any."""
        sql = f"SELECT other FROM name_links WHERE name {AMONG} AND relation = coalesce(?, relation)"
        return set(self.db.column(sql, listed(numbers), relation))

    def links(self, numbers: Iterable[int], relation: Relation | None) -> list[tuple[int, int]]:
        sql = f"SELECT name, other FROM name_links WHERE name {AMONG} AND relation = coalesce(?, relation)"
        return self.db.execute(sql, listed(numbers), relation).fetchall()

    def blocks(self, numbers: Iterable[int], relation: Relation | None = "variant") -> list[list[int]]:
        """The sets of variants that these names belong to, or with None, the sets that any links connect."""
        names = sorted(reach(numbers, lambda frontier: self.related(frontier, relation)))
        blocks: dict[int, list[int]] = {}
        for name, root in roots(names, self.links(names, relation)).items():
            blocks.setdefault(root, []).append(name)
        return list(blocks.values())

    def alias_pairs(self) -> list[tuple[str, str]]:
        return self.db.execute("SELECT DISTINCT name_a, name_b FROM alias_pairs ORDER BY 1, 2").fetchall()

    def put_alias_pairs(self, pairs: Iterable[tuple[str, str]], source: str, *, replace: bool) -> None:
        known = set(self.db.execute("SELECT name_a, name_b FROM alias_pairs WHERE source = ?", source))
        rows = sorted({*pairs, *(() if replace else known)})
        self.db.execute("DELETE FROM alias_pairs WHERE source = ?", source)
        self.db.many("INSERT INTO alias_pairs VALUES (?, ?, ?)", [(a, b, source) for a, b in rows])

    def drop_alias_pairs(self, pairs: Iterable[tuple[str, str]]) -> None:
        self.db.many("DELETE FROM alias_pairs WHERE name_a = ? AND name_b = ?", pairs)

    def learned_pairs(self) -> list[tuple[str, str, str]]:
        return self.db.execute("SELECT * FROM learned_pairs ORDER BY rowid").fetchall()

    def put_learned_pairs(self, rows: Iterable[tuple[str, str, str]]) -> None:
        with self.db.transaction():
            self.db.execute("DELETE FROM learned_pairs")
            self.db.many("INSERT INTO learned_pairs VALUES (?, ?, ?)", rows)
