"""The input that runs have left out."""

from collections import Counter

from samewho.core import Skipped
from samewho.core.account import cause_of, largest_first
from samewho.query.paging import Page
from samewho.store import Store
from samewho.store.database import AMONG, listed


def count(store: Store) -> int:
    return int(store.value("SELECT count(*) FROM skipped"))


def every(store: Store) -> list[Skipped]:
    """In the order in which they were met."""
    return [Skipped(*row) for row in store.execute("SELECT source, reason FROM skipped ORDER BY rowid")]


def _reasons(store: Store) -> dict[str, int]:
    return dict(store.execute("SELECT reason, count(*) FROM skipped GROUP BY reason"))


def causes(store: Store) -> list[tuple[str, int]]:
    """Each with its count, the commonest first."""
    counts: Counter[str] = Counter()
    for reason, number in _reasons(store).items():
        counts[cause_of(reason)] += number
    return largest_first(counts)


def page(store: Store, cause: str, offset: int, limit: int) -> Page[Skipped]:
    """Of those with this cause, or of all."""
    reasons = {reason: number for reason, number in _reasons(store).items() if cause in ("", cause_of(reason))}
    sql = f"SELECT source, reason FROM skipped WHERE reason {AMONG} ORDER BY rowid LIMIT ? OFFSET ?"
    rows = store.execute(sql, listed(reasons), limit, offset)
    return Page([Skipped(*row) for row in rows], sum(reasons.values()), offset, limit)
