"""A person's decisions, and the mentions that they attach to."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import astuple
from typing import Any

from samewho.core.decisions import Constraint, Decision
from samewho.store.database import AMONG, Database, listed

IN_FORCE = "decision IN (SELECT number FROM decisions WHERE undone_at IS NULL)"


class Decisions:
    def __init__(self, database: Database) -> None:
        self.db = database

    def all(self) -> list[Decision]:
        """The oldest first, with those that were undone."""
        return list(map(_decision, self.db.execute("SELECT * FROM decisions ORDER BY number")))

    def get(self, numbers: Iterable[int]) -> tuple[Decision, ...]:
        sql = f"SELECT * FROM decisions WHERE number {AMONG} ORDER BY number"
        return tuple(map(_decision, self.db.execute(sql, listed(numbers))))

    def next_number(self) -> int:
        return int(self.db.value("SELECT coalesce(max(number), 0) + 1 FROM decisions"))

    def add(self, decision: Decision, sides: Sequence[Sequence[int]]) -> None:
        """Each side is a list of summaries."""
        *plain, overrides, undone_by, undone_at = astuple(decision)
        row = *plain, listed(overrides), undone_by, undone_at
        self.db.execute("INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", *row)
        sql = f"""INSERT INTO anchors SELECT ?, ?, d.id, s.start, s.spelling, m.entity, s.number FROM summaries s
            JOIN documents d ON d.number = s.document JOIN members m ON m.summary = s.number WHERE s.number {AMONG}"""
        for side, summaries in enumerate(sides):
            self.db.execute(sql, decision.number, side, listed(summaries))

    def undo(self, number: int, author: str, time: str) -> None:
        self.db.execute("UPDATE decisions SET undone_by = ?, undone_at = ? WHERE number = ?", author, time, number)

    def earlier_ids(self, number: int) -> dict[int, str]:
        """The entity that each of its summaries was in before it was made."""
        sql = "SELECT summary, entity FROM anchors WHERE decision = ? AND summary IS NOT NULL"
        return dict(self.db.execute(sql, number).fetchall())

    def about(self, summaries: Collection[int]) -> list[Constraint]:
        """The decisions in force that attach to any of these, the oldest first."""
        if not self.db.value(f"SELECT 1 FROM anchors WHERE {IN_FORCE}"):
            return []
        sql = f"SELECT DISTINCT decision FROM anchors WHERE summary {AMONG} AND {IN_FORCE}"
        return [self._constraint(decision) for decision in self.get(self.db.column(sql, listed(summaries)))]

    def _constraint(self, decision: Decision) -> Constraint:
        sql = "SELECT side, summary FROM anchors WHERE decision = ? AND summary IS NOT NULL"
        sides: dict[int, list[int]] = {0: [], 1: []}
        for side, summary in self.db.execute(sql, decision.number):
            sides.setdefault(side, []).append(summary)
        renamed = decision.name and self.db.value("SELECT entity FROM anchors WHERE decision = ?", decision.number)
        return Constraint(decision.number, decision.kind, list(sides.values()), decision.name, renamed)

    def rejection_of(self, entity: str) -> Decision | None:
        sql = """SELECT * FROM decisions WHERE kind = 'reject' AND undone_at IS NULL
            AND ? = (SELECT entity FROM anchors WHERE decision = number)"""
        return next(map(_decision, self.db.execute(sql, entity)), None)

    def detach(self, documents: Sequence[str]) -> None:
        """These documents are to go. A side that is left with no mention passes to one that had followed it."""
        db, going = self.db, listed(documents)
        sql = f"SELECT decision, side, entity, summary FROM anchors WHERE document {AMONG} ORDER BY document, start"
        anchors = db.execute(sql, going).fetchall()
        db.execute(f"DELETE FROM anchors WHERE document {AMONG}", going)
        heir = f"""INSERT INTO anchors SELECT ?1, ?2, d.id, s.start, s.spelling, ?3, s.number FROM members gone
            JOIN members m ON m.cluster = gone.cluster AND m.entity IS gone.entity
            JOIN summaries s ON s.number = m.summary JOIN documents d ON d.number = s.document
            WHERE gone.summary = ?4 AND NOT EXISTS (SELECT 1 FROM anchors WHERE decision = ?1 AND side = ?2)
            AND NOT EXISTS (SELECT 1 FROM anchors WHERE summary = s.number AND decision = ?1)
            AND d.id NOT {AMONG} ORDER BY d.id, s.start LIMIT 1"""
        db.many(heir, [(*anchor, going) for anchor in anchors])


def _decision(row: tuple[Any, ...]) -> Decision:
    fields = dict(zip(Decision.__dataclass_fields__, row, strict=True))
    fields["overrides"] = tuple(json.loads(fields["overrides"]))
    return Decision(**fields)
