"""Finds the decision that put two summaries together or kept them apart, and gives its reasons."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise

from samewho.core.crocs import CrocsSettings
from samewho.core.results import Reason
from samewho.core.summary import Member, Statistics
from samewho.entities.clustering import ALL_PAIRS, known_groups, spread
from samewho.entities.contributions import Weighing, weigh_join, weigh_merge
from samewho.entities.correspondents import originals
from samewho.entities.evidence import Sample
from samewho.entities.explanation import of_names, reasons
from samewho.entities.similarity import bags
from samewho.lexicon.terms import spellings
from samewho.names import normal_form
from samewho.papers.crocs.reasons import crocs_reasons
from samewho.store import Store
from samewho.store.database import AMONG, listed
from samewho.store.owners import candidate_owners

# A block that was too large for all its pairs to be compared is weighed again on this many of its summaries.
_OF_A_LARGE_BLOCK = 100
_OVERRULED = {
    True: "By itself this merge is unlikely. A likelier one of larger groups depends on it.",
    False: "By itself this merge is likely. One of the two fits another group better.",
}


def reasons_for(store: Store, first: int, second: int) -> list[Reason]:
    """The model's own, whatever a person has decided since."""
    return _Inquiry(store).reasons(first, second)


class _Inquiry:
    def __init__(self, store: Store) -> None:
        self.store, self.settings = store, store.recall("settings", {})
        self.lean = self.settings.get("lean", 0.0)
        self.spellings = cache(self._spellings)

    def _spellings(self, document: str) -> Mapping[str, str]:
        return spellings(self.store.value("SELECT text FROM documents WHERE id = ?", document))

    def _members(self, summaries: Sequence[int]) -> list[Member]:
        return [packed.unpack() for packed in self.store.clusters.load(summaries)]

    def _statistics(self, members: Iterable[Member]) -> Statistics:
        return self.store.clusters.statistics({term for m in members for bag in bags(m) for term in bag.split()})

    def _name(self, summary: int) -> int:
        return int(self.store.value("SELECT name FROM summaries WHERE number = ?", summary))

    def _cluster(self, summary: int) -> int:
        return int(self.store.value("SELECT coalesce(cluster, summary) FROM members WHERE summary = ?", summary))

    def reasons(self, first: int, second: int) -> list[Reason]:
        a, b = self._members([first, second])
        strangers = [Reason(False, of_names(a.summary, b.summary))]
        if saved := self.settings.get("crocs"):
            crocs, names = CrocsSettings(**saved), [self._name(first), self._name(second)]
            if crocs.blocking and len(self.store.names.blocks(names, None)) > 1:
                return self._rule(a, b, paired_only=True) or strangers
            return crocs_reasons(a, b, self._statistics((a, b)), crocs, self.settings.get("theta"), self.spellings)
        if rule := self._rule(a, b):
            return rule
        path = self._path(self._cluster(first), self._cluster(second))
        if len(path) > 2:
            return self._through(path)
        return self._weighed(first, second, together=bool(path)) or strangers

    def _rule(self, a: Member, b: Member, *, paired_only: bool = False) -> list[Reason]:
        """Such summaries are one entity from the start, so nothing was weighed."""
        one, two = a.summary, b.summary
        keys = {normal_form(one.name), normal_form(two.name)}
        if len(keys) == 2 and any(keys == set(map(normal_form, pair)) for pair in self.store.names.alias_pairs()):
            return [Reason(True, f'You gave "{one.name}" and "{two.name}" as aliases.')]
        if not paired_only and one.link and two.link and one.link.id == two.link.id:
            return [Reason(True, f"Both match {one.link.name} ({one.link.id}) in a knowledge base.")]
        shared = sorted(set(one.addresses) & set(two.addresses))
        return [Reason(True, f"Both have the address {shared[0]}.")] if shared and not paired_only else []

    def _path(self, start: int, goal: int) -> list[int]:
        """The fewest clusters that lead from one to the other, by joins and by shared matches."""
        sql = """SELECT owner FROM joins WHERE cluster = ?1 UNION SELECT cluster FROM joins WHERE owner = ?1
            UNION SELECT number FROM clusters WHERE kb_id = (SELECT kb_id FROM clusters WHERE number = ?1)"""
        paths, waiting = {start: [start]}, deque([start])
        while waiting and goal not in paths:
            here = waiting.popleft()
            for other in set(self.store.column(sql, here)) - paths.keys():
                paths[other] = [*paths[here], other]
                waiting.append(other)
        return paths.get(goal, [])

    def _through(self, path: list[int]) -> list[Reason]:
        """The reasons of the least certain step."""
        sql = "SELECT min(probability) FROM joins WHERE (cluster, owner) IN (VALUES (?1, ?2), (?2, ?1))"
        step = min(pairwise(path), key=lambda step: self.store.value(sql, *step) or 1.0)
        names = " → ".join(f'"{member.summary.name}"' for member in self._members(path))
        return [Reason(True, f"They are joined in steps: {names}."), *self.reasons(*step)]

    def _weighed(self, first: int, second: int, *, together: bool) -> list[Reason]:
        clusters = self._cluster(first), self._cluster(second)
        if together and clusters[0] != clusters[1] and (joined := self._joined_by_rule(*clusters)):
            return joined
        weighed = self._merge(first, second) or self._join(first, second) or self._join(second, first)
        if weighed is None:
            return [Reason(True, "One name is a scanner's slip for the other.")] * together
        if isinstance(weighed, Reason):
            return [weighed]
        weighing, statistics = weighed
        found = reasons(weighing, statistics, self.spellings)
        sizes = [len({member.summary.document for member in side}) for side in weighing.sides]
        if not weighing.conflicts and (sum(weighing.sizes.values()) > 0) != together:
            found.insert(0, Reason(together, _OVERRULED[together]))
        elif sum(sizes) > 2 and not weighing.conflicts:
            found.append(Reason(together, f"Each was weighed with its group: {sizes[0]:,} and {sizes[1]:,} documents."))
        return found

    def _joined_by_rule(self, *clusters: int) -> list[Reason]:
        ids = self.store.clusters.kb_ids(clusters)
        if len(ids) == 2 and len(set(ids.values())) == 1:
            return [Reason(True, f"Documents of both names match {ids[clusters[0]]} in a knowledge base.")]
        sql = f"""SELECT address FROM addresses JOIN members USING (summary) WHERE cluster {AMONG}
            GROUP BY 1 HAVING count(DISTINCT cluster) = 2"""
        shared = self.store.value(sql, listed(clusters))
        return [Reason(True, f"Documents of both names have the address {shared}.")] if shared else []

    def _merge(self, first: int, second: int) -> tuple[Weighing, Statistics] | Reason | None:
        blocks = self.store.names.blocks([self._name(first), self._name(second)])
        if len(blocks) > 1:
            return None
        numbers = [row.summary for row in self.store.clusters.of_blocks(blocks)[0]]
        chosen = {first, second, *spread(numbers, ALL_PAIRS if len(numbers) <= ALL_PAIRS else _OF_A_LARGE_BLOCK)}
        numbers = [number for number in numbers if number in chosen]
        block = self._members(numbers)
        standing_for = originals(block)
        kept = sorted(set(standing_for))
        block, asked = [block[n] for n in kept], [kept.index(standing_for[numbers.index(n)]) for n in (first, second)]
        if asked[0] == asked[1]:
            return Reason(True, "One document only quotes the other's words.")
        if any(set(asked) <= set(group) for group in known_groups(block)):
            return Reason(True, "Other documents tie them by an address, or by a match in a knowledge base.")
        statistics = self._statistics(block)
        return weigh_merge(block, asked[0], asked[1], statistics, self.lean), statistics

    def _join(self, short: int, long: int) -> tuple[Weighing, Statistics] | None:
        """`long` is of the owner's cluster, or else of its entity."""
        for shorts, owners in candidate_owners(self.store, self.store.names.blocks([self._name(short)])):
            entity = set(self.store.entities.summaries_of(self.store.entities.holding(long)))
            places = sorted((long not in own, n) for n, own in enumerate(owners) if long in own or own[0] in entity)
            if places and (own := next((own for own in shorts if short in own), None)):
                asking, *rivals = (Sample(len(each), self._members(spread(each))) for each in (own, *owners))
                statistics = self._statistics(member for each in (asking, *rivals) for member in each.members)
                return weigh_join(asking, rivals, places[0][1], statistics, self.lean), statistics
        return None
