"""A person's decisions, and the mentions that they attach to."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from samewho.core.decisions import MOVED, SOURCE, VERDICTS, Constraint, Decision, DecisionKind
from samewho.store.database import AMONG, Database, listed

IN_FORCE = "decision IN (SELECT number FROM decisions WHERE undone_at IS NULL)"


class Attachment(NamedTuple):
    """A row of `anchors`, with what is needed to move it."""

    row: int
    decision: int
    kind: DecisionKind
    in_force: bool
    side: int
    summary: int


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

    def add(self, decision: Decision) -> None:
        fields = asdict(decision) | {"overrides": listed(decision.overrides)}
        self.db.execute(f"INSERT INTO decisions VALUES ({', '.join('?' * len(fields))})", *fields.values())

    def attach(self, number: int, sides: Sequence[Sequence[int]], overrides: Iterable[int]) -> None:
        """Each side is a list of summaries."""
        self.db.execute("UPDATE decisions SET overrides = ? WHERE number = ?", listed(overrides), number)
        sql = """INSERT INTO anchors SELECT ?, ?, d.id, s.start, s.spelling, coalesce(m.entity, ''), s.number
            FROM json_each(?) j CROSS JOIN summaries s ON s.number = j.value
            JOIN documents d ON d.number = s.document JOIN members m ON m.summary = s.number ORDER BY j.key"""
        for side, summaries in enumerate(sides):
            self.db.execute(sql, number, side, listed(summaries))

    def mark_as_answer(self, number: int, question: str) -> None:
        self.db.execute("INSERT INTO answers VALUES (?, ?)", number, question)

    def mark_as_verdict(self, number: int, party: str) -> None:
        self.db.execute("INSERT INTO verdicts VALUES (?, ?)", number, party)

    def undo(self, number: int, author: str, time: str) -> None:
        self.db.execute("UPDATE decisions SET undone_by = ?, undone_at = ? WHERE number = ?", author, time, number)

    def earlier_ids(self, number: int, side: int | None = None) -> dict[int, str]:
        """The entity that each of its summaries, or of one side's, was in before it was made."""
        sql = """SELECT summary, entity FROM anchors
            WHERE decision = ? AND side = coalesce(?, side) AND summary IS NOT NULL"""
        return dict(self.db.execute(sql, number, side).fetchall())

    def about(self, summaries: Collection[int]) -> list[Constraint]:
        """The decisions in force that attach to any of these, the oldest first."""
        if not self.db.value(f"SELECT 1 FROM anchors WHERE {IN_FORCE}"):
            return []
        sql = f"SELECT DISTINCT decision FROM anchors WHERE summary {AMONG} AND {IN_FORCE}"
        found = self.get(self.db.column(sql, listed(summaries)))
        return [self._constraint(decision) for decision in found if decision.kind not in VERDICTS]

    def _constraint(self, decision: Decision) -> Constraint:
        sql = "SELECT side, summary FROM anchors WHERE decision = ? AND summary IS NOT NULL ORDER BY side, rowid"
        sides: dict[int, list[int]] = {side: [] for side in range(3 if decision.kind == "assign" else 2)}
        for side, summary in self.db.execute(sql, decision.number):
            sides.setdefault(side, []).append(summary)
        value = decision.name or decision.type
        entity = value and self.db.value("SELECT entity FROM anchors WHERE decision = ?", decision.number)
        return Constraint(decision.number, decision.kind, list(sides.values()), value, entity, decision.destination)

    def anchored_in(self, document: str) -> list[Attachment]:
        """Of undone decisions too. The oldest come first."""
        sql = """SELECT a.rowid, decision, kind, undone_at IS NULL, side, summary FROM anchors a
            JOIN decisions ON number = decision WHERE document = ? AND summary IS NOT NULL ORDER BY decision"""
        return list(map(Attachment._make, self.db.execute(sql, document)))

    def is_last_of_side(self, anchor: Attachment) -> bool:
        sql = "SELECT 1 FROM anchors WHERE decision = ? AND side = ? AND summary != ?"
        return not self.db.value(sql, anchor.decision, anchor.side, anchor.summary)

    def move(self, anchor: Attachment, summaries: Sequence[int]) -> None:
        """To the summaries that have taken the place of its own. With none, it stays as a record."""
        if not summaries:
            self.db.execute("UPDATE anchors SET summary = NULL WHERE rowid = ?", anchor.row)
            return
        sql = """INSERT INTO anchors SELECT decision, side, a.document, s.start, a.name, entity, s.number
            FROM anchors a, summaries s WHERE a.rowid = ? AND s.number = ?"""
        self.db.many(sql, [(anchor.row, summary) for summary in summaries[1:]])
        sql = (
            "UPDATE anchors SET summary = ?1, start = (SELECT start FROM summaries WHERE number = ?1) WHERE rowid = ?2"
        )
        self.db.execute(sql, summaries[0], anchor.row)

    def mark_lost(self) -> tuple[Decision, ...]:
        """Returns the decisions in force that have lost their mentions since this was last done."""
        sql = f"""UPDATE decisions SET lost = 1 WHERE NOT lost AND undone_at IS NULL
            AND iif(kind IN ('merge', 'split') OR destination IS 'entity', 2, 1) > (
                SELECT count(DISTINCT side) FROM anchors a LEFT JOIN holdings h USING (summary)
                WHERE a.decision = number AND summary IS NOT NULL AND h.mentions IS NOT '[]'
                AND NOT (kind = 'assign' AND side = {SOURCE}))
            RETURNING number"""
        return self.get(self.db.column(sql))

    def made_about(self, document: str) -> list[int]:
        return self.db.column("SELECT DISTINCT decision FROM anchors WHERE document = ?", document)

    def names_in(self, document: str | None) -> list[str]:
        """Those that decisions were made about, in one document or in any."""
        if document is None:
            return self.db.column("SELECT DISTINCT name FROM anchors")
        return self.db.column("SELECT DISTINCT name FROM anchors WHERE document = ?", document)

    def has_anchors(self, number: int, side: int | None = None) -> bool:
        return bool(
            self.db.value("SELECT 1 FROM anchors WHERE decision = ? AND side = coalesce(?, side)", number, side)
        )

    def reword(self, number: int, description: str, note: str | None, name: str | None) -> None:
        sql = "UPDATE decisions SET description = ?, note = ?, name = ? WHERE number = ?"
        self.db.execute(sql, description, note, name, number)

    def rejection_of(self, entity: str) -> Decision | None:
        sql = """SELECT * FROM decisions WHERE kind = 'reject' AND undone_at IS NULL
            AND ? = (SELECT entity FROM anchors WHERE decision = number)"""
        return next(map(_decision, self.db.execute(sql, entity)), None)

    def detach(self, documents: Sequence[str]) -> list[int]:
        """These documents are to go. A side that is left with no mention passes to one that had followed it.

        Returns the other summaries of their decisions, which may now stand otherwise.
        """
        db, going = self.db, listed(documents)
        sql = f"""SELECT decision, side, entity, summary FROM anchors JOIN decisions ON number = decision
            WHERE document {AMONG} AND NOT (kind = 'assign' AND side IN ({MOVED}, {SOURCE})) ORDER BY document, start"""
        anchors = db.execute(sql, going).fetchall()
        db.execute(f"DELETE FROM anchors WHERE document {AMONG}", going)
        heir = f"""INSERT INTO anchors SELECT ?1, ?2, d.id, s.start, s.spelling, ?3, s.number FROM members gone
            JOIN members m ON m.cluster = gone.cluster AND m.entity IS gone.entity
            JOIN summaries s ON s.number = m.summary JOIN documents d ON d.number = s.document
            WHERE gone.summary = ?4 AND NOT EXISTS (SELECT 1 FROM anchors WHERE decision = ?1 AND side = ?2)
            AND NOT EXISTS (SELECT 1 FROM anchors WHERE summary = s.number AND decision = ?1)
            AND d.id NOT {AMONG} ORDER BY d.id, s.start LIMIT 1"""
        db.many(heir, [(*anchor, going) for anchor in anchors])
        sql = f"SELECT DISTINCT summary FROM anchors WHERE decision {AMONG} AND summary IS NOT NULL"
        return db.column(sql, listed({anchor[0] for anchor in anchors}))


def _decision(row: tuple[Any, ...]) -> Decision:
    fields = dict(zip(Decision.__dataclass_fields__, row, strict=True))
    fields["overrides"] = tuple(json.loads(fields["overrides"]))
    fields["lost"] = bool(fields["lost"])
    return Decision(**fields)
