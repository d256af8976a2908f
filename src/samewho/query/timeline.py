"""Documents over time."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

# The finest period that gives no more bars than this is used.
MOST_PERIODS = 120
_DATE = re.compile(r"(\d{4})(?:[-/](\d\d)(?:[-/](\d\d))?)?(?![\d/-])", re.ASCII)


class Period(NamedTuple):
    """`key` begins the ISO date of each of its days: "1987-03" is a month, and "198" a decade."""

    key: str
    documents: int


@lru_cache(maxsize=1 << 16)
def iso_date(text: str) -> str | None:
    """A year, a month or a day, as precise as the text. Only a date that begins with its year is unambiguous."""
    if not (found := _DATE.match(text)):
        return None
    try:
        date(*(int(part or 1) for part in found.groups()))
    except ValueError:
        return None
    return "-".join(filter(None, found.groups()))


def date_of(metadata: Mapping[str, object]) -> str | None:
    return iso_date(str(metadata.get("date"))[:11])


def _keys(first: str, last: str, length: int) -> list[str] | None:
    """Every period from one date to another, or None if they are too many."""
    if length == 10:
        start = date.fromisoformat(first)
        steps = range((date.fromisoformat(last) - start).days + 1)
        return [str(start + timedelta(n)) for n in steps] if len(steps) <= MOST_PERIODS else None
    if length == 7:
        low, high = (int(day[:4]) * 12 + int(day[5:7]) - 1 for day in (first, last))
        steps = range(low, high + 1)
        return [f"{n // 12:04}-{n % 12 + 1:02}" for n in steps] if len(steps) <= MOST_PERIODS else None
    steps = range(int(first[:length]), int(last[:length]) + 1)
    return [f"{n:0{length}}" for n in steps] if len(steps) <= MOST_PERIODS else None


def timeline(dates: Iterable[str]) -> list[Period]:
    """By day, month, year, decade or century, with the empty periods between. It is never finer than any date."""
    counts = Counter(dates)
    for length in (10, 7, 4, 3, 2) if counts else ():
        if length <= min(map(len, counts)) and (keys := _keys(min(counts), max(counts), length)):
            totals = dict.fromkeys(keys, 0)
            for day, count in counts.items():
                totals[day[:length]] += count
            return list(map(Period._make, totals.items()))
    return []
