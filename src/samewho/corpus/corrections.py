"""A person's corrections, as methods of a corpus."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from samewho.core import Document, Entity, InputError
from samewho.core.decisions import Decision
from samewho.lexicon.terms import searchable
from samewho.pipeline.progress import Progress
from samewho.read.decoding import storable
from samewho.store import Store

if TYPE_CHECKING:
    from samewho.pipeline.corrections import Corrector

DocumentKey = str | os.PathLike[str] | Document
_MOST_SHOWN = 5


def _keys(documents: Iterable[DocumentKey | Iterable[DocumentKey]]) -> list[str]:
    keys = []
    for item in documents:
        if isinstance(item, Iterable) and not isinstance(item, str):
            keys += _keys(item)
        else:
            keys.append(item.id if isinstance(item, Document) else str(item))
    return keys


def _with_contents(store: Store, key: str) -> list[str]:
    """An e-mail stands for its attachments too, and a file's path for every document that was read from it."""
    if (id := storable(key)) in store.documents:
        source = store.documents.get(id).source
        return store.documents.read_from(source) if source.lower().endswith(".eml") else [id]
    try:
        path = Path(key).resolve()
        if path.is_dir():
            return [key]
    except (OSError, ValueError, RuntimeError):
        return [key]
    return store.documents.read_from(storable(str(path))) or [key]


class Correctable:
    """An entity is given as itself, or by its id or name. `author` is by default the name that the user logged in with.

    A decision that contradicts an earlier one holds, has it among its `overrides`, and logs a warning.
    """

    _store: Store

    def _matching(self, key: str) -> list[Entity]:
        raise NotImplementedError

    def _only(self, key: Entity | str) -> Entity:
        """A correction never guesses among namesakes."""
        key = key.id if isinstance(key, Entity) else key
        found = self._matching(key)
        found = [entity for entity in found if searchable(entity.name) == searchable(key)] or found
        if len(found) > 1:
            ids = ", ".join(f"{e.id} ({(*e.keyphrases, e.name)[0]!r})" for e in found[:_MOST_SHOWN])
            raise InputError(f"{len(found)} entities are called {key!r}; give an id, such as {ids}")
        return found[0]

    @contextmanager
    def _corrector(self, author: str | None, note: str | None = None) -> Iterator["Corrector"]:
        from samewho.pipeline.corrections import Corrector, correcting

        with correcting(self._store):
            yield Corrector(self._store, author, note)

    def _announced(self, decision: Decision) -> Decision:
        for earlier in self._store.decisions.get(decision.overrides):
            logging.getLogger("samewho").warning("Decision %s contradicts and overrides %s", decision.number, earlier)
        return decision

    def _result(self, decision: Decision, summary: int) -> Entity:
        self._announced(decision)
        return self._matching(self._store.entities.holding(summary))[0]

    def _decided(self, decision: Decision) -> list[Entity]:
        return self._store.entities.decided(decision.number)

    def merge(self, *entities: Entity | str, author: str | None = None, note: str | None = None) -> Entity:
        """Makes one entity of two or more. The largest keeps its id, and the others' ids lead to it."""
        with self._corrector(author, note) as corrector:
            return self._result(*corrector.merge([self._only(entity) for entity in entities]))

    def split(
        self,
        entity: Entity | str,
        *documents: DocumentKey | Iterable[DocumentKey],
        author: str | None = None,
        note: str | None = None,
    ) -> Entity:
        """Makes another entity of its mentions in these documents, and returns it. The larger part keeps the id."""
        with self._corrector(author, note) as corrector:
            return self._result(*corrector.split(self._only(entity), _keys(documents)))

    def rename(self, entity: Entity | str, name: str, *, author: str | None = None, note: str | None = None) -> Entity:
        with self._corrector(author, note) as corrector:
            return self._result(*corrector.rename(self._only(entity), name))

    def reject(self, entity: Entity | str, *, author: str | None = None, note: str | None = None) -> Decision:
        """Marks it as not an entity. Its mentions stay, and belong to none."""
        with self._corrector(author, note) as corrector:
            return self._announced(corrector.reject(self._only(entity)))

    def undo(self, decision: Decision | int | None = None, *, author: str | None = None) -> Decision:
        """Undoes a decision, by default the last, and restores the ids from before it."""
        with self._corrector(author) as corrector:
            return corrector.undo(decision.number if isinstance(decision, Decision) else decision)

    @property
    def decisions(self) -> list[Decision]:
        """The oldest first, with those that were undone."""
        return self._store.decisions.all()

    def remove(self, *documents: DocumentKey | Iterable[DocumentKey]) -> int:
        """Takes documents or whole files out, with their text, and returns how many documents. It cannot be undone."""
        from samewho.pipeline.corrections import remove

        ids = [id for key in _keys(documents) for id in _with_contents(self._store, key)]
        return remove(self._store, ids, Progress())
