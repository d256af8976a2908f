"""One JSON object a line: a Wikidata dump, which wraps its lines in an array, FollowTheMoney, or the user's own."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from samewho.core import InputError
from samewho.knowledge.sources import follow_the_money
from samewho.knowledge.sources.draft import DraftRecord
from samewho.knowledge.sources.lines import LONGEST_LINE, SourceReport
from samewho.knowledge.sources.lists import read_row
from samewho.knowledge.sources.wikidata import read_item

_WIKIBASE_KEYS = ("labels", "claims", "lemmas")
# What a value of the wrong shape raises, at whatever depth.
_MISSHAPEN = (LookupError, TypeError, AttributeError, RecursionError)


def _draft(data: Any, langs: Sequence[str], number: int, report: SourceReport) -> Iterator[DraftRecord]:
    try:
        if not isinstance(data, dict):
            raise ValueError("it is not a JSON object")
        from_wikidata = "type" in data and any(isinstance(data.get(key), dict) for key in _WIKIBASE_KEYS)
        if follow_the_money.is_entity(data):
            draft = follow_the_money.read_entity(data)
        else:
            draft = read_item(data, langs) if from_wikidata else read_row(data, langs)
    except ValueError as error:
        report.reject(number, error)
    except _MISSHAPEN as error:
        report.reject(number, f"its fields have an unknown shape ({error!r})")
    else:
        report.read += 1
        if draft:
            yield draft


def read_json_lines(lines: Iterator[str], langs: Sequence[str], report: SourceReport) -> Iterator[DraftRecord]:
    open_array = False
    for number, line in enumerate(lines, 1):
        text = line.strip().removesuffix(",")
        if text in ("[", "]", ""):
            open_array = text == "[" or (open_array and not text)
            continue
        try:
            data = json.loads(text)
        except (ValueError, RecursionError) as error:
            if not line.endswith(("\n", "\r")):
                raise report.truncated(f"it ends inside line {number}") from error
            report.reject(number, f"it is not JSON ({getattr(error, 'msg', 'too deep or too large')})")
            continue
        yield from _draft(data, langs, number, report)
    if open_array:
        raise report.truncated("its closing ']' is missing")


def read_json(lines: Iterator[str], langs: Sequence[str], report: SourceReport) -> Iterator[DraftRecord]:
    """JSON laid out any other way, which has to be read whole: an array of records, or a saved reply of the API."""
    text = ""
    for line in lines:
        text += line
        if len(text) > LONGEST_LINE:
            raise InputError(f"{report.path} is JSON of over {LONGEST_LINE:,} characters; put one record on each line")
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{report.path} is not valid JSON ({error}); mend it, or put one record on each line"
        ) from error
    if isinstance(data, dict):
        data = data.get("entities", [data])
    for number, each in enumerate(
        data.values() if isinstance(data, dict) else data if isinstance(data, list) else [], 1
    ):
        yield from _draft(each, langs, number, report)
