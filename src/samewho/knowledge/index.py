"""The index: one SQLite file of records, found by name, by phrase query or by identifier."""

import json
import math
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import chain
from pathlib import Path

from samewho.core import InputError
from samewho.core.files import atomic_path, sqlite_uri
from samewho.knowledge.record import Record, dump_json, name_key
from samewho.lexicon.terms import terms

# Raise it when the tables, the record or `name_key` change.
FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"swKB")
# The paper's k: how many results of a query are re-ranked.
TOP_K = 12
# No item of Wikidata is in more Wikipedias than this. Other measures of popularity are scaled to it.
MOST_POPULAR = 400
# A list of up to this many rows that gives no popularity is the user's own choice of whom the documents may name, so
# everything on it counts as most popular.
_LONGEST_LIST = 100_000

_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE about (size INTEGER, top_popularity REAL);
CREATE TABLE record (rank INTEGER PRIMARY KEY, data TEXT);
CREATE TABLE name (key TEXT, rank INTEGER, PRIMARY KEY (key, rank)) WITHOUT ROWID;
CREATE TABLE identifier (key TEXT, rank INTEGER, PRIMARY KEY (key, rank)) WITHOUT ROWID;
CREATE VIRTUAL TABLE phrases USING fts5(names, about, content='', tokenize=ascii, detail=column, columnsize=0);
CREATE TEMP TABLE unsorted (popularity, data, name_keys, identifiers, names, about);
"""
# A record's number is its rank, so a query can stop at the first k that it finds. Keys are sorted before they are
# inserted, which keeps the time linear once they no longer fit in the page cache.
_FILL = """
CREATE TEMP TABLE ranked AS SELECT * FROM unsorted ORDER BY popularity DESC, rowid;
DROP TABLE unsorted;
INSERT INTO about SELECT count(*), coalesce(max(popularity), 0) FROM ranked;
INSERT INTO record SELECT rowid, data FROM ranked;
INSERT INTO name SELECT value, ranked.rowid FROM ranked, json_each(name_keys) WHERE value != '' ORDER BY 1, 2;
INSERT OR IGNORE INTO identifier SELECT value, ranked.rowid FROM ranked, json_each(identifiers) ORDER BY 1, 2;
INSERT INTO phrases (rowid, names, about) SELECT rowid, names, about FROM ranked WHERE names != '';
INSERT INTO phrases (phrases) VALUES ('optimize');
"""


def write_index(path: Path, records: Iterable[Record], *, names_only: bool = False) -> None:
    """The file appears whole or not at all."""
    with atomic_path(path) as draft, closing(sqlite3.connect(draft)) as db:
        db.executescript(_SCHEMA)
        db.executemany("INSERT INTO unsorted VALUES (?, ?, ?, ?, ?, ?)", (_row(each, names_only) for each in records))
        db.executescript(f"BEGIN; {_FILL} COMMIT;")


def _row(record: Record, names_only: bool) -> tuple[float, str, str, str, str, str]:
    spellings = record.spellings()
    # A key holds only letters and digits, so it needs no escaping.
    keys = '","'.join(set(map(name_key, chain(spellings, *record.demonyms.values()))))
    found_by = float(record.popularity), dump_json(record.as_json()), f'["{keys}"]'
    if names_only:
        return *found_by, "[]", "", ""
    about = _text([record.description, *record.titles, *record.categories])
    return *found_by, dump_json([record.id, *record.identifiers()]), _text(spellings), about


def _text(phrases: Iterable[str]) -> str:
    return " ".join(terms(" ".join(phrases)))


def phrase_query(name: str, descriptions: Sequence[str] = ()) -> str:
    """Every word of the name, and any word of the descriptions. With no name, every word of any one description.

    Terms hold no quotes, so no operator gets through.
    """
    if not name:
        whole = (" AND ".join(f'"{term}"' for term in terms(each)) for each in descriptions if len(terms(each)) > 1)
        return " OR ".join(f"about: ({each})" for each in whole)
    wanted = " AND ".join(f'"{term}"' for term in dict.fromkeys(terms(name)))
    about = " OR ".join(f'"{term}"' for term in dict.fromkeys(terms(" ".join(descriptions))))
    return wanted and f"names: ({wanted})" + (about and f" AND about: ({about})")


def is_index(path: Path) -> bool:
    with path.open("rb") as file:
        header = file.read(72)
    return header.startswith(b"SQLite format 3") and int.from_bytes(header[68:]) == _APPLICATION_ID


class Index:
    """An index, open for reading. Every query gives its results most popular first."""

    def __init__(self, path: Path, top_k: int = TOP_K) -> None:
        self.name, self._path, self._top_k = path.stem, path, top_k
        try:
            known = is_index(path)
        except OSError as error:
            raise InputError(
                f"cannot open the knowledge base {path} ({error.strerror}); give the path of an index that "
                "`samewho kb build` made, or 'wikidata', or 'none'"
            ) from error
        if not known:
            raise InputError(f"{path} is not a knowledge base index; make one with `samewho kb build {path} -o kb.db`")
        self._db = sqlite3.connect(sqlite_uri(path.resolve(), "mode=ro&immutable=1"), uri=True, check_same_thread=False)
        [(version,)] = self._rows("PRAGMA user_version")
        if version != FORMAT:
            remedy = "upgrade samewho, or build it again" if int(version) > FORMAT else "build it again"
            raise InputError(f"{path} is an index of format {version}, and this samewho reads {FORMAT}; {remedy}")
        [(size, top)] = self._rows("SELECT size, top_popularity FROM about")
        self.size, self._top = int(size), float(top)
        self.curated = not self._top and self.size <= _LONGEST_LIST
        self._record = lru_cache(maxsize=1 << 13)(self._read_record)

    def _rows(self, sql: str, *values: object) -> list[tuple[str | int, ...]]:
        try:
            return self._db.execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise InputError(f"the index {self._path} is damaged ({error}); build it again") from error

    def _read_record(self, rank: str | int) -> Record:
        return Record.from_json(json.loads(str(self._rows("SELECT data FROM record WHERE rank = ?", rank)[0][0])))

    def _records(self, sql: str, value: str) -> list[Record]:
        return [self._record(rank) for (rank,) in self._rows(f"{sql} ORDER BY 1 LIMIT {self._top_k}", value)]

    def every(self) -> list[Record]:
        return [Record.from_json(json.loads(str(data))) for (data,) in self._rows("SELECT data FROM record")]

    def prepare(self, names: Iterable[tuple[str, str]]) -> bool:
        return False

    def named(self, name: str, lang: str) -> list[Record]:
        return self._records("SELECT rank FROM name WHERE key = ?", name_key(name))

    def search(self, name: str, lang: str, descriptions: Sequence[str] = ()) -> list[Record]:
        query = phrase_query(name, descriptions)
        return self._records("SELECT rowid FROM phrases WHERE phrases MATCH ?", query) if query else []

    def identified(self, key: str) -> Record | None:
        return next(iter(self._records("SELECT rank FROM identifier WHERE key = ?", key)), None)

    def fame(self, record: Record) -> float:
        """Log10 of the record's popularity, as if that counted Wikipedia editions."""
        if self.curated:
            return math.log10(1 + MOST_POPULAR)
        scale = math.log10(1 + MOST_POPULAR) / math.log10(1 + max(self._top, MOST_POPULAR))
        return math.log10(1 + record.popularity) * scale

    def close(self) -> None:
        self._db.close()
