"""The review queue: questions about doubtful merges and near misses, and the decisions that answer them."""

import re
import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import NamedTuple, get_args

from samewho.core import Entity, InputError, NotFoundError, StoreError
from samewho.core.batches import batched
from samewho.core.decisions import Decision
from samewho.corpus.exploring import Appearance, Page, appearances_of
from samewho.corpus.perusing import evidence
from samewho.entities.clustering import spread
from samewho.entities.explanation import Reason
from samewho.pipeline.corrections import Corrector, correcting
from samewho.store import Store
from samewho.store.browsing import Browsing
from samewho.store.doubts import Doubt, DoubtKind, Doubts

# The queue holds this many open questions, and fills up again as they are answered.
MOST_QUESTIONS = 1000
# A request waits this long for a new ranking, and then makes do with the last one.
_PATIENCE_SECONDS = 0.05
# Each side is shown with passages from this many documents.
_EXAMPLES = 3
_ID = re.compile(r"(merge|miss)-(\d{1,15})-(\d{1,15})", re.ASCII)


class Side(NamedTuple):
    entity: Entity
    # As it is written in the first example.
    name: str
    document_count: int
    examples: list[Appearance]


class Question(NamedTuple):
    """In a merge both sides are parts of one entity, and the first is the part in doubt."""

    id: str
    kind: DoubtKind
    confidence: float | None
    sides: tuple[Side, Side]
    reasons: tuple[Reason, ...]


def id_of(doubt: Doubt) -> str:
    return "-".join(map(str, doubt))


class Queue:
    """Ranking reads the whole store, so it is kept until the store changes. What is still open is read each time."""

    def __init__(self, reading: Callable[[], AbstractContextManager[Store]]) -> None:
        self._reading = reading
        self._ranked: list[Doubt] = []
        self._stamp: object = None
        self._ranking: threading.Thread | None = None
        self._lock = threading.Lock()

    def rank(self) -> None:
        with self._reading() as store:
            self._ranked, self._stamp = Doubts(store).ranked(), Doubts(store).stamp()

    def _rank_quietly(self) -> None:
        # The next request that reads the store meets the same error, and reports it.
        with suppress(StoreError):
            self.rank()

    def _refresh(self, store: Store) -> None:
        with self._lock:
            if Doubts(store).stamp() == self._stamp:
                return
            if self._ranking is None or not self._ranking.is_alive():
                self._ranking = threading.Thread(target=self._rank_quietly, daemon=True)
                self._ranking.start()
            ranking = self._ranking
        ranking.join(_PATIENCE_SECONDS if self._ranked else None)

    def page(self, store: Store, kind: str | None, offset: int, limit: int) -> Page[str]:
        """The ids of open questions."""
        if kind not in (None, *get_args(DoubtKind)):
            raise InputError(f"{kind!r:.40} is not a kind of question; use merge or miss")
        self._refresh(store)
        found: list[Doubt] = []
        for batch in batched((doubt for doubt in self._ranked if kind in (None, doubt.kind)), lambda _: 1, 500):
            found += Doubts(store).still_open(batch)
            if len(found) >= MOST_QUESTIONS:
                break
        del found[MOST_QUESTIONS:]
        return Page([id_of(doubt) for doubt in found[offset : offset + limit]], len(found), offset, limit)


class _Open(NamedTuple):
    doubt: Doubt
    entities: list[Entity]
    # The summaries of each side.
    sides: list[list[int]]


def _open(store: Store, id: str) -> _Open:
    doubts, parts = Doubts(store), _ID.fullmatch(id)
    doubt = parts and Doubt("merge" if parts[1] == "merge" else "miss", int(parts[2]), int(parts[3]))
    if not doubt or doubt.first == doubt.second or not doubts.still_open([doubt]):
        raise NotFoundError(f"{id!r:.60} is no open question; perhaps it has been answered, so go on with the queue")
    entities = list(filter(None, (store.entities.get(store.entities.holding(n)) for n in doubt[1:])))
    first = doubts.part(doubt) if doubt.kind == "merge" else store.entities.summaries_of(entities[0].id)
    return _Open(doubt, entities, [first, sorted(set(store.entities.summaries_of(entities[1].id)) - set(first))])


def _side(store: Store, entity: Entity, summaries: Sequence[int], shown: int, whole: bool) -> Side:
    others = [n for n in summaries if n != shown]
    examples = appearances_of(store, [shown, *spread(others[::-1], _EXAMPLES - 1)])
    name = store.clusters.load([shown], contexts=False)[0].unpack().summary.name
    count = entity.document_count if whole else Browsing(store).count_documents(summaries)
    return Side(entity, name, count, examples)


def question(store: Store, id: str) -> Question:
    doubt, entities, sides = _open(store, id)
    first, second = (_side(store, entities[n], sides[n], doubt[1:][n], doubt.kind == "miss") for n in (0, 1))
    confidence = Doubts(store).confidence(doubt) if doubt.kind == "merge" else None
    return Question(id, doubt.kind, confidence, (first, second), evidence(store, doubt.first, doubt.second))


@dataclass(frozen=True, slots=True)
class _Reviewer(Corrector):
    """An answer that agrees with clustering moves nothing, and is a decision all the same, which later runs keep."""

    def answer(self, id: str, same: bool) -> Decision:
        doubt, entities, (first, second) = _open(self.store, id)
        titles = [f"{entity.name} [{entity.id}]" for entity in entities]
        if doubt.kind == "miss":
            if same:
                return self.merge(entities)[0]
            return self._decide("split", f"keep {titles[0]} apart from {titles[1]}", [second, first])
        count = Browsing(self.store).count_documents(first)
        part = f"{count} document{'s' * (count != 1)}"
        if same:
            # Of the rest, only what was shown beside the part: nobody has vouched for the entity's other doubts.
            return self._decide("merge", f"confirm {part} in {titles[0]}", [[doubt.second], first])
        return self._decide("split", f"split {part} from {titles[0]}", [second, first])


def answer(store: Store, id: str, same: bool, author: str | None, note: str | None) -> Decision:
    with correcting(store):
        return _Reviewer(store, author, note).answer(id, same)
