"""Answers a question of the review queue with a decision."""

from samewho.core.decisions import Decision
from samewho.pipeline.corrections import Corrector, correcting
from samewho.query.appearances import count_documents
from samewho.query.review import OpenQuestion, open_question
from samewho.store import Store


def answer(store: Store, id: str, same: bool, author: str | None, note: str | None) -> Decision:
    with correcting(store):
        decision = _decide(Corrector(store, author, note), open_question(store, id), same)
        store.decisions.mark_as_answer(decision.number, id)
        return decision


def _decide(corrector: Corrector, question: OpenQuestion, same: bool) -> Decision:
    pair, entities, (first, second) = question
    if pair.kind == "miss":
        return corrector.merge(entities)[0] if same else corrector.keep_apart(entities, first, second)
    count = count_documents(corrector.store, first)
    if same:
        return corrector.confirm(entities[0], pair.second, first, count)
    return corrector.split_off(entities[0], second, first, count)
