"""Changes that a person makes to a store. Each commits whole, with the entities brought up to date."""

import getpass
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from samewho.core import TYPES, Entity, EntityType, InputError, Mention, NotFoundError, StoreError
from samewho.core.decisions import (
    BINDING,
    DESCRIBING,
    MOVED,
    SOURCE,
    VERDICTS,
    Constraint,
    Decision,
    DecisionKind,
    Destination,
)
from samewho.core.findings import Verdict
from samewho.entities.clustering import spread
from samewho.entities.constraints import contradicted
from samewho.pipeline.clustering import update_entities
from samewho.pipeline.forgetting import Forgetting
from samewho.pipeline.holdings import lay_holdings
from samewho.pipeline.naming import name_entities
from samewho.pipeline.progress import Progress
from samewho.pipeline.selection import LONGEST_NAME, Selection, no_document, select, stored_id
from samewho.pipeline.stage import Stage
from samewho.pipeline.stored_settings import stored_settings
from samewho.pipeline.workers import Workers
from samewho.read.decoding import storable
from samewho.store import Store
from samewho.store.holdings import Scope

# An assignment attaches to this many of its target's summaries, which is enough to tell where most of it is.
_TARGET_SAMPLE = 15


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


def _type(given: str) -> EntityType:
    for type in TYPES:
        if type == str(given).upper():
            return type
    raise InputError(f"{given!r:.40} is not a type of entity; use one of {', '.join(TYPES)}")


def _with_contents(store: Store, key: str) -> list[str]:
    """A document stands for its attachments too, and a file's path for every document that was read from it."""
    if (id := storable(key)) in store.documents:
        return [id, *store.documents.attached_to(id)]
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
            found = {key: stored_id(store, key) for given in documents for key in _with_contents(store, given)}
            for key in (key for key, id in found.items() if id is None):
                raise no_document(store, key)
            ids = list(dict.fromkeys(filter(None, found.values())))
            forgetting, stage = Forgetting(store, ids), Stage(store, stored_settings(store), workers, progress)
            bound = store.decisions.detach(ids)
            store.versions.remove(ids)
            update_entities(stage, bound)
            forgetting.apply(stage)
        if failure := store.rewrite():
            remedy = f"to clear its old pages, run: sqlite3 {store.name} VACUUM"
            progress.note(f"the documents are removed, but {store.name} was not rewritten ({failure}); {remedy}")
        if not store.purge_log():
            progress.note(f"the text stays in {store.name} or its log until every program that reads it has closed it")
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
        # A name that was given to a stray duplicate must not pass to all the documents of the real entity.
        most = max(entity.document_count for entity in distinct)
        renamings = [d.number for e in distinct if e.document_count < most for d in e.decisions if d.kind == "rename"]
        number = self._record("merge", "merge " + " and ".join(map(_titled, distinct)))
        return self._enforce(Constraint(number, "merge", sides), overriding=renamings), sides[0][0]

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
        id, offset = stored_id(self.store, key), None
        head, _, tail = key.rpartition(":")
        if id is None and head and tail.isdecimal() and len(tail) < 12:
            id, offset = stored_id(self.store, head), int(tail)
        if id is None:
            raise no_document(self.store, key)
        if found := self.store.documents.summaries_at(entity.id, id, offset):
            return found
        raise InputError(f"{key!r} does not mention {_titled(entity)}; `samewho show` lists the documents that do")

    def rename(self, entity: Entity, name: str) -> tuple[Decision, int]:
        name = " ".join(storable(name).split())
        if not any(map(str.isalnum, name)) or len(name) > LONGEST_NAME:
            raise InputError(f"{name[:40]!r} is no name; give one with a letter or a digit, of up to 1,000 characters")
        summaries = self.store.entities.summaries_of(entity.id)
        return self._decide("rename", f"rename {_titled(entity)} to {name}", [summaries], name=name), summaries[0]

    def retype(self, entity: Entity, type: str) -> tuple[Decision, int]:
        chosen, summaries = _type(type), self.store.entities.summaries_of(entity.id)
        return self._decide("retype", f"retype {_titled(entity)} as {chosen}", [summaries], type=chosen), summaries[0]

    def assign(
        self,
        place: Mention | str,
        entity: Entity | None = None,
        *,
        chain: bool = False,
        new: bool = False,
        nobody: bool = False,
        type: str | None = None,
    ) -> tuple[Decision, int]:
        """With `nobody`, the summary that it returns is in no entity."""
        if (entity is not None) + new + nobody != 1:
            raise InputError("a mention goes to one place; give an entity, or else --new, or else --nobody")
        if type is not None and not new:
            raise InputError("only a new entity is given a type here; change another's with `samewho retype`")
        store, selection = self.store, select(self.store, place, chain=chain)
        sources = sorted({row.summary for row in selection.mentions if row.summary})
        earlier = {store.entities.holding(row.summary) if row.summary else "" for row in selection.mentions}
        if entity and earlier == {entity.id} and not selection.marked:
            raise InputError(f"{selection.label} is in {_titled(entity)} already; give another entity")
        own_type = next((row.type for row in selection.mentions if row.type), "MISC")
        chosen = entity.type if entity else _type(own_type if type is None else type)
        destination: Destination = "entity" if entity else "new" if new else "nobody"
        whither = _titled(entity) if entity else "a new entity" if new else "nobody"
        targets = self._standing_for(entity, selection) if entity else []
        number = self._record("assign", f"assign {selection.label} to {whither}", destination=destination)
        scope: Scope = "chain" if chain else "marked" if selection.marked else "mention"
        moved = store.holdings.add(number, selection.document, scope, chosen, selection.mentions)
        changed = lay_holdings(store, selection.document)
        decision = self._enforce(Constraint(number, "assign", [targets, [moved], sources]), changed)
        if successor := store.entities.holding(moved):
            store.entities.lead(earlier, successor)
        return decision, moved

    def _standing_for(self, entity: Entity, selection: Selection) -> list[int]:
        """A few summaries of an assignment's target: first those in the same document, and the model's own if any."""
        store = self.store
        summaries = store.entities.summaries_of(entity.id)
        own = set(summaries) - store.holdings.among(summaries) or {min(summaries)}
        here = own & {row.summary or 0 for row in store.mentions.shown(selection.document)}
        return [*sorted(here), *spread(sorted(own - here), _TARGET_SAMPLE)]

    def reject(self, entity: Entity) -> Decision:
        summaries = self.store.entities.summaries_of(entity.id)
        return self._decide("reject", f"mark {_titled(entity)} as not an entity", [summaries])

    def judge(self, entity: Entity, verdict: Verdict, party: str, listed_name: str) -> Decision:
        """Of a hit. It attaches to the entity's mentions, so it lasts whatever becomes of the entity's id."""
        name = storable(listed_name)[:LONGEST_NAME]
        number = self._record(verdict, f"{verdict} {_titled(entity)} as a hit for {name}", name=name)
        self.store.decisions.attach(number, [self.store.entities.summaries_of(entity.id)], ())
        self.store.decisions.mark_as_verdict(number, party)
        return self.store.decisions.get([number])[0]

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
        kind, store = in_force[number].kind, self.store
        if later := self._built_on(in_force[number]):
            raise InputError(f"{in_force[later[-1]]} builds on decision {number}; undo that one first")
        decisions.undo(number, self._author(), _now())
        # An entity that had all its mentions assigned elsewhere gets its id back.
        sources = decisions.earlier_ids(number, SOURCE) if kind == "assign" else {}
        store.entities.carry({n: id for n, id in sources.items() if id and not store.entities.holding(n)})
        made = [store.entities.holding(n) for n in decisions.earlier_ids(number, MOVED) if kind == "assign"]
        changed = [summary for document in store.holdings.drop_undone() for summary in lay_holdings(store, document)]
        earlier = decisions.earlier_ids(number)
        store.entities.mark(earlier)
        self._apply([*changed, *earlier], earlier if kind in BINDING else {})
        for successor in filter(None, map(store.entities.holding, sources)):
            store.entities.lead(made, successor)
        decisions.mark_lost()
        return decisions.get([number])[0]

    def _built_on(self, decision: Decision) -> list[int]:
        """The later decisions in force that move the same mentions, or send others to them."""
        if decision.kind in (*DESCRIBING, *VERDICTS):
            return []
        assignment = decision.kind == "assign"
        own = self.store.decisions.earlier_ids(decision.number, MOVED if assignment else None).keys()

        def builds_on_it(later: Constraint) -> bool:
            # Taking a mention from an entity does not depend on how that entity came about.
            sides = later.sides[:SOURCE] if later.kind == "assign" and not assignment else later.sides
            return later.kind not in DESCRIBING and not all(map(own.isdisjoint, sides))

        return [c.number for c in self.store.decisions.about(own) if c.number > decision.number and builds_on_it(c)]

    def _author(self) -> str:
        return storable(self.author or _login())

    def _decide(
        self,
        kind: DecisionKind,
        description: str,
        sides: list[list[int]],
        *,
        name: str | None = None,
        type: EntityType | None = None,
    ) -> Decision:
        number = self._record(kind, description, name=name, type=type)
        return self._enforce(Constraint(number, kind, sides, name or type))

    def _record(
        self,
        kind: DecisionKind,
        description: str,
        *,
        name: str | None = None,
        type: EntityType | None = None,
        destination: Destination | None = None,
    ) -> int:
        decision = Decision(
            number=self.store.decisions.next_number(),
            kind=kind,
            description=description,
            author=self._author(),
            time=_now(),
            note=self.note and storable(self.note),
            name=name,
            type=type,
            destination=destination,
        )
        self.store.decisions.add(decision)
        return decision.number

    def _enforce(self, constraint: Constraint, changed: Iterable[int] = (), overriding: Iterable[int] = ()) -> Decision:
        decisions, summaries = self.store.decisions, [summary for side in constraint.sides for summary in side]
        overrides = {*contradicted(constraint, decisions.about(summaries)), *overriding}
        decisions.attach(constraint.number, constraint.sides, sorted(overrides))
        self.store.entities.mark(summaries)
        self._apply([*summaries, *changed], {})
        return decisions.get([constraint.number])[0]

    def _apply(self, summaries: Iterable[int], restored: Mapping[int, str]) -> None:
        name_entities(Stage(self.store, stored_settings(self.store), Workers(1)), (), summaries, restored)
        self.store.settle()
