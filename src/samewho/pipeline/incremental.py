"""Adds a few summaries to a large block without clustering all of it again.

The new ones are clustered with a sample of each old cluster. Old clusters can merge in this way, and never split.
"""

from collections import Counter
from collections.abc import Sequence

from samewho.core.summary import Cluster
from samewho.entities.clustering import spread
from samewho.store.clusters import Membership

# A block up to this size is quick to cluster afresh.
SMALL = 60
# A block that grows by more than this share is clustered afresh, so the work stays in proportion to what was added.
MOST_GROWTH = 0.2
# The summaries that stand for an old cluster.
REPRESENTATIVES = 16
# No more summaries than this are clustered afresh together. They take 30 MB of a worker's memory.
INSTALMENT = 4000


def instalments(block: list[Membership]) -> list[list[Membership]]:
    count = -(-len(block) // INSTALMENT)
    return [block[n * len(block) // count : (n + 1) * len(block) // count] for n in range(count)]


def to_compare(block: Sequence[Membership]) -> list[int]:
    """The summaries that need clustering: all of them, or the new ones and a sample of the old."""
    clusters: dict[int | None, list[int]] = {None: []}
    for member in block:
        clusters.setdefault(member.cluster, []).append(member.summary)
    new = clusters.pop(None)
    if len(block) <= SMALL or len(new) > MOST_GROWTH * (len(block) - len(new)):
        return [member.summary for member in block]
    chosen = {*new, *(summary for cluster in clusters.values() for summary in spread(cluster, REPRESENTATIVES))}
    return [member.summary for member in block if member.summary in chosen]


def extended(block: Sequence[Membership], found: Sequence[Cluster]) -> Sequence[Cluster]:
    """The whole block's clusters, from those that were `found` among the summaries that were compared."""
    if sum(len(cluster.members) for cluster in found) == len(block):
        return found
    place = {s: (n, p) for n, c in enumerate(found) for s, p in zip(c.members, c.confidences, strict=True)}
    votes = Counter((m.cluster, place[m.summary][0]) for m in block if m.cluster and m.summary in place)
    homes: dict[int, int] = {}
    leads: dict[int, int] = {}
    for (old, n), _ in votes.most_common():
        # A part that the sample broke off stays with the cluster that it came from.
        leads.setdefault(n, homes.setdefault(old, n))
    leads |= {n: n for n in homes.values()}
    clusters: dict[int, list[tuple[int, float]]] = {}
    for m in block:
        n, confidence = (homes[m.cluster], m.confidence or 0.0) if m.cluster else place[m.summary]
        clusters.setdefault(leads.get(n, n), []).append((m.summary, confidence))
    return [Cluster([s for s, _ in rows], [p for _, p in rows], found[n].kb_id) for n, rows in clusters.items()]
