"""Changes that a person makes to a store. Each commits whole, with the entities brought up to date."""

import getpass
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from samewho.core import Entity, InputError, NotFoundError, StoreError
from samewho.core.decisions import Constraint, Decision, DecisionKind
from samewho.entities.constraints import contradicted
from samewho.pipeline.clustering import update_entities
from samewho.pipeline.naming import name_entities
from samewho.pipeline.progress import Progress
from samewho.pipeline.stage import Stage
from samewho.pipeline.stored_settings import stored_settings
from samewho.pipeline.workers import Workers
from samewho.read.decoding import storable
from samewho.store import Store

# Far above any real name.
LONGEST_NAME = 1000


@contextmanager
def correcting(store: Store) -> Iterator[None]:
    with store.writer(), store.transaction():
        if store.unsettled():
            raise StoreError(
                f"a run on {store.name} was interrupted; first repeat its command, "
                f"or end it with `samewho resolve -o {store.name}`"
            )
        yield


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _login() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "unknown"


def _titled(entity: Entity) -> str:
    return f"{entity.name} [{entity.id}]"


def _documents(count: int) -> str:
    return f"{count} document{'s' * (count != 1)}"


def _stored_id(store: Store, key: str) -> str | None:
    """A document is given by its id or, if it is a whole file, by any spelling of its path."""
    if storable(key) in store.documents:
        return storable(key)
    try:
        ids = store.documents.from_file(storable(str(Path(key).resolve())))
    except (OSError, ValueError, RuntimeError):
        return None
    return ids[0] if len(ids) == 1 else None


def _no_document(store: Store, key: str) -> NotFoundError:
    return NotFoundError(
        f"{store.name} has no document with the id {key!r}; `samewho show` lists an entity's documents"
    )


def _with_contents(store: Store, key: str) -> list[str]:
    """An e-mail stands for its attachments too, and a file's path for every document that was read from it."""
    if (id := storable(key)) in store.documents:
        source = store.documents.source_of(id)
        return store.documents.read_from(source) if source.lower().endswith(".eml") else [id]
    try:
        path = Path(key).resolve()
        if path.is_dir():
            return [key]
    except (OSError, ValueError, RuntimeError):
        return [key]
    return store.documents.read_from(storable(str(path))) or [key]


def remove(store: Store, documents: Sequence[str], progress: Progress) -> int:
    with store.writer():
        with correcting(store), Workers(None) as workers:
            found = {key: _stored_id(store, key) for given in documents for key in _with_contents(store, given)}
            for key in (key for key, id in found.items() if id is None):
                raise _no_document(store, key)
            ids = list(dict.fromkeys(filter(None, found.values())))
            store.decisions.detach(ids)
            store.versions.remove(ids)
            update_entities(Stage(store, stored_settings(store), workers, progress))
        if not store.purge_log():
            progress.note(f"the text stays in {store.name}-wal until every program that reads the store has closed it")
    return len(ids)


@dataclass(frozen=True, slots=True)
class Corrector:
    """Works inside `correcting`. A method that returns a number returns a summary of the entity that it made."""

    store: Store
    author: str | None = None
    note: str | None = None

    def merge(self, entities: Sequence[Entity]) -> tuple[Decision, int]:
        distinct = list({entity.id: entity for entity in entities}.values())
        if len(distinct) < 2:
            cause = f"these are one entity already, {_titled(entities[0])}" if entities[1:] else "a merge needs two"
            raise InputError(f"{cause}; give the ids or names of two different entities")
        sides = [self.store.entities.summaries_of(entity.id) for entity in distinct]
        return self._decide("merge", "merge " + " and ".join(map(_titled, distinct)), sides), sides[0][0]

    def split(self, entity: Entity, documents: Sequence[str]) -> tuple[Decision, int]:
        leaving = {summary for key in documents for summary in self._summaries_at(entity, key)}
        staying = set(self.store.entities.summaries_of(entity.id)) - leaving
        if not (leaving and staying):
            cause = "that is all" if leaving else "no document was given"
            raise InputError(f"{cause} of {_titled(entity)}; give only the documents that are about someone else")
        return self.split_off(entity, sorted(staying), sorted(leaving), len(set(documents))), min(leaving)

    def split_off(self, entity: Entity, staying: list[int], leaving: list[int], document_count: int) -> Decision:
        return self._decide("split", f"split {_documents(document_count)} from {_titled(entity)}", [staying, leaving])

    def confirm(self, entity: Entity, shown: int, part: list[int], document_count: int) -> Decision:
        """Of the rest of the entity it binds only the summary that was `shown`: nobody has vouched for the others."""
        return self._decide("merge", f"confirm {_documents(document_count)} in {_titled(entity)}", [[shown], part])

    def keep_apart(self, entities: Sequence[Entity], first: list[int], second: list[int]) -> Decision:
        """Like `confirm` it moves nothing, and is a decision all the same, which later runs keep."""
        return self._decide("split", f"keep {_titled(entities[0])} apart from {_titled(entities[1])}", [second, first])

    def _summaries_at(self, entity: Entity, key: str) -> list[int]:
        id, offset = _stored_id(self.store, key), None
        head, _, tail = key.rpartition(":")
        if id is None and head and tail.isdecimal() and len(tail) < 12:
            id, offset = _stored_id(self.store, head), int(tail)
        if id is None:
            raise _no_document(self.store, key)
        if found := self.store.documents.summaries_at(entity.id, id, offset):
            return found
        raise InputError(f"{key!r} does not mention {_titled(entity)}; `samewho show` lists the documents that do")

    def rename(self, entity: Entity, name: str) -> tuple[Decision, int]:
        name = " ".join(storable(name).split())
        if not any(map(str.isalnum, name)) or len(name) > LONGEST_NAME:
            raise InputError(f"{name[:40]!r} is no name; give one with a letter or a digit, of up to 1,000 characters")
        summaries = self.store.entities.summaries_of(entity.id)
        return self._decide("rename", f"rename {_titled(entity)} to {name}", [summaries], name), summaries[0]

    def reject(self, entity: Entity) -> Decision:
        summaries = self.store.entities.summaries_of(entity.id)
        return self._decide("reject", f"mark {_titled(entity)} as not an entity", [summaries])

    def undo(self, number: int | None) -> Decision:
        """By default, the last decision that is in force."""
        decisions = self.store.decisions
        in_force = {decision.number: decision for decision in decisions.all() if not decision.undone_at}
        if number is None and not in_force:
            raise NotFoundError(f"{self.store.name} has no decision to undo")
        number = max(in_force) if number is None else number
        if number not in in_force:
            raise NotFoundError(
                f"no decision {number} is in force in {self.store.name}; `samewho decisions` lists them"
            )
        earlier = decisions.earlier_ids(number)
        renaming = in_force[number].kind == "rename"
        later = [r.number for r in decisions.about(earlier) if r.number > number and r.kind != "rename"]
        if later and not renaming:
            raise InputError(f"{in_force[later[-1]]} builds on decision {number}; undo that one first")
        decisions.undo(number, self._author(), _now())
        self.store.entities.mark(earlier)
        self._apply({} if renaming else earlier)
        return decisions.get([number])[0]

    def _author(self) -> str:
        return storable(self.author or _login())

    def _decide(
        self, kind: DecisionKind, description: str, sides: list[list[int]], name: str | None = None
    ) -> Decision:
        store, summaries = self.store, [summary for side in sides for summary in side]
        constraint = Constraint(store.decisions.next_number(), kind, sides, name)
        decision = Decision(
            number=constraint.number,
            kind=kind,
            description=description,
            author=self._author(),
            time=_now(),
            note=self.note and storable(self.note),
            name=name,
            overrides=tuple(contradicted(constraint, store.decisions.about(summaries))),
        )
        store.decisions.add(decision, sides)
        store.entities.mark(summaries)
        self._apply({})
        return decision

    def _apply(self, restored: Mapping[int, str]) -> None:
        name_entities(Stage(self.store, stored_settings(self.store), Workers(1)), (), restored)
        self.store.settle()
