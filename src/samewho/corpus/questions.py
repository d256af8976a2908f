"""The part of `Corpus` that answers questions."""

import logging
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from samewho.core import Document, Entity, InputError
from samewho.core.findings import Connection, Party, Passage, Quotation
from samewho.corpus.options import StrPath
from samewho.query import connections, quotations
from samewho.query import documents as query_documents
from samewho.query import entities as query_entities
from samewho.query.passages import Search, passages
from samewho.store import Store

log = logging.getLogger("samewho")


class Questions:
    _store: Store

    @property
    def documents(self) -> Sequence[Document]:
        """The documents with their mentions, in the order in which they were added. They are read as they are used.

        Example:
            >>> [document.id for document in corpus.documents]
            ['a', 'b', 'c']
        """
        return query_documents.every(self._store)

    def document(self, id: str) -> Document:
        """Finds one document.

        Args:
            id: Its id.

        Returns:
            The document, with its mentions.

        Raises:
            SamewhoError: No document has this id.

        Example:
            >>> corpus.document("a").lang
            'en'
        """
        return query_documents.by_id(self._store, id)

    @property
    def entities(self) -> Sequence[Entity]:
        """The entities, those in the most documents first. They are read as they are used.

        Example:
            >>> corpus.entities[0].name
            'Ilse Varnhagen'
        """
        return self.search()

    def search(self, text: str | None = None, *, type: str | None = None) -> Sequence[Entity]:
        """Finds entities by a part of an alias, by a variant of their name, or by a misspelling.

        Args:
            text: The name, or a part of it. Case and accents are ignored, and None finds all.
            type: "PER", "ORG", "LOC" or "MISC", to find only those.

        Returns:
            The entities: exact aliases and whole words first, and then those in the most documents.

        Raises:
            SamewhoError: There is no such type.

        Example:
            >>> [entity.name for entity in corpus.search("varn", type="PER")]
            ['Ilse Varnhagen']
        """
        return query_entities.search(self._store, text, type)

    def entity(self, key: str) -> Entity:
        """Finds one entity.

        Args:
            key: An id, present or retired, or else a whole name or alias.

        Returns:
            The entity. Of namesakes, it is the largest.

        Raises:
            SamewhoError: No entity has this id or name.

        Example:
            >>> corpus.entity("ilse varnhagen").document_count
            2
        """
        with self._store.snapshot():
            return query_entities.by_id_or_name(self._store, key)[0]

    def passages(
        self,
        query: str | None = None,
        entities: Entity | str | Iterable[Entity | str] = (),
        *,
        since: str | None = None,
        until: str | None = None,
        source: str | None = None,
    ) -> Sequence[Passage]:
        """Searches the text, blind to case and accents.

        Args:
            query: Words, "phrases" and prefixes*, with AND, OR, NOT, NEAR and brackets.
            entities: One or several that a passage must mention, by name, by a description or by a pronoun.
            since: The earliest date, such as "2024" or "2024-03-31". Documents with no date are then left out.
            until: The latest date.
            source: A part of the document's id, or of its file's path.

        Returns:
            The passages, the best first. Each has a `document`, a `start`, an `end`, a `text` and `marks`.

        Raises:
            SamewhoError: Nothing is asked for, an entity is unknown, or a date is none.

        Example:
            >>> [passage.text for passage in corpus.passages("resign*", "Ilse Varnhagen")]
            ['Ilse Varnhagen has resigned.']
        """
        ids = [self._meant(each).id for each in ([entities] if isinstance(entities, Entity | str) else entities)]
        filters = {"since": str(since or ""), "until": str(until or ""), "source": source or ""}
        return passages(self._store, Search(query=query or "", entities=ids, **filters))

    def quotes(self, entity: Entity | str | None = None) -> Sequence[Quotation]:
        """Lists the direct quotations and the turns of transcripts.

        Args:
            entity: The speaker: an entity, its id or its name. By default all are listed, with a speaker or without.

        Returns:
            The quotations, in the order of the documents. Each has a `document`, a `start`, an `end`, a `text`, a
            `speaker`, which is an entity's id or None, and the `confidence` in that speaker.

        Raises:
            SamewhoError: The entity is unknown.

        Example:
            >>> _ = corpus.add('"I have had enough," Ilse Varnhagen said.')
            >>> corpus.quotes("Ilse Varnhagen")[0].text
            '"I have had enough,"'
        """
        if old := quotations.unsearched(self._store):
            message = "%s documents are from an older samewho, and show no quotations; run `samewho resolve -o %s`"
            log.warning(message, f"{old:,}", self._store.name)
        return quotations.quotations(self._store, None if entity is None else self._meant(entity).id)

    def related(
        self, entity: Entity | str, other: Entity | str | None = None, *, type: str | None = None
    ) -> Sequence[Connection]:
        """Finds who appears with an entity, or the shortest path between two. It claims no relation.

        Args:
            entity: Itself, its id or its name.
            other: Where the path leads.
            type: "PER", "ORG", "LOC" or "MISC", to list only those. A path may go through any.

        Returns:
            Those that share a passage with it, the closest first; or each step of the path, and none if there is no
            path. Each has its `source`, its `entity`, a number of `documents`, a `score` and a few `passages`.

        Raises:
            SamewhoError: An entity or the type is unknown, or the two are one.

        Example:
            >>> [each.entity.name for each in corpus.related("Ilse Varnhagen")]
            ['Corvane Institute']
        """
        with self._store.snapshot():
            if other is None:
                return connections.related(self._store, self._meant(entity), type)
            return connections.path(self._store, self._meant(entity), self._meant(other))

    def screen(self, *lists: StrPath | Iterable[StrPath], reviewed: bool = False) -> list[Party]:
        """Says who on a list is in the documents. A hit is a lead: it may only share the name.

        Args:
            *lists: The paths of files, or a list of names. A file is a name a line, a table with a name column, or an
                official list as it was downloaded. In a list, a string is a name unless it is a file's path.
            reviewed: Whether to give the hits that someone has confirmed or dismissed too.

        Returns:
            Every party, hit or not, with its `id`, its `name` and its `hits`, the best first. A hit has an `entity`,
            that one's `name`, a `score`, the `listed_name` and the `found_name`, a `commonness` and `passages`.

        Raises:
            SamewhoError: A list cannot be read.

        Example:
            >>> [(party.name, len(party.hits)) for party in corpus.screen(["VARNHAGEN, Ilse", "Tobias Wrexham"])]
            [('VARNHAGEN, Ilse', 1), ('Tobias Wrexham', 0)]
        """
        from samewho.knowledge.watch_lists import of_names, read_lists
        from samewho.query.screening import screen
        from samewho.read.decoding import storable, text_stream

        if not lists:
            raise InputError("there is no list to screen; give a file's path, or some names")
        items = [each for given in lists for each in ([Path(given)] if isinstance(given, str | os.PathLike) else given)]
        names = [each for each in items if isinstance(each, str) and not os.path.isfile(each)]  # noqa: PTH113
        named = set(names)
        files = read_lists([Path(each) for each in items if each not in named], text_stream, log.warning)
        return screen(self._store, [*files, *of_names(map(storable, names))], reviewed=reviewed)

    def _meant(self, key: Entity | str) -> Entity:
        """Of namesakes it is the largest, and a warning says so."""
        found, *others = query_entities.by_id_or_name(self._store, key.id if isinstance(key, Entity) else key)
        if namesakes := [each.id for each in others if each.name == found.name]:
            more = ", ".join(namesakes[:5]) + ", …" * bool(namesakes[5:])
            log.warning(
                "Several are called %s. This is the largest, %s; for another give its id: %s",
                found.name,
                found.id,
                more,
            )
        return found
