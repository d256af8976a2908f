"""JSON files: an array of records or texts, an object that wraps one, or records one after another."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from samewho.core import InputError
from samewho.read.decoding import refuse_binary
from samewho.read.limits import LONGEST_RECORD
from samewho.read.records import numbered_record, text_key
from samewho.read.source import Item, Reading, Source

_CHUNK = 1 << 16
_NOT_SPACE = re.compile(r"[^\s\ufeff]")


class _Values:
    """Reads a value at a time with the standard decoder, which unlike streaming parsers accepts pandas' NaN."""

    def __init__(self, text: TextIO) -> None:
        self._text, self._buffer, self._at, self._line = text, text.read(_CHUNK), 0, 1
        self._decoder = json.JSONDecoder(strict=False)
        refuse_binary(self._buffer)

    def _extend(self) -> bool:
        """Doubles what is held, so that a long value is decoded only a few times."""
        self._line += self._buffer.count("\n", 0, self._at)
        rest, self._at = self._buffer[self._at :], 0
        if len(rest) > LONGEST_RECORD:
            raise InputError(
                f"the value at line {self._line} is broken, or longer than the limit of {LONGEST_RECORD:,} "
                "characters; save the records as an array or as JSON Lines"
            )
        self._buffer = rest + self._text.read(max(_CHUNK, len(rest)))
        return len(self._buffer) > len(rest)

    def peek(self) -> str:
        while not (found := _NOT_SPACE.search(self._buffer, self._at)):
            self._at = len(self._buffer)
            if not self._extend():
                return ""
        self._at = found.start()
        return found.group()

    def take(self, mark: str) -> bool:
        found = self.peek() == mark
        self._at += found
        return found

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, self._at = self._decoder.raw_decode(self._buffer, self._at)
                return value
            except json.JSONDecodeError as error:
                line = self._line + error.lineno - 1
                if not self._extend():
                    raise InputError(f"line {line}: not JSON ({error.msg}); the rest was not read") from None
            except RecursionError:
                raise InputError("the JSON is nested too deeply to read") from None


def _records(values: _Values, reading: Reading) -> Iterator[Any]:
    while values.peek():
        if values.take("["):
            while not values.take("]"):
                yield values.value()
                values.take(",")
        else:
            yield from _unwrapped(values.value(), reading)


def _unwrapped(value: Any, reading: Reading) -> list[Any]:
    """An API's reply holds its records under some key: {"count": 2, "articles": [...]}."""
    if isinstance(value, dict) and text_key(value, reading) is None:
        lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
        if len(lists := [v for v in lists if text_key(v[0], reading)] or lists) == 1:
            return lists[0]
    return [value]


def read_json(source: Source) -> Iterator[Item]:
    for number, record in enumerate(_records(_Values(source.text()), source.reading), 1):
        if isinstance(record, str):
            record = {source.reading.text_column or "text": record}
        yield numbered_record(record, source, number, f"record {number}")
