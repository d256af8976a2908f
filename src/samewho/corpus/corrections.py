"""The part of `Corpus` that takes a person's decisions."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from samewho.core import Document, Entity, Mention
from samewho.core.decisions import Decision
from samewho.core.findings import Hit, Party
from samewho.pipeline.progress import Progress
from samewho.query import entities as query_entities
from samewho.store import Store

# The pipeline is imported only where it runs, so that reading a store does not wait for NumPy.
if TYPE_CHECKING:
    from samewho.pipeline.corrections import Corrector

DocumentKey = str | os.PathLike[str] | Document


class Corrections:
    _store: Store

    def merge(self, *entities: Entity | str, author: str | None = None, note: str | None = None) -> Entity:
        """Makes one entity of two or more. The largest keeps its id, and the others' ids lead to it.

        Args:
            *entities: Each as itself, by its id, or by a name that only it has.
            author: Who decides. By default it is the user's login name.
            note: The reason, kept with the decision.

        Returns:
            The merged entity.

        Raises:
            SamewhoError: One is unknown or ambiguous, they are one already, or the store cannot be written.

        Example:
            >>> corpus.merge("Ilse Varnhagen", "Jenny Halloran", note="a pen name").document_count
            3
        """
        with self._corrector(author, note) as corrector:
            return self._result(*corrector.merge([self._only(entity) for entity in entities]))

    def split(
        self,
        entity: Entity | str,
        *documents: DocumentKey | Iterable[DocumentKey],
        author: str | None = None,
        note: str | None = None,
    ) -> Entity:
        """Makes another entity of an entity's mentions in some documents. The larger part keeps the id.

        Args:
            entity: Itself, its id, or a name that only it has.
            *documents: Documents, their ids or paths, or lists of those. "ID:OFFSET" takes only the name there.
            author: Who decides. By default it is the user's login name.
            note: The reason, kept with the decision.

        Returns:
            The entity that holds the mentions in these documents.

        Raises:
            SamewhoError: The entity is unknown or ambiguous, a document does not mention it, nothing of it would
                stay, or the store cannot be written.

        Example:
            >>> corpus.split("Ilse Varnhagen", "b").document_count
            1
        """
        with self._corrector(author, note) as corrector:
            return self._result(*corrector.split(self._only(entity), _keys(documents)))

    def assign(
        self,
        mention: Mention | str,
        entity: Entity | str | None = None,
        *,
        chain: bool = False,
        new: bool = False,
        nobody: bool = False,
        type: str | None = None,
        author: str | None = None,
        note: str | None = None,
    ) -> Entity | None:
        """Moves a mention, or its chain, to another entity, to a new one or to nobody. It also marks a missed name.

        Args:
            mention: Itself; "ID:OFFSET", for the smallest mention that holds that place in a document; or
                "ID:START-END", for the mention with that span or, if there is none, a name that was missed.
                A quotation's span, or the offset of its opening mark, stands for its speaker.
            entity: Where it belongs: an entity, its id, or a name that only it has. Give this, `new` or `nobody`.
            chain: Whether the other mentions of its chain go with it.
            new: Whether it is an entity that the corpus does not have yet.
            nobody: Whether it refers to no entity.
            type: "PER", "ORG", "LOC" or "MISC", for a new entity. By default it is the mention's own, or "MISC".
            author: Who decides. By default it is the user's login name.
            note: The reason, kept with the decision.

        Returns:
            The entity that now holds the mention, or None for nobody.

        Raises:
            SamewhoError: No mention is there, the entity is unknown or ambiguous or holds it already, not exactly one
                destination is given, or the store cannot be written.

        Example:
            >>> corpus.assign("b:0", "Jenny Halloran").document_count
            2
        """
        with self._corrector(author, note) as corrector:
            target = None if entity is None else self._only(entity)
            decision, summary = corrector.assign(mention, target, chain=chain, new=new, nobody=nobody, type=type)
            if nobody:
                self._announced(decision)
                return None
            return self._result(decision, summary)

    def retype(self, entity: Entity | str, type: str, *, author: str | None = None, note: str | None = None) -> Entity:
        """Sets the type of an entity, and of its mentions.

        Args:
            entity: Itself, its id, or a name that only it has.
            type: "PER", "ORG", "LOC" or "MISC".
            author: Who decides. By default it is the user's login name.
            note: The reason, kept with the decision.

        Returns:
            The entity with its new type.

        Raises:
            SamewhoError: The entity is unknown or ambiguous, there is no such type, or the store cannot be written.

        Example:
            >>> corpus.retype("Jenny Halloran", "ORG").type
            'ORG'
        """
        with self._corrector(author, note) as corrector:
            return self._result(*corrector.retype(self._only(entity), type))

    def rename(self, entity: Entity | str, name: str, *, author: str | None = None, note: str | None = None) -> Entity:
        """Chooses the name that an entity is shown under.

        Args:
            entity: Itself, its id, or a name that only it has.
            name: The new name, of up to 1,000 characters.
            author: Who decides. By default it is the user's login name.
            note: The reason, kept with the decision.

        Returns:
            The entity under its new name.

        Raises:
            SamewhoError: The entity is unknown or ambiguous, the name is empty or too long, or the store cannot be
                written.

        Example:
            >>> corpus.rename("Jenny Halloran", "Jennifer Halloran").name
            'Jennifer Halloran'
        """
        with self._corrector(author, note) as corrector:
            return self._result(*corrector.rename(self._only(entity), name))

    def reject(self, entity: Entity | str, *, author: str | None = None, note: str | None = None) -> Decision:
        """Marks something as not an entity. Its mentions stay, and belong to none.

        Args:
            entity: Itself, its id, or a name that only it has.
            author: Who decides. By default it is the user's login name.
            note: The reason, kept with the decision.

        Returns:
            The decision.

        Raises:
            SamewhoError: The entity is unknown or ambiguous, or the store cannot be written.

        Example:
            >>> corpus.reject("Jenny Halloran").kind
            'reject'
        """
        with self._corrector(author, note) as corrector:
            return self._announced(corrector.reject(self._only(entity)))

    def judge(
        self, party: Party, hit: Hit, *, confirmed: bool, author: str | None = None, note: str | None = None
    ) -> Decision:
        """Confirms or dismisses a hit, so that later screenings leave it out.

        Args:
            party: One that `screen` gave.
            hit: One of its hits.
            confirmed: Whether the entity is the listed party.
            author: Who decides. By default it is the user's login name.
            note: The reason, kept with the decision.

        Returns:
            The decision.

        Raises:
            SamewhoError: The entity is no longer there, or the store cannot be written.

        Example:
            >>> [party] = corpus.screen(["VARNHAGEN, Ilse"])
            >>> corpus.judge(party, party.hits[0], confirmed=False).kind
            'dismiss'
        """
        with self._corrector(author, note) as corrector:
            entity, key = query_entities.by_id(self._store, hit.entity), hit.key.partition("-")[0]
            return corrector.judge(entity, "confirm" if confirmed else "dismiss", key, party.name)

    def undo(self, decision: Decision | int | None = None, *, author: str | None = None) -> Decision:
        """Undoes a decision, and restores the ids from before it.

        Args:
            decision: Itself or its number. By default it is the last that is in force.
            author: Who undoes it. By default it is the user's login name.

        Returns:
            The decision, with `undone_by` and `undone_at`.

        Raises:
            SamewhoError: It is not in force, a later decision builds on it, or the store cannot be written.

        Example:
            >>> corpus.undo(corpus.reject("Jenny Halloran"), author="Ana").undone_by
            'Ana'
        """
        with self._corrector(author) as corrector:
            return corrector.undo(decision.number if isinstance(decision, Decision) else decision)

    @property
    def decisions(self) -> list[Decision]:
        """Every decision, the oldest first, with those that were undone.

        Example:
            >>> corpus.decisions
            []
        """
        return self._store.decisions.all()

    def remove(self, *documents: DocumentKey | Iterable[DocumentKey]) -> int:
        """Takes documents out of the store, with their text. This cannot be undone.

        Args:
            *documents: Documents, their ids, or lists of those. A file's path stands for all that was read from it.

        Returns:
            The number of documents that were removed.

        Raises:
            SamewhoError: A document is unknown, or the store cannot be written. Nothing is removed then.

        Example:
            >>> corpus.remove("a", "b")
            2
        """
        from samewho.pipeline.corrections import remove

        return remove(self._store, _keys(documents), Progress())

    def _only(self, key: Entity | str) -> Entity:
        return query_entities.only(self._store, key.id if isinstance(key, Entity) else key)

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
        return query_entities.of_summary(self._store, summary)


def _keys(documents: Iterable[DocumentKey | Iterable[DocumentKey]]) -> list[str]:
    keys = []
    for item in documents:
        if isinstance(item, Iterable) and not isinstance(item, str):
            keys += _keys(item)
        else:
            keys.append(item.id if isinstance(item, Document) else str(item))
    return keys
