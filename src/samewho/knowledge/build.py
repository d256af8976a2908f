"""Builds an index from any mix of sources. All that grows with the input lies on disk, so memory stays flat."""

import json
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, islice
from pathlib import Path

from samewho.core import LANGUAGES, EntityType, InputError
from samewho.core.files import scratch_file
from samewho.knowledge.index import is_index, write_index
from samewho.knowledge.record import ANY_LANGUAGE, Record, dump_json, id_scheme, name_key
from samewho.knowledge.sources import rdf, wikidata
from samewho.knowledge.sources.draft import DraftRecord, nearest_root
from samewho.knowledge.sources.formats import read_source
from samewho.knowledge.sources.lines import Decoder, SourceReport, open_lines, utf8

_ROOTS = wikidata.ROOTS | rdf.ROOTS
_BATCH = 1000
_STAGING = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE draft (id TEXT, source INTEGER, label TEXT, data TEXT);
CREATE TABLE parent (id TEXT, parent TEXT);
CREATE TABLE identifier (key TEXT, id TEXT, scheme TEXT, source INTEGER);
CREATE TABLE same (id TEXT PRIMARY KEY, kept TEXT) WITHOUT ROWID;
"""
# Drafts of different knowledge bases that share an identifier are one record, under the id of the earliest source.
_JOIN = """
CREATE INDEX draft_id ON draft (id);
CREATE INDEX parent_id ON parent (id);
INSERT OR IGNORE INTO same
SELECT id, kept FROM (
    SELECT id, scheme, first_value(id) OVER earliest AS kept, first_value(scheme) OVER earliest AS kept_scheme,
        first_value(source) OVER earliest AS kept_source
    FROM identifier WHERE (SELECT min(scheme) FROM identifier) != (SELECT max(scheme) FROM identifier)
    WINDOW earliest AS (PARTITION BY key ORDER BY source, id)
) WHERE scheme != kept_scheme ORDER BY id, kept_source;
UPDATE same SET kept = (SELECT kept FROM same AS next WHERE next.id = same.kept) WHERE kept IN (SELECT id FROM same);
"""

# Told what is being done, how many more bytes or records of it are done, and how many there are, if that is known.
Progress = Callable[[str, int, int | None], None]


@dataclass(frozen=True, slots=True, kw_only=True)
class Filters:
    langs: Sequence[str] = LANGUAGES
    # Empty for every type, unknown ones too.
    types: Collection[EntityType] = ()
    min_popularity: float = 0

    def keep(self, record: Record) -> bool:
        return record.popularity >= self.min_popularity and (not self.types or record.type in self.types)


@dataclass(slots=True)
class BuildReport:
    sources: list[SourceReport]
    records: int = 0
    filtered: int = 0


def build_index(
    sources: Sequence[Path],
    output: Path,
    filters: Filters | None = None,
    *,
    decode: Decoder = utf8,
    progress: Progress = lambda stage, done, total: None,
) -> BuildReport:
    """Any index at `output` stays whole until the new one is complete. Where sources differ, the earlier one stands."""
    filters, report = filters or Filters(), BuildReport([SourceReport(path) for path in sources])
    try:
        _check(sources, output)
        with scratch_file(output) as staging, closing(sqlite3.connect(staging)) as db:
            db.executescript(_STAGING)
            for number, source in enumerate(report.sources):
                _stage(db, number, source, filters.langs, decode, progress)
            db.executescript(_JOIN)
            write_index(output, _filtered(_records(db, report, progress), filters, report))
    except (OSError, sqlite3.OperationalError) as error:
        raise InputError(
            f"cannot write {output} ({error}); check that its folder exists and that it and SQLITE_TMPDIR have room"
        ) from error
    return report


def _check(sources: Sequence[Path], output: Path) -> None:
    """Finds in a moment what would otherwise fail after hours."""
    for path in sources:
        if not path.exists() or path.is_dir():
            raise InputError(f"{path} is not a file; give the path of a dump or a list")
    if output.exists() and (not output.is_file() or (output.stat().st_size and not is_index(output))):
        raise InputError(f"{output} exists and is not a knowledge base index; give -o another path")


def _filtered(records: Iterable[Record], filters: Filters, report: BuildReport) -> Iterator[Record]:
    for record in records:
        if filters.keep(record):
            report.records += 1
            yield record
        else:
            report.filtered += 1
    if report.filtered and not report.records:
        raise InputError(f"the filters left out all {report.filtered:,} records; loosen --type or --min-popularity")
    if not report.records:
        raise InputError(f"nothing in the sources has a name in {' or '.join(filters.langs)}; check them, or --lang")


def _shown(rows: Iterable[tuple[str, ...]], stage: str, total: int, progress: Progress) -> Iterator[tuple[str, ...]]:
    rows = iter(rows)
    while batch := list(islice(rows, _BATCH)):
        yield from batch
        progress(stage, len(batch), total)


def _stage(
    db: sqlite3.Connection, number: int, source: SourceReport, langs: Sequence[str], decode: Decoder, progress: Progress
) -> None:
    stage, size = f"Reading {source.path.name}", source.path.stat().st_size or None
    with open_lines(source, decode, lambda count: progress(stage, count, size)) as lines:
        drafts = read_source(lines, langs, source)
        while batch := list(islice(drafts, _BATCH)):
            rows = ((_text(each.record.id), number, _label(each.record), dump_json(each.as_json())) for each in batch)
            db.executemany("INSERT INTO draft VALUES (?, ?, ?, ?)", rows)
            parents = ((_text(each.record.id), _text(parent)) for each in batch for parent in each.parents)
            db.executemany("INSERT INTO parent VALUES (?, ?)", parents)
            keys = (
                (_text(key), _text(each.record.id), id_scheme(each.record.id), number)
                for each in batch
                for key in each.record.identifiers()
            )
            db.executemany("INSERT INTO identifier VALUES (?, ?, ?, ?)", keys)
    source.require_records()


def _text(text: str) -> str:
    """JSON can spell half a surrogate pair, which SQLite cannot store."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _label(record: Record) -> str:
    return _text(record.name) if record.names else ""


def _records(db: sqlite3.Connection, report: BuildReport, progress: Progress) -> Iterator[Record]:
    @lru_cache(maxsize=1 << 15)
    def label(id: str) -> str:
        row = db.execute("SELECT label FROM draft WHERE id = ? AND label != '' LIMIT 1", (_text(id),)).fetchone()
        return str(row[0]) if row else rdf.implied_label(id)

    def parents(ids: Sequence[str]) -> Iterator[str]:
        return (row[0] for id in ids for row in db.execute("SELECT parent FROM parent WHERE id = ?", (_text(id),)))

    distances = lru_cache(maxsize=1 << 15)(lambda id: nearest_root(id, _ROOTS, parents))
    rows = db.execute(
        "SELECT coalesce(kept, id) AS one, source, data FROM draft LEFT JOIN same USING (id) "
        "ORDER BY one, id != one, draft.rowid"
    )
    total = db.execute("SELECT max(rowid) FROM draft").fetchone()[0]
    for _, group in groupby(_shown(rows, "Indexing", total, progress), key=lambda row: row[0]):
        drafts = ((report.sources[int(source)], DraftRecord.from_json(json.loads(data))) for _, source, data in group)
        origin, draft = next(drafts)
        for source, other in drafts:
            if source is not origin:
                _refuse_clash(draft.record, other.record, origin, source)
            draft.absorb(other)
        record = draft.record
        if not record.names and draft.implied_name:
            record.names[ANY_LANGUAGE] = draft.implied_name
        if draft.is_entity and record.name:
            yield draft.finish(label, distances)


def _refuse_clash(a: Record, b: Record, origin: SourceReport, source: SourceReport) -> None:
    """Two lists that both count from 1 must not be joined row by row."""
    if (
        a.id == b.id
        and not id_scheme(a.id)
        and set(map(name_key, a.spellings())).isdisjoint(map(name_key, b.spellings()))
    ):
        raise InputError(
            f"the id {a.id!r} is {a.name!r} in {origin.path} and {b.name!r} in {source.path}; "
            "make the ids differ, or build an index from each and repeat --kb"
        )
