"""A correction as plain data, such as a request gives, and the check that it is about what its author saw."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from samewho.core import ChangedError, Entity, InputError, NotFoundError
from samewho.core.decisions import VERDICTS, Decision
from samewho.core.findings import Verdict
from samewho.corpus.corpus import Corpus
from samewho.corpus.review import answer
from samewho.query import entities as query_entities
from samewho.query import review, states
from samewho.store import Store

ACTIONS = ("merge", "split", "assign", "rename", "retype", "reject", "same", "different", "confirm", "dismiss", "undo")


@dataclass(frozen=True, slots=True, kw_only=True)
class Correction:
    """Entities are given by id. Each action reads only the fields that it needs."""

    action: str
    entities: Sequence[str] = ()
    documents: Sequence[str] = ()
    name: str = ""
    type: str = ""
    # DOC:OFFSET or DOC:START-END, and where it goes if not to an entity.
    mention: str = ""
    chain: bool = False
    new: bool = False
    nobody: bool = False
    question: str = ""
    # The key of the hit that a verdict is about. `name` is then the listed party's.
    hit: str = ""
    decision: int | None = None
    author: str | None = None
    note: str | None = None
    # The states that its author saw. With None, it applies to the store as it stands.
    seen: Collection[str] | None = None


def make(store: Store, correction: Correction) -> Decision:
    """Returns the decision that was made, or undone."""
    if correction.action not in ACTIONS:
        raise InputError(f"{correction.action!r:.40} is not an action; use one of {', '.join(ACTIONS)}")
    with store.writer():
        if correction.seen is not None:
            _check(store, correction, correction.seen)
        if correction.action == "undo":
            return Corpus(store).undo(correction.decision, author=correction.author)
        if correction.action in ("same", "different"):
            return answer(store, correction.question, correction.action == "same", correction.author, correction.note)
        if correction.action in VERDICTS:
            return _judge(store, correction)
        _decide(Corpus(store), correction, [query_entities.by_id(store, id) for id in correction.entities])
        return store.decisions.get([store.decisions.next_number() - 1])[0]


def _judge(store: Store, correction: Correction) -> Decision:
    from samewho.pipeline.corrections import Corrector, correcting

    party, _, id = correction.hit.partition("-")
    if not (party.isalnum() and id and correction.name.strip()):
        raise InputError('a verdict needs a hit\'s key in "hit", and the listed party\'s name in "name"')
    verdict: Verdict = "confirm" if correction.action == "confirm" else "dismiss"
    with correcting(store):
        corrector = Corrector(store, correction.author, correction.note)
        return corrector.judge(query_entities.by_id(store, id), verdict, party, correction.name)


def _check(store: Store, correction: Correction, seen: Collection[str]) -> None:
    if correction.action == "undo":
        named = store.decisions.get([correction.decision or 0])
        if not named:
            raise InputError("an undo that gives states names its decision; give the number of one")
        if named[0].undone_at:
            raise ChangedError(f"decision {named[0].number} has been undone already, by {named[0].undone_by}")
        return
    try:
        if correction.action in ("same", "different"):
            entities = review.open_question(store, correction.question).entities
        else:
            entities = [query_entities.by_id(store, id) for id in correction.entities]
        if correction.action == "assign" and (document := correction.mention.rpartition(":")[0]):
            states.require(seen, states.of_document(store, document), "the document")
    except NotFoundError as error:
        raise ChangedError("what you saw is no longer in the store, so nothing was saved; look again") from error
    for entity in entities:
        states.require(seen, states.of_entity(store, entity), entity.name)


def _decide(corpus: Corpus, correction: Correction, entities: Sequence[Entity]) -> None:
    action, author, note = correction.action, correction.author, correction.note
    if action == "merge":
        corpus.merge(*entities, author=author, note=note)
    elif action == "assign":
        if len(entities) + correction.new + correction.nobody != 1:
            raise InputError('a mention goes to one place; give one id in "entities", or "new", or "nobody"')
        corpus.assign(
            correction.mention,
            entities[0] if entities else None,
            chain=correction.chain,
            new=correction.new,
            nobody=correction.nobody,
            type=(correction.type or None) if correction.new else None,
            author=author,
            note=note,
        )
    elif len(entities) != 1:
        raise InputError(f"{action} takes one entity, and {len(entities)} were given")
    elif action == "split":
        corpus.split(entities[0], correction.documents, author=author, note=note)
    elif action == "rename":
        corpus.rename(entities[0], correction.name, author=author, note=note)
    elif action == "retype":
        corpus.retype(entities[0], correction.type, author=author, note=note)
    else:
        corpus.reject(entities[0], author=author, note=note)
