"""Where clustering may have gone wrong: the merges that it was least sure of, and the pairs that it nearly merged."""

from collections.abc import Container, Sequence
from typing import Literal, NamedTuple

from samewho.store import Store
from samewho.store.database import listed
from samewho.store.decisions import IN_FORCE
from samewho.store.holdings import NO_NAME

QuestionKind = Literal["merge", "miss"]

# A merge with this confidence or more is not worth a person's time.
SURE = 0.85
# A name's bearers are each paired with its largest few only, so that a common name costs no quadratic time.
_RIVALS = 3
# The store keeps no probability for a merge that was not made, so nearness is an estimate, set by judgement. It is at
# most a half, like the chance that a merge which was made is wrong.
_NEARNESS = """
    CASE relation WHEN 'same' THEN 0.2 WHEN 'variant' THEN 0.2 ELSE 0.06 END
    * (1 + 0.5 * min(3, (SELECT count(*) FROM json_each(a.keyphrases) WHERE instr(b.keyphrases, json_quote(value)))))
    * iif(a.type = b.type, 1, 0.3) * iif((a.kb_id IS NULL) = (b.kb_id IS NULL), 1, 0.5)"""

# Each side is stood for by its surest summary: SQLite takes a bare column from the row that has the maximum.
# The part in doubt is the smaller cluster, which may be the owner.
_JOINS = f"""WITH doubted AS (SELECT * FROM joins WHERE probability < {SURE}),
    sides AS MATERIALIZED (
        SELECT cluster, summary, entity, count(*) AS size, max(confidence) FROM members
        WHERE cluster IN (SELECT cluster FROM doubted UNION SELECT owner FROM doubted) GROUP BY cluster)
    SELECT 'merge', iif(b.size < a.size, b.summary, a.summary), iif(b.size < a.size, a.summary, b.summary),
        (1 - probability) * min(a.size, b.size)
    FROM doubted CROSS JOIN sides a USING (cluster) CROSS JOIN sides b ON b.cluster = owner"""
# The smaller side of a merge is the summaries that share its confidence. Where both sides do, one stands for them.
_MERGES = f"""WITH sides AS (
        SELECT cluster, confidence, max(summary) AS last, count(*) AS size FROM members NOT INDEXED
        WHERE confidence < {SURE} GROUP BY cluster, confidence),
    surest AS MATERIALIZED (
        SELECT cluster, summary, max(confidence) AS best FROM members
        WHERE cluster IN (SELECT cluster FROM sides) GROUP BY cluster)
    SELECT 'merge', last, summary, (1 - confidence) * iif(confidence = best, 1, size)
    FROM sides JOIN surest USING (cluster) WHERE last != summary"""
_MISSES = f"""WITH bearers AS MATERIALIZED (
        SELECT name, entity, summary, max(confidence), count(*) AS size,
            row_number() OVER (PARTITION BY name ORDER BY count(*) DESC, entity) AS place
        FROM summaries INDEXED BY summaries_by_name JOIN members ON summary = number
        WHERE entity IS NOT NULL AND name != {NO_NAME} GROUP BY name, entity),
    links AS (
        SELECT name, name AS other, 'same' AS relation FROM bearers WHERE place = 2
        UNION ALL SELECT name, other, relation FROM name_links WHERE relation != 'long'),
    pairs AS (
        SELECT relation, x.entity AS one, y.entity AS two, x.summary AS first, y.summary AS second,
            x.size AS own, 1.0 * y.size / sum(y.size) OVER (PARTITION BY x.summary) AS share
        FROM links CROSS JOIN bearers x ON x.name = links.name CROSS JOIN bearers y ON y.name = links.other
        WHERE x.entity != y.entity AND y.place <= {_RIVALS} AND (relation != 'same' OR y.place < x.place))
    SELECT 'miss', first, second,
        max({_NEARNESS} * share * own / a.document_count * min(a.document_count, b.document_count))
    FROM pairs CROSS JOIN entities a ON a.id = one CROSS JOIN entities b ON b.id = two
    WHERE (a.kb_id IS NULL OR b.kb_id IS NULL) AND (relation != 'short' OR 2 * own > a.document_count)
    GROUP BY min(one, two), max(one, two)"""


class UncertainPair(NamedTuple):
    """Two summaries. In a merge, the first stands for the uncertain part, and the second for the rest of the entity."""

    kind: QuestionKind
    first: int
    second: int


def stamp(store: Store) -> tuple[object, ...]:
    """It changes when the ranking may lack something: after a run, a removal, a decision or an undo."""
    sql = """SELECT (SELECT group_concat(value) FROM meta WHERE key IN ('settled', 'keys_version')),
        (SELECT count(*) FROM clusters), (SELECT max(summary) FROM members), (SELECT total(probability) FROM joins),
        (SELECT count(*) + count(undone_at) FROM decisions)"""
    return tuple(store.execute(sql).fetchone())


def ranked(store: Store) -> list[UncertainPair]:
    """By the chance of a mistake times the documents that it would misplace. Decided ones are among them.

    An entity's nth pair of a kind counts 1/n² as much, so that one large entity does not fill the queue.
    """
    parts = " UNION ALL ".join(f"SELECT * FROM ({part})" for part in (_JOINS, _MERGES, _MISSES))
    sql = f"""WITH uncertain (kind, first, second, stake) AS ({parts}),
        placed AS (SELECT *, row_number() OVER (PARTITION BY kind, entity ORDER BY stake DESC, first) AS n
            FROM uncertain CROSS JOIN members ON summary = second)
        SELECT kind, first, second FROM placed ORDER BY stake / n / n DESC, first, second"""
    return list(map(UncertainPair._make, store.execute(sql)))


def kept_apart(store: Store) -> set[frozenset[str]]:
    """The pairs of entities that now hold the two sides of a split."""
    sql = f"""WITH sides AS MATERIALIZED (
            SELECT DISTINCT a.decision, side, m.entity FROM anchors a CROSS JOIN members m USING (summary)
            WHERE a.{IN_FORCE} AND a.decision IN (SELECT number FROM decisions WHERE kind = 'split'))
        SELECT x.entity, y.entity FROM sides x JOIN sides y ON x.decision = y.decision AND x.side < y.side"""
    return set(map(frozenset, store.execute(sql)))


def still_open(store: Store, pairs: Sequence[UncertainPair], apart: Container[frozenset[str]]) -> list[UncertainPair]:
    """Those that stand as they did, and that no decision in force answers. `apart` is from `kept_apart`.

    A part is vouched for if a person merged it with the other summary, or into an entity that has since gained that.
    """
    sql = """SELECT j.key, a.entity, b.entity FROM json_each(?) j
        CROSS JOIN members a ON a.summary = json_extract(j.value, '$[1]')
        CROSS JOIN members b ON b.summary = json_extract(j.value, '$[2]')
        WHERE (a.entity = b.entity) = (json_extract(j.value, '$[0]') = 'merge') AND (a.entity != b.entity OR NOT EXISTS
            (SELECT 1 FROM anchors x INDEXED BY anchors_by_summary CROSS JOIN decisions d ON d.number = x.decision
            LEFT JOIN anchors y INDEXED BY anchors_by_summary ON y.summary = b.summary AND y.decision = x.decision
            WHERE x.summary = a.summary AND kind = 'merge' AND undone_at IS NULL AND x.side != coalesce(y.side, 0)))"""
    rows = store.execute(sql, listed(pairs))
    return [pairs[n] for n, one, two in rows if one == two or frozenset((one, two)) not in apart]


def part(store: Store, pair: UncertainPair) -> list[int]:
    """The summaries that came into the entity by an uncertain merge, and are still in it."""
    sql = """SELECT m.summary FROM members a, members b, members m WHERE a.summary = ? AND b.summary = ?
        AND m.cluster = a.cluster AND +m.entity = a.entity AND (a.cluster != b.cluster OR m.summary = a.summary
        OR (m.confidence = a.confidence AND a.confidence != b.confidence))"""
    return store.column(sql, pair.first, pair.second)


def confidence(store: Store, pair: UncertainPair) -> float | None:
    """How sure clustering was of a merge. None if it made no such merge."""
    sql = """SELECT iif(a.cluster = b.cluster, a.confidence, probability) FROM members a, members b
        LEFT JOIN joins j ON (j.cluster = a.cluster AND j.owner = b.cluster)
            OR (j.cluster = b.cluster AND j.owner = a.cluster)
        WHERE a.summary = ? AND b.summary = ?"""
    confidence: float | None = store.value(sql, pair.first, pair.second)
    return confidence
