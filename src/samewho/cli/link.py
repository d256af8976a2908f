"""`samewho link`."""

import sys
from functools import partial
from pathlib import Path
from typing import IO, Annotated, Any

import typer

from samewho.core import InputError
from samewho.export.records import json_line
from samewho.export.tables import csv_lines
from samewho.export.wording import counted

_NEEDS_PARQUET = "Parquet needs the package pyarrow; run: pip install 'samewho[parquet]'"


def link(
    source: Annotated[
        Path, typer.Argument(metavar="INPUT", help="CSV, TSV, JSON Lines or Parquet; or a GraphRAG output folder.")
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="[default: standard output; for a folder, INPUT-linked]")
    ] = None,
    kb: Annotated[list[str] | None, typer.Option(help="A knowledge base, as for `resolve`; repeat it.")] = None,
    lean: Annotated[float, typer.Option(help="From -10 to 10. Below 0 merges less, and above 0 more.")] = 0.0,
    explain: Annotated[bool, typer.Option("--explain", help="Give each row its score and its reasons too.")] = False,
) -> None:
    """Tell which records are about one entity, or merge a GraphRAG index's duplicates.

    A table has a column "name" or "title", and may have "type" and "description". It gains the column "entity".
    """
    try:
        if source.is_dir():
            _mend(source, output or Path(f"{source.resolve()}-linked"), kb or [], lean)
        else:
            _link_table(source, output, kb or [], lean, explain=explain)
    except ModuleNotFoundError as error:
        if error.name != "pyarrow":
            raise
        raise InputError(_NEEDS_PARQUET) from None


def _mend(folder: Path, output: Path, kb: list[str], lean: float) -> None:
    from samewho.corpus.linking import link
    from samewho.integrations.graphrag import mend

    (entities, kept), (edges, left) = mend(folder, output, partial(link, kb=kb, lean=lean))
    typer.echo(
        f"{output}: {counted(entities, 'entity')} became {kept:,}, and {counted(edges, 'relationship')} {left:,}."
    )
    typer.echo(
        "Its communities, reports and embeddings are still the old ones; have GraphRAG make them again.", err=True
    )


def _link_table(source: Path, output: Path | None, kb: list[str], lean: float, *, explain: bool) -> None:
    from samewho.corpus.options import settings_of
    from samewho.export.files import replacing
    from samewho.pipeline.records import NAME_KEYS, has_a_name, link_records
    from samewho.read.record_tables import format_of, read_records
    from samewho.read.tables import column_name

    rows = read_records(source, NAME_KEYS)
    plain = {n: {column_name(str(key)): value for key, value in row.items()} for n, row in enumerate(rows)}
    named = {n: record for n, record in plain.items() if has_a_name(record)}
    if rows and not named:
        raise InputError(f"no record of {source} has a name; call its column 'name' or 'title'")
    found = dict(
        zip(named, link_records(named.values(), settings_of({"kb": kb, "lean": lean}), explain=explain), strict=True)
    )
    taken = {key for row in rows for key in row}
    entity, score, reasons = (f"samewho_{name}" if name in taken else name for name in ("entity", "score", "reasons"))
    for n, row in enumerate(rows):
        own = found.get(n)
        row[entity] = own and own.id
        if explain:
            row |= {score: own and own.score, reasons: own and " ".join(reason.text for reason in own.reasons)}
    if output and output != Path("-"):
        with replacing(output) as stream:
            _write(rows, format_of(output), stream)
    else:
        _write(rows, "csv" if format_of(source) == "csv" else "jsonl", sys.stdout.buffer)
    nameless = f" {len(rows) - len(named):,} had no name, and got none." * (len(named) < len(rows))
    entities = len({each.id for each in found.values()})
    typer.echo(f"{counted(len(named), 'record')}: {counted(entities, 'entity')}.{nameless}", err=True)


def _write(rows: list[dict[str, Any]], format: str, stream: IO[bytes]) -> None:
    import json

    columns = dict.fromkeys((key for row in rows for key in row), str)
    if format == "parquet":
        import pyarrow as pa
        from pyarrow import parquet

        try:
            parquet.write_table(pa.table({name: [row.get(name) for row in rows] for name in columns}), stream)
        except pa.ArrowException as error:
            raise InputError(f"the records do not fit one Parquet table ({error}); write JSON Lines") from error
    elif format == "csv":
        lines = csv_lines(columns, ([row.get(name) for name in columns] for row in rows))
        stream.writelines(line.encode(errors="replace") for line in lines)
    else:
        stream.writelines(json_line(json.loads(json.dumps(row, default=str))).encode(errors="replace") for row in rows)
