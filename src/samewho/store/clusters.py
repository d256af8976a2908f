"""Clusters of summaries inside each block of names, and the joins that make entities of them.

A cluster is known by the number of its first summary. Summaries are always in the order of (document id, offset), which
does not depend on the order in which the documents came.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from samewho.model.summary import Statistics
from samewho.store.database import AMONG, Database, listed
from samewho.store.packing import PackedMember

_JOINED = "summaries s JOIN documents d ON d.number = s.document"
_IN_ORDER = "ORDER BY d.id, s.start, s.spelling"


class Cluster(NamedTuple):
    """Its summaries' numbers, with the confidence in each, and the match in a knowledge base that they agree on."""

    summaries: Sequence[int]
    confidences: Sequence[float]
    kb_id: str | None


class Clusters:
    def __init__(self, database: Database) -> None:
        self.db = database

    def statistics(self) -> Statistics:
        frequencies = dict(self.db.execute("SELECT term, documents FROM terms WHERE documents > 1").fetchall())
        return Statistics(self.db.value("SELECT count(*) FROM documents"), frequencies)

    def summaries_of(self, names: Iterable[int]) -> list[int]:
        return self.db.column(f"SELECT s.number FROM {_JOINED} WHERE s.name {AMONG} {_IN_ORDER}", listed(names))

    def load(self, summaries: Sequence[int], *, contexts: bool = True) -> list[PackedMember]:
        columns, joined = ("terms, named", "JOIN contexts USING (document)") if contexts else ("'', '[]'", "")
        sql = f"""SELECT number, data, {columns} FROM json_each(?) j JOIN summaries ON number = j.value {joined}
            ORDER BY j.key"""
        return list(map(PackedMember._make, self.db.execute(sql, listed(summaries))))

    def put(self, clusters: Sequence[Cluster]) -> None:
        """Replaces the clusters that these summaries were in, and drops their joins."""
        db, old = self.db, listed(summary for cluster in clusters for summary in cluster.summaries)
        db.execute(f"DELETE FROM clusters WHERE number {AMONG}", old)
        db.execute(f"DELETE FROM joins WHERE cluster {AMONG} OR owner {AMONG}", old, old)
        db.many("INSERT INTO clusters VALUES (?, ?)", [(c.summaries[0], c.kb_id) for c in clusters])
        db.many(
            """INSERT INTO members (summary, cluster, confidence) VALUES (?, ?, ?)
            ON CONFLICT DO UPDATE SET cluster = excluded.cluster, confidence = excluded.confidence""",
            [(n, c.summaries[0], p) for c in clusters for n, p in zip(c.summaries, c.confidences, strict=True)],
        )

    def of(self, names: Iterable[int]) -> list[list[int]]:
        """The summaries of each cluster that holds one of these names."""
        sql = f"""SELECT m.cluster, s.number FROM {_JOINED} JOIN members m ON m.summary = s.number WHERE m.cluster IN
            (SELECT cluster FROM summaries JOIN members ON summary = number WHERE name {AMONG}) {_IN_ORDER}"""
        found: dict[int, list[int]] = {}
        for cluster, summary in self.db.execute(sql, listed(names)):
            found.setdefault(cluster, []).append(summary)
        return list(found.values())

    def unjoin(self, names: Iterable[int]) -> None:
        sql = f"DELETE FROM joins WHERE cluster IN (SELECT number FROM summaries WHERE name {AMONG})"
        self.db.execute(sql, listed(names))

    def join(self, joins: Iterable[tuple[int, int, float]]) -> None:
        self.db.many("INSERT OR REPLACE INTO joins VALUES (?, ?, ?)", joins)

    def affected(self, names: Iterable[int]) -> list[list[int]]:
        """The clusters of each entity that may have changed, now that these names were clustered again.

        Whatever shared an entity with one of those is affected too, so each old entity is accounted for whole.
        """
        db = self.db
        queue = db.column(
            f"""SELECT cluster FROM summaries JOIN members ON summary = number WHERE name {AMONG}
            UNION SELECT cluster FROM members WHERE entity IN (SELECT entity FROM pending_entities)""",
            listed(names),
        )
        groups, seen, entities = [], set[int](), set[str]()
        for first in queue:
            if first in seen:
                continue
            group = list(self._component(first))
            seen.update(group)
            groups.append(group)
            sql = f"SELECT DISTINCT entity FROM members WHERE cluster {AMONG} AND entity IS NOT NULL"
            for entity in set(db.column(sql, listed(group))) - entities:
                entities.add(entity)
                queue += db.column("SELECT DISTINCT cluster FROM members WHERE entity = ?", entity)
        return groups

    def _component(self, first: int) -> Iterator[int]:
        db, found, linked = self.db, [first], set[str]()
        seen = {first}
        for cluster in found:
            yield cluster
            sql = "SELECT owner FROM joins WHERE cluster = ? UNION SELECT cluster FROM joins WHERE owner = ?"
            others = db.column(sql, cluster, cluster)
            kb_id = db.value("SELECT kb_id FROM clusters WHERE number = ?", cluster)
            if kb_id and kb_id not in linked:
                linked.add(kb_id)
                others += db.column("SELECT number FROM clusters WHERE kb_id = ?", kb_id)
            found += [other for other in dict.fromkeys(others) if other not in seen]
            seen.update(others)

    def earlier_entities(self, clusters: Sequence[int]) -> list[tuple[str, int]]:
        """The entities that these clusters' summaries were in, with the number from each."""
        sql = f"SELECT entity, count(*) FROM members WHERE cluster {AMONG} AND entity IS NOT NULL GROUP BY entity"
        return self.db.execute(sql, listed(clusters)).fetchall()

    def first_mention(self, clusters: Sequence[int]) -> tuple[str, int, str]:
        sql = f"SELECT d.id, s.start, s.spelling FROM {_JOINED} WHERE s.number {AMONG} {_IN_ORDER} LIMIT 1"
        row: tuple[str, int, str] = self.db.execute(sql, listed(clusters)).fetchone()
        return row

    def summaries_in(self, clusters: Sequence[int]) -> list[int]:
        sql = (
            f"SELECT s.number FROM {_JOINED} JOIN members m ON m.summary = s.number WHERE m.cluster {AMONG} {_IN_ORDER}"
        )
        return self.db.column(sql, listed(clusters))
