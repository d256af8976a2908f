"""Clusters of summaries inside each block of names, and the joins that make entities of them.

A cluster is known by the number of its first summary. Summaries are always in the order of (document id, offset), which
does not depend on the order in which the documents came.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from samewho.core.summary import Cluster, Member, Statistics
from samewho.store.database import AMONG, Database, listed
from samewho.store.decisions import IN_FORCE
from samewho.store.graph import reach, roots
from samewho.store.packing import PackedMember

# Where the table `meta` keeps `Statistics.name_shares`.
NAME_SHARES = "name_shares"
_JOINED = "summaries s JOIN documents d ON d.number = s.document"
_IN_ORDER = "ORDER BY d.id, s.start, s.spelling"


class Membership(NamedTuple):
    """Where a summary stands. A new one is in no cluster yet."""

    summary: int
    name: int
    cluster: int | None
    confidence: float | None
    entity: str | None
    decision: int | None


class Clusters:
    def __init__(self, database: Database) -> None:
        self.db = database

    def statistics(self, terms: Iterable[str] | None = None) -> Statistics:
        """Of these terms, or of all."""
        sql = "SELECT term, documents FROM terms WHERE documents > 1"
        rows = self.db.execute(sql) if terms is None else self.db.execute(f"{sql} AND term {AMONG}", listed(terms))
        shares = json.loads(self.db.value("SELECT value FROM meta WHERE key = ?", NAME_SHARES) or "{}")
        return Statistics(self.db.value("SELECT count(*) FROM documents"), dict(rows.fetchall()), shares)

    def known_terms(self, terms: Iterable[str]) -> set[str]:
        """Those that any document holds."""
        return set(self.db.column(f"SELECT term FROM terms WHERE term {AMONG}", listed(terms)))

    def of_blocks(self, blocks: Sequence[Sequence[int]]) -> list[list[Membership]]:
        """The summaries of each block of names that has any."""
        home = {name: n for n, block in enumerate(blocks) for name in block}
        found: dict[int, list[Membership]] = {}
        for membership in self._memberships("s.name", home):
            found.setdefault(home[membership.name], []).append(membership)
        return list(found.values())

    def of_clusters(self, clusters: Iterable[int]) -> Iterator[Membership]:
        return self._memberships("m.cluster", clusters)

    def _memberships(self, column: str, values: Iterable[int]) -> Iterator[Membership]:
        sql = f"""SELECT s.number, s.name, cluster, confidence, entity, decision FROM {_JOINED}
            {"LEFT" if column == "s.name" else ""} JOIN members m ON m.summary = s.number
            WHERE {column} {AMONG} {_IN_ORDER}"""
        return map(Membership._make, self.db.execute(sql, listed(values)))

    def load(self, summaries: Sequence[int], *, contexts: bool = True, corrected: bool = False) -> list[PackedMember]:
        """As the model found them or, if `corrected`, without the mentions that people have assigned elsewhere.

        The summaries of one document share one copy of its context, which may be large.
        """
        data = "data" if corrected else "coalesce(found, data)"
        sql = f"SELECT number, {data}, document FROM json_each(?) j JOIN summaries ON number = j.value ORDER BY j.key"
        rows = self.db.execute(sql, listed(summaries)).fetchall()
        sql = f"SELECT document, terms, named FROM contexts WHERE document {AMONG}"
        found = self.db.execute(sql, listed({row[2] for row in rows if contexts}))
        shared = {row[0]: row[1:] for row in found}
        return [PackedMember(number, data, *shared.get(document, ("", "[]"))) for number, data, document in rows]

    def summaries(self) -> list[int]:
        """The numbers of all of them, in the order in which they were added."""
        return self.db.column("SELECT number FROM summaries ORDER BY number")

    def members(self, summaries: Sequence[int]) -> list[Member]:
        return [packed.unpack() for packed in self.load(summaries, corrected=True)]

    def mention_count(self, summaries: Sequence[int]) -> int:
        sql = f"SELECT sum(coalesce(json_extract(data, '$.mention_count'), 1)) FROM summaries WHERE number {AMONG}"
        return int(self.db.value(sql, listed(summaries)))

    def kb_ids(self, clusters: Iterable[int]) -> dict[int, str]:
        sql = f"SELECT number, kb_id FROM clusters WHERE number {AMONG} AND +kb_id IS NOT NULL"
        return dict(self.db.execute(sql, listed(clusters)).fetchall())

    def put(self, clusters: Sequence[Cluster]) -> None:
        """Replaces the clusters that these summaries were in, and drops their joins."""
        db, old = self.db, listed(summary for cluster in clusters for summary in cluster.members)
        db.execute(f"DELETE FROM clusters WHERE number {AMONG}", old)
        db.execute(f"DELETE FROM joins WHERE cluster {AMONG} OR owner {AMONG}", old, old)
        db.many("INSERT INTO clusters VALUES (?, ?)", [(c.members[0], c.kb_id) for c in clusters])
        db.many(
            """INSERT INTO members (summary, cluster, confidence) VALUES (?, ?, ?)
            ON CONFLICT DO UPDATE SET cluster = excluded.cluster, confidence = excluded.confidence
            WHERE cluster IS NOT excluded.cluster OR confidence IS NOT excluded.confidence""",
            [(n, c.members[0], p) for c in clusters for n, p in zip(c.members, c.confidences, strict=True)],
        )

    def holding(self, names: Iterable[int]) -> dict[int, list[int]]:
        """The clusters that hold each of these names."""
        sql = f"SELECT DISTINCT name, cluster FROM summaries JOIN members ON summary = number WHERE name {AMONG}"
        found: dict[int, list[int]] = {}
        for name, cluster in self.db.execute(sql, listed(names)):
            found.setdefault(name, []).append(cluster)
        return found

    def unjoin(self, names: Iterable[int]) -> None:
        sql = f"DELETE FROM joins WHERE cluster IN (SELECT number FROM summaries WHERE name {AMONG})"
        self.db.execute(sql, listed(names))

    def rejoin(self, joins: Sequence[tuple[int, int, float]]) -> None:
        """These replace all else that their clusters were joined to."""
        self.db.many("DELETE FROM joins WHERE cluster = ?", [join[:1] for join in joins])
        self.join(joins)

    def join(self, joins: Iterable[tuple[int, int, float]]) -> None:
        self.db.many("INSERT OR REPLACE INTO joins VALUES (?, ?, ?)", joins)

    def changed(self, names: Iterable[int], summaries: Iterable[int]) -> dict[int, int]:
        """The size of each cluster that holds one of these, or is in a pending entity."""
        sql = f"""SELECT cluster, count(*) FROM members WHERE cluster IN (
            SELECT cluster FROM summaries JOIN members ON summary = number WHERE name {AMONG}
            UNION SELECT cluster FROM members WHERE summary {AMONG}
            UNION SELECT cluster FROM members WHERE entity IN (SELECT entity FROM pending_entities)) GROUP BY 1"""
        return dict(self.db.execute(sql, listed(names), listed(summaries)))

    def affected(self, seeds: Iterable[int]) -> dict[int, int]:
        """The clusters that are joined to these, each with a number that those which are joined share.

        Whatever shared an entity or a decision with one of those is affected too, so each is accounted for whole.
        """
        found = reach(seeds, self._neighbours)
        edges = self.db.execute(f"SELECT cluster, owner FROM joins WHERE cluster {AMONG}", listed(found)).fetchall()
        first: dict[str, int] = {}
        edges += [(first.setdefault(kb_id, cluster), cluster) for cluster, kb_id in self.kb_ids(found).items()]
        return roots(found, edges)

    def _neighbours(self, clusters: Collection[int]) -> list[int]:
        sql = f"""WITH these AS (SELECT value FROM json_each(?))
            SELECT owner FROM joins WHERE cluster IN these UNION SELECT cluster FROM joins WHERE owner IN these
            UNION SELECT number FROM clusters WHERE kb_id IN (SELECT kb_id FROM clusters WHERE number IN these)
            UNION SELECT cluster FROM members WHERE entity IN (SELECT entity FROM members WHERE cluster IN these)
            UNION SELECT cluster FROM anchors JOIN members USING (summary) WHERE anchors.decision IN
                (SELECT a.decision FROM anchors a CROSS JOIN members USING (summary)
                WHERE +cluster IN these AND a.{IN_FORCE})"""
        return self.db.column(sql, listed(clusters))
