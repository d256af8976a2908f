"""samewho's own JSON Lines export."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from samewho.core.labelled import Labelled, LabelledMention
from samewho.read.labelled.lines import Lines, bad_line, bare_name, in_text_order

_ATTRIBUTES = ("kind", "type", "entity")


def read_jsonl(path: Path, lines: Lines) -> Iterator[Labelled]:
    for number, line in lines:
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise bad_line(path, number, "this is not JSON. Put each document, whole, on a line of its own") from error
        if not (isinstance(record, dict) and isinstance(record.get("text"), str)):
            raise bad_line(path, number, 'there is no "text". Write documents as `samewho export --format jsonl` does')
        if not isinstance(record.get("mentions"), list):
            raise bad_line(path, number, 'there is no list of "mentions". Use `samewho export --format jsonl`')
        try:
            mentions = in_text_order(_mention(n, item, record["text"]) for n, item in enumerate(record["mentions"]))
        except ValueError as error:
            raise bad_line(path, number, str(error)) from error
        name = str(record.get("id", f"{bare_name(path)}:{number}"))
        yield Labelled(id=name, text=record["text"], mentions=mentions, source=str(path))


def _mention(number: int, item: Any, text: str) -> LabelledMention:
    start, end = (item.get("start"), item.get("end")) if isinstance(item, dict) else (None, None)
    if not (type(start) is int and type(end) is int and 0 <= start < end <= len(text)):
        raise ValueError(
            f"mention {number + 1} runs from {start!r:.20} to {end!r:.20}. "
            f'Give "start" and "end" as offsets into the text, which has {len(text)} characters'
        )
    if item.keys().isdisjoint(("chain", "entity", "type")):
        raise ValueError(f'mention {number + 1} has no "chain". Give the mentions of one referent the same "chain"')
    chain = item.get("entity") if item.get("chain") is None else item["chain"]
    head = item.get("head")
    return LabelledMention(
        start=start,
        end=end,
        chain=f"alone:{number}" if chain is None else str(chain),
        head=head if type(head) is int and start <= head < end else None,
        name_span=_name_span(item, start, end),
        zero=item.get("kind") == "zero",
        attributes={name: str(item[name]) for name in _ATTRIBUTES if item.get(name) is not None},
    )


def _name_span(item: dict[str, Any], start: int, end: int) -> tuple[int, int] | None:
    match item.get("name_span"):
        case [int(first), int(last)]:
            return first, last
    return (start, end) if item.get("kind") == "name" else None
