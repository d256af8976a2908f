"""A table of records for `link`, read whole, with every column kept."""

import json
from pathlib import Path
from typing import Any

from samewho.core import InputError
from samewho.read.decoding import open_text
from samewho.read.tables import column_name, read_table

Row = dict[str, Any]


def format_of(path: Path) -> str:
    """By its extension: "parquet", "jsonl", or else "csv"."""
    extension = path.name.lower().removesuffix(".gz").rpartition(".")[2]
    return {"parquet": "parquet", "jsonl": "jsonl", "ndjson": "jsonl", "json": "jsonl"}.get(extension, "csv")


def read_records(path: Path, name_columns: tuple[str, ...]) -> list[Row]:
    try:
        if format_of(path) == "csv":
            return _of_csv(path, name_columns)
        return _of_parquet(path) if format_of(path) == "parquet" else _of_json(path)
    except (OSError, EOFError, ValueError, RecursionError) as error:
        raise InputError(f"{path} cannot be read ({error}); give CSV, TSV, JSON Lines or Parquet") from error


def _of_parquet(path: Path) -> list[Row]:
    from pyarrow import parquet

    rows: list[Row] = parquet.read_table(path).to_pylist()
    return rows


def _of_json(path: Path) -> list[Row]:
    with open_text(path) as stream:
        text = stream.read().strip()
    rows = json.loads(text) if text.startswith("[") else [json.loads(line) for line in text.split("\n") if line.strip()]
    if not all(isinstance(row, dict) for row in rows):
        raise ValueError("a record is not an object")
    return list(rows)


def _of_csv(path: Path, name_columns: tuple[str, ...]) -> list[Row]:
    """Title rows may stand above the header."""
    header: list[str] = []
    records = []
    for line, cells in read_table(path):
        if not header:
            header = cells if any(column_name(cell) in name_columns for cell in cells) else []
        elif any(cells[len(header) :]):
            raise InputError(f"{path}, line {line}: it has more cells than the header; quote a cell that holds a comma")
        else:
            records.append(dict(zip(header, [*cells, *[""] * len(header)], strict=False)))
    if not header or len(set(filter(None, header))) < sum(map(bool, header)):
        raise InputError(f"{path} needs a header row with a column 'name' or 'title', and no heading twice")
    return records
