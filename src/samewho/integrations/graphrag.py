"""Copies a GraphRAG index's output folder with its duplicate entities merged, and all that points at them repointed."""

import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
from pyarrow import parquet

from samewho.core import InputError

Row = dict[str, Any]
# GraphRAG 1 began each table's name so.
_OLD_PREFIX = "create_final_"


class Outcome(NamedTuple):
    """How many there were, and how many are left."""

    entities: tuple[int, int]
    relationships: tuple[int, int]


def _path(folder: Path, table: str) -> Path | None:
    return next((path for prefix in ("", _OLD_PREFIX) if (path := folder / f"{prefix}{table}.parquet").is_file()), None)


def _rows(folder: Path, table: str, columns: str) -> list[Row]:
    if not (path := _path(folder, table)):
        return []
    try:
        found = parquet.read_table(path)
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{path} cannot be read ({error}); run `graphrag index` to its end") from error
    for column in (column for column in columns.split() if column not in found.column_names):
        raise InputError(f"{path} has no column {column!r}; give the output of GraphRAG 1 or later")
    rows: list[Row] = found.to_pylist()
    return rows


def _union(rows: Iterable[Row], column: str) -> list[Any]:
    return list(dict.fromkeys(item for row in rows for item in row.get(column) or ()))


def _merged(rows: Sequence[Row], summed: str) -> Row:
    """The first, with what the others add. A column that the table lacks is dropped when it is written."""
    descriptions = "\n".join(dict.fromkeys(row["description"] for row in rows if row.get("description")))
    total = sum(row.get(summed) or 0 for row in rows)
    joined = {"description": descriptions, "text_unit_ids": _union(rows, "text_unit_ids"), summed: total}
    return rows[0] | joined if rows[1:] else dict(rows[0])


def _entities(rows: Sequence[Row], ids: Sequence[str]) -> tuple[list[Row], dict[str, Row]]:
    """The merged ones, and the one that each old id leads to. Edges join on titles, so namesakes get their own."""
    groups = defaultdict(list)
    for row, id in zip(rows, ids, strict=True):
        groups[id].append(row)
    titles, given, kept, heirs = {row["title"] for row in rows}, set(), [], dict[str, Row]()
    for group in groups.values():
        group.sort(key=lambda row: (-len(row.get("text_unit_ids") or ()), -len(row["title"] or "")))
        entity = _merged(group, "frequency")
        title, tried = entity["title"], 1
        while entity["title"] in given or (tried > 1 and entity["title"] in titles):
            entity["title"] = f"{title} ({(entity.get('type') or 'OTHER').upper()}{f' {tried}' * (tried > 1)})"
            tried += 1
        given.add(entity["title"])
        kept.append(entity)
        heirs |= dict.fromkeys((row["id"] for row in group), entity)
    return kept, heirs


def _relationships(
    rows: Sequence[Row], title_in: Callable[[str, Iterable[str]], str]
) -> tuple[list[Row], dict[str, Row]]:
    """An edge between two names of one entity goes, and those that now have the same ends become one."""
    groups = defaultdict(list)
    for row in rows:
        source, target = (title_in(row[end], row.get("text_unit_ids") or ()) for end in ("source", "target"))
        if source != target or row["source"] == row["target"]:
            groups[source, target].append(row | {"source": source, "target": target})
    kept = [_merged(group, "weight") for group in groups.values()]
    return kept, {row["id"]: edge for edge, group in zip(kept, groups.values(), strict=True) for row in group}


def _repointed(ids: Iterable[str] | None, heirs: Mapping[str, Row]) -> list[str] | None:
    return None if ids is None else list(dict.fromkeys(heirs[id]["id"] for id in ids if id in heirs))


def mend(folder: Path, output: Path, link: Callable[[Sequence[Row]], Sequence[str]]) -> Outcome:
    """`link` gives an id for each record. The copy appears whole or not at all."""
    if not _path(folder, "entities"):
        raise InputError(f"{folder} has no entities.parquet; give the folder `output` of a GraphRAG index, or a table")
    if output.exists() or folder.resolve() in output.resolve().parents:
        raise InputError(f"{output} exists, or lies inside {folder}; give -o a new folder beside it")
    old, old_edges = _rows(folder, "entities", "id title"), _rows(folder, "relationships", "id source target")
    named = [n for n, row in enumerate(old) if (row["title"] or "").strip()]
    ids = dict(zip(named, link([old[n] for n in named]), strict=True))
    entities, heirs = _entities(old, [ids.get(n, f"untitled {n}") for n in range(len(old))])
    bearers = defaultdict(list)
    for row in old:
        bearers[row["title"]].append((set(row.get("text_unit_ids") or ()), heirs[row["id"]]["title"]))

    def title_in(title: str, units: Iterable[str]) -> str:
        """Of namesakes, the one that was found in these text units."""
        return str(max(bearers[title], key=lambda each: len(each[0].intersection(units)), default=(None, title))[1])

    edges, edge_heirs = _relationships(old_edges, title_in)
    degrees = Counter(end for pair in {frozenset((edge["source"], edge["target"])) for edge in edges} for end in pair)
    tables = {
        "entities": [row | {"degree": degrees[row["title"]]} for row in entities],
        "relationships": [row | {"combined_degree": degrees[row["source"]] + degrees[row["target"]]} for row in edges],
        "covariates": [
            row
            | {
                end: row.get(end) and title_in(row[end], [row.get("text_unit_id", "")])
                for end in ("subject_id", "object_id")
            }
            for row in _rows(folder, "covariates", "id")
        ],
    }
    for table in ("text_units", "communities"):
        pointers = {"entity_ids": heirs, "relationship_ids": edge_heirs}
        rows = _rows(folder, table, "id")
        tables[table] = [row | {name: _repointed(row.get(name), to) for name, to in pointers.items()} for row in rows]
    _write(folder, output, tables)
    return Outcome((len(old), len(entities)), (len(old_edges), len(edges)))


def _write(folder: Path, output: Path, tables: Mapping[str, list[Row]]) -> None:
    try:
        with tempfile.TemporaryDirectory(dir=output.parent, prefix=f".{output.name}.") as scratch:
            draft = shutil.copytree(folder, Path(scratch, "copy"), copy_function=shutil.copyfile)
            for table, rows in tables.items():
                if path := _path(draft, table):
                    # pandas keeps the old number of rows in the schema's metadata.
                    parquet.write_table(pa.Table.from_pylist(rows, parquet.read_schema(path).remove_metadata()), path)
            draft.rename(output)
    except OSError as error:
        raise InputError(f"{output} cannot be written ({error}); check its folder and the disk") from error
