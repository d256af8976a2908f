"""The tables of mentions and entities, as CSV and as Parquet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import IO, Any

from samewho.core import Document, Entity, InputError

Columns = Mapping[str, type]
Row = Sequence[Any]

MENTION_COLUMNS: Columns = {
    "document": str,
    "start": int,
    "end": int,
    "text": str,
    "kind": str,
    "type": str,
    "name_start": int,
    "name_end": int,
    "chain": int,
    "entity": str,
    "entity_name": str,
    "kb_id": str,
    "description": str,
    "confidence": float,
    "decision": int,
    "source": str,
    "page": int,
}
ENTITY_COLUMNS: Columns = {
    "id": str,
    "name": str,
    "type": str,
    "aliases": list,
    "keyphrases": list,
    "kb_id": str,
    "description": str,
    "document_count": int,
    "mention_count": int,
    "corrected_by": list,
    "addresses": list,
    "label": str,
}

# Rows in a Parquet row group, which is all that is held in memory.
_ROW_GROUP = 50_000
# Where Excel expects semicolons it also begins a cell after one, whatever the quotation marks say.
_FORMULA = re.compile(r"(\A\s*|[;\t\r\n])(?=[=+\-@＝＋－＠])")


def mention_rows(document: Document, entities: Mapping[str, tuple[Entity, float]]) -> Iterator[Row]:
    for m in document.mentions:
        entity, confidence = entities.get(m.entity or "", (None, 0.0))
        about = (entity.name, entity.kb_id, entity.description, round(float(confidence), 3)) if entity else (None,) * 4
        span = document.id, m.start, m.end, document.text[m.start : m.end], m.kind, m.type
        place = document.source, document.page_at(m.start)
        yield *span, *(m.name_span or (None, None)), m.chain, m.entity, *about, m.decision, *place


def entity_row(entity: Entity) -> Row:
    authors = list(dict.fromkeys(decision.author for decision in entity.decisions))
    return [authors if name == "corrected_by" else getattr(entity, name) for name in ENTITY_COLUMNS]


def _cell(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running a text that starts like a formula."""
    if isinstance(value, tuple | list):
        value = " | ".join(map(str, value))
    return _FORMULA.sub(r"\1'", value) if isinstance(value, str) else value


def csv_lines(columns: Columns, rows: Iterable[Row]) -> Iterator[str]:
    """Without the byte order mark, Excel would take UTF-8 for the system's old encoding."""
    yield "\ufeff"
    line = io.StringIO()
    writer = csv.writer(line)
    for row in chain([list(columns)], rows):
        writer.writerow(map(_cell, row))
        yield line.getvalue()
        line.seek(0)
        line.truncate()


def write_parquet(columns: Columns, rows: Iterable[Row], stream: IO[bytes]) -> None:
    try:
        import pyarrow as pa
        from pyarrow.parquet import ParquetWriter
    except ImportError:
        raise InputError("writing Parquet needs the package pyarrow; run: pip install 'samewho[parquet]'") from None
    types = {str: pa.string(), int: pa.int64(), float: pa.float64(), list: pa.list_(pa.string())}
    schema = pa.schema({name: types[kind] for name, kind in columns.items()})
    remaining = iter(rows)
    with ParquetWriter(stream, schema, compression="zstd") as writer:
        while group := list(islice(remaining, _ROW_GROUP)):
            writer.write_batch(pa.record_batch(list(zip(*group, strict=True)), schema=schema))
