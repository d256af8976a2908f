"""Parquet tables, a batch of rows at a time."""

import datetime
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from samewho.core import InputError, Skipped
from samewho.read.columns import SAMPLE_ROWS, check_id_column, column_names, text_column
from samewho.read.isolation import isolated
from samewho.read.records import numbered_record
from samewho.read.source import Item, Source
from samewho.read.tables import Row

# Few enough that a batch of books fits in memory.
_BATCH = 64


def read_parquet(source: Source) -> Iterator[Item]:
    with source.on_disk() as path, closing(isolated(_batches, path)) as batches:
        rows = _rows(batches, source)
        sample = list(islice(rows, SAMPLE_ROWS))
        if not sample:
            raise InputError("the table has a header and no rows")
        names = column_names(list(sample[0]))
        strings = [Row(0, [value if isinstance(value, str) else "" for value in row.values()]) for row in sample]
        text = text_column(names, strings, source)
        check_id_column(names, source)
        source = replace(source, reading=replace(source.reading, text_column=text))
        for number, row in enumerate(chain(sample, rows), 1):
            record = dict(zip(names, row.values(), strict=True))
            if record[text]:
                yield numbered_record(record, source, number, f"row {number}", in_table=True)
            else:
                yield Skipped(f"{source.place}, row {number}", f"the column {text!r} is empty")


def _rows(batches: Iterator[tuple[int, list[dict[str, Any]]]], source: Source) -> Iterator[dict[str, Any]]:
    for size, rows in batches:
        source.allowance.spend(size)
        yield from rows


def _batches(path: Path) -> Iterator[tuple[int, list[dict[str, Any]]]]:
    """Each with the bytes that it has unpacked to."""
    from pyarrow.parquet import ParquetFile

    with ParquetFile(path, pre_buffer=False, buffer_size=1 << 20, coerce_int96_timestamp_unit="us") as file:
        for batch in file.iter_batches(_BATCH, use_threads=False):
            yield batch.nbytes, _plain(_in_microseconds(batch).to_pylist())


def _in_microseconds(batch: Any) -> Any:
    """pandas saves times in nanoseconds, which PyArrow hands to Python only where pandas is installed."""
    import pyarrow

    columns = [
        column.cast(pyarrow.timestamp("us", column.type.tz), safe=False)
        if pyarrow.types.is_timestamp(column.type)
        else column
        for column in batch.columns
    ]
    return pyarrow.record_batch(columns, names=batch.schema.names)


def _plain(value: Any) -> Any:
    """As JSON can hold it. Some programs save a text as bytes; other bytes, such as an image's, are left out."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return None
    if isinstance(value, datetime.date):
        return value.isoformat().removesuffix("T00:00:00")
    return value if isinstance(value, str | int | float | None) else str(value)
