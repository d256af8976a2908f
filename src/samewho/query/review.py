"""The review queue: questions about doubtful merges and near misses."""

import re
import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from typing import NamedTuple, get_args

from samewho.core import Entity, InputError, NotFoundError, StoreError
from samewho.core.batches import batched
from samewho.core.decisions import Decision
from samewho.core.results import Reason
from samewho.entities.clustering import spread
from samewho.query import entities, review_ranking
from samewho.query.appearances import Appearance, appearance_of, count_documents
from samewho.query.paging import Page
from samewho.query.reasons import reasons_for
from samewho.query.review_ranking import QuestionKind, UncertainPair
from samewho.store import Store
from samewho.store.decisions import IN_FORCE

# The queue holds this many open questions, and fills up again as they are answered.
MOST_QUESTIONS = 1000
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
    """In a merge both sides are parts of one entity, and the first is the uncertain part."""

    id: str
    kind: QuestionKind
    confidence: float | None
    sides: tuple[Side, Side]
    reasons: tuple[Reason, ...]


def id_of(pair: UncertainPair) -> str:
    return "-".join(map(str, pair))


class _Ranking(NamedTuple):
    pairs: list[UncertainPair]
    stamp: object


class Queue:
    """Ranking reads the whole store, so it is kept until the store changes. What is still open is read each time."""

    def __init__(self, reading: Callable[[], AbstractContextManager[Store]]) -> None:
        self._reading = reading
        self._ranking = _Ranking([], None)
        self._background: threading.Thread | None = None
        self._lock = threading.Lock()

    def _rank(self, store: Store) -> _Ranking:
        self._ranking = ranking = _Ranking(review_ranking.ranked(store), review_ranking.stamp(store))
        return ranking

    def _rank_quietly(self) -> None:
        # The next request that reads the store meets the same error, and reports it.
        with suppress(StoreError), self._reading() as store:
            self._rank(store)

    def _rank_in_background(self) -> None:
        with self._lock:
            if self._background is None or not self._background.is_alive():
                self._background = threading.Thread(target=self._rank_quietly, daemon=True)
                self._background.start()

    def page(self, store: Store, kind: str | None, offset: int, limit: int) -> Page[str]:
        """The ids of open questions. An earlier ranking serves only while it still fills the queue."""
        if kind not in (None, *get_args(QuestionKind)):
            raise InputError(f"{kind!r:.40} is not a kind of question; use merge or miss")
        ranking = self._ranking
        found = _first_open(store, ranking.pairs, kind)
        if ranking.stamp != review_ranking.stamp(store):
            if len(found) == MOST_QUESTIONS:
                self._rank_in_background()
            else:
                found = _first_open(store, self._rank(store).pairs, kind)
        return Page([id_of(pair) for pair in found[offset : offset + limit]], len(found), offset, limit)


def _first_open(store: Store, pairs: Sequence[UncertainPair], kind: str | None) -> list[UncertainPair]:
    found: list[UncertainPair] = []
    apart = review_ranking.kept_apart(store)
    for batch in batched((pair for pair in pairs if kind in (None, pair.kind)), lambda _: 1, 500):
        found += review_ranking.still_open(store, batch, apart)
        if len(found) >= MOST_QUESTIONS:
            break
    return found[:MOST_QUESTIONS]


def _open_pair(store: Store, id: str) -> UncertainPair | None:
    parts = _ID.fullmatch(id)
    if not parts or int(parts[2]) == int(parts[3]):
        return None
    pair = UncertainPair("merge" if parts[1] == "merge" else "miss", int(parts[2]), int(parts[3]))
    return next(iter(review_ranking.still_open(store, [pair], review_ranking.kept_apart(store))), None)


def is_open(store: Store, id: str) -> bool:
    return _open_pair(store, id) is not None


class Answers(NamedTuple):
    """How many of the decisions in force were made in review, and the last of them."""

    total: int
    last: Decision | None


def answers(store: Store) -> Answers:
    total, last = store.execute(f"SELECT count(*), max(decision) FROM answers WHERE {IN_FORCE}").fetchone()
    return Answers(total, store.decisions.get([last])[0] if total else None)


def answered_by(store: Store, decision: int) -> str | None:
    """The id of the question that a decision answered."""
    id: str | None = store.value("SELECT question FROM answers WHERE decision = ?", decision)
    return id


class OpenQuestion(NamedTuple):
    """For each side: its entity, and its summaries."""

    pair: UncertainPair
    entities: list[Entity]
    sides: list[list[int]]


def open_question(store: Store, id: str) -> OpenQuestion:
    pair = _open_pair(store, id)
    if pair is None:
        raise NotFoundError(f"{id!r:.60} is no open question; perhaps it has been answered, so go on with the queue")
    one, two = entities.of_summary(store, pair.first), entities.of_summary(store, pair.second)
    first = review_ranking.part(store, pair) if pair.kind == "merge" else store.entities.summaries_of(one.id)
    return OpenQuestion(pair, [one, two], [first, sorted(set(store.entities.summaries_of(two.id)) - set(first))])


def _side(store: Store, entity: Entity, summaries: Sequence[int], shown: int, whole: bool) -> Side:
    others = [n for n in summaries if n != shown]
    examples = [appearance_of(store, n) for n in (shown, *spread(others[::-1], _EXAMPLES - 1))]
    name = store.clusters.load([shown], contexts=False)[0].unpack().summary.name
    count = entity.document_count if whole else count_documents(store, summaries)
    return Side(entity, name, count, examples)


def question(store: Store, id: str) -> Question:
    pair, found, sides = open_question(store, id)
    shown = [pair.first, pair.second]
    first, second = (_side(store, found[n], sides[n], shown[n], pair.kind == "miss") for n in (0, 1))
    confidence = review_ranking.confidence(store, pair) if pair.kind == "merge" else None
    reasons = reasons_for(store, *shown)
    return Question(id, pair.kind, confidence, (first, second), tuple(reasons))
