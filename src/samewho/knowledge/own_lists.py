"""A user's own list links on a rare name alone. They chose who is on it, and often say nothing else of them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from samewho.core.summary import Summary
from samewho.knowledge.matching import keyphrases
from samewho.knowledge.ranking import LinkCandidate
from samewho.knowledge.record import Record
from samewho.names import keys
from samewho.names.leads import STRONG, lead, readable, skeleton

# A list of up to so many records is also searched for variants of its names, whose keys are held in memory.
MOST_FILED = 20_000
_CONFIDENCE = 0.9
# The logarithm of the bearers up to which the name decides, even against a description that the text does not bear out.
_RARE = 1.5


class OwnList:
    def __init__(self, records: Iterable[Record]) -> None:
        self._filed: dict[int, list[Record]] = defaultdict(list)
        for record in records:
            names = [readable(name, record.type) for name in record.spellings()]
            own = {key for name in names for key in keys(name, record.type).filed}
            for key in filter(None, own.union(map(skeleton, names) if record.type in (None, "PER") else ())):
                self._filed[hash(key)].append(record)
        self._alike = lru_cache(maxsize=1 << 14)(self._find_alike)

    def _find_alike(self, name: str, type: str) -> list[Record]:
        sought = (*keys(name).lookup, *keys(name, type).lookup, skeleton(name))
        return list({record.id: record for key in sought for record in self._filed.get(hash(key), ())}.values())

    def prefer(self, summary: Summary, ranked: list[LinkCandidate]) -> list[LinkCandidate]:
        """With the record first that alone is a strong lead for its name. Among namesakes the ranking stands."""
        records = {each.id: each for each in (*self._alike(summary.name, summary.type), *(c.record for c in ranked))}
        scores = {id: _score(record, summary) for id, record in records.items()}
        best = max(scores.values(), default=0.0)
        chosen = [id for id, score in scores.items() if score == best]
        if best < STRONG or len(chosen) > 1 or (ranked and ranked[0].confidence >= _CONFIDENCE):
            return ranked
        evidence = next((each.evidence for each in ranked if each.record.id == chosen[0]), {})
        first = LinkCandidate(records[chosen[0]], evidence, _CONFIDENCE)
        return [first, *(each for each in ranked if each.record.id != chosen[0])]


def _score(record: Record, summary: Summary) -> float:
    if summary.adjective or (record.gender and summary.gender not in (None, record.gender)):
        return 0.0
    leads = (lead(readable(name, record.type), record.type, summary.name, summary.type) for name in record.spellings())
    return max(
        (each.score for each in leads if each and (each.ambiguity < _RARE or not keyphrases(record))), default=0.0
    )
