"""The public object: a corpus of documents, and the entities in it."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Self, Unpack

from samewho.core import Document, Entity, Mention, Report, Skipped
from samewho.core.decisions import Decision
from samewho.corpus.options import Options, StrPath, prepare, settings_of
from samewho.export import ExportFormat, ExportTable
from samewho.pipeline.progress import Progress
from samewho.query import documents as query_documents
from samewho.query import entities as query_entities
from samewho.query import skipped as query_skipped
from samewho.read.inputs import Input, Reader
from samewho.store import Store

# The pipeline is imported only where it runs, so that reading a store does not wait for NumPy.
if TYPE_CHECKING:
    from samewho.pipeline.corrections import Corrector

DocumentKey = str | os.PathLike[str] | Document


class Corpus:
    """Documents and the entities in them, kept in a store. `samewho.resolve` and `samewho.open` make one.

    A correction (`merge`, `split`, `assign`, `rename`, `retype`, `reject`) is a decision that later runs keep. One
    that contradicts an earlier decision holds, has that one among its `overrides`, and logs a warning.

    Example:
        >>> with samewho.resolve(["Ilse Varnhagen runs the Corvane Institute."]) as corpus:
        ...     len(corpus.documents)
        1
    """

    def __init__(self, store: Store, report: Report | None = None) -> None:
        self._store, self._report = store, report

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Corpus of {len(self.documents)} documents and {len(self.entities)} entities: {self._store.name}>"

    def close(self) -> None:
        """Closes the store, as the end of a `with` block does. A corpus in memory is then gone.

        Example:
            >>> corpus.close()
        """
        self._store.close()

    def add(self, inputs: Input | Iterable[Input], **options: Unpack[Options]) -> Report:
        """Adds documents and brings the entities up to date. A document that has not changed costs next to nothing.

        Args:
            inputs: As for `samewho.resolve`.
            **options: As for `samewho.resolve`. Those that shaped the store hold unless they are given anew.

        Returns:
            A report with `added`, `updated`, `unchanged`, `skipped`, `words` and `seconds`. Its `read` counts the
            documents of each kind of file, and `causes` what was skipped for each reason; printing it shows both. Its
            `absent` has the ids of the stored rows, with no id of their own, that their files no longer have.

        Raises:
            SamewhoError: An input or an option cannot be used, or the store cannot be written.
            TypeError: No option has that name.

        Example:
            >>> corpus.add({"id": "d", "text": "Ilse Varnhagen has retired."}).added
            1
        """
        reader, _ = prepare(inputs, options)
        self._report = add_documents(self._store, reader, options, Progress())
        return self._report

    @property
    def report(self) -> Report | None:
        """The report of the `resolve` that made this corpus, or of its last `add`. None after `samewho.open`.

        Example:
            >>> print(corpus.report)
            Read 3: 3 text.
        """
        return self._report

    @property
    def skipped(self) -> list[Skipped]:
        """What this and earlier runs left out, each with its `source` and its `reason`, until it is mended and read.

        Example:
            >>> corpus.skipped
            []
        """
        return query_skipped.every(self._store)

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
        """Finds entities by a part of any of their aliases.

        Args:
            text: What an alias must hold. Case and accents are ignored, and None finds all.
            type: "PER", "ORG", "LOC" or "MISC", to find only those.

        Returns:
            The entities, those in the most documents first.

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

    def export(
        self,
        output: StrPath | IO[bytes],
        format: ExportFormat | None = None,
        *,
        table: ExportTable | None = None,
        quoted: bool = False,
    ) -> None:
        """Writes the corpus in a format that other tools read.

        Args:
            output: A path, where the file appears whole or not at all, or a binary stream.
            format: By default the path's extension tells, and failing that it is "jsonl".
            table: Which table "csv" and "parquet" hold. By default it is the mentions.
            quoted: Whether "resolved" rewrites pronouns inside quotation marks too.

        Raises:
            SamewhoError: The choices do not go together, an extra is missing, or the file cannot be written.

        Example:
            >>> corpus.export("entities.csv", table="entities")
        """
        from samewho.corpus.exporting import export

        target = Path(output) if isinstance(output, str | os.PathLike) else output
        export(self._store, target, format, table, quoted=quoted)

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


def add_documents(store: Store, reader: Reader, options: Options, progress: Progress) -> Report:
    """One run. The options override the settings that the store remembers."""
    from samewho.pipeline.run import run
    from samewho.pipeline.stored_settings import alias_pairs, stored_settings

    aliases = None if (given := options.get("aliases")) is None else alias_pairs(given)
    with store.writer():
        settings = settings_of(options, stored_settings(store))
        return run(reader, store, settings, progress, aliases, recluster=options.get("recluster", False))


def resolve(inputs: Input | Iterable[Input], store: StrPath | None = None, **options: Unpack[Options]) -> Corpus:
    """Finds who is who in some documents. A document that cannot be read is skipped, and logged.

    Args:
        inputs: One or several of: a text (`str`), a file or a folder (`pathlib.Path`), or a `dict` with a "text" and
            perhaps an "id" and a "lang". A string is never read as a path, and one that names a file is an error.
        store: The file to keep the result in, which may exist already. By default it stays in memory.

    Keyword Args:
        lang: "en" or "es", for documents that do not state their language. By default it is detected.
        prefix: Goes before each document's id.
        text_column: The column or JSON key with the text. By default it is found.
        id_column: The column or JSON key with each document's id. By default it is "id".
        encoding: For files with no byte order mark. By default it is told from each file's bytes.
        strict: Whether to end with an error if anything was skipped.
        given_mentions: Whether to take each record's "mentions" in place of finding them.
        kb: Knowledge bases: indexes from `samewho kb build`; "wikidata", which sends names out; or "none".
        theta: The least confidence for a match in a knowledge base, from 0 to 1.
        lean: From -10 to 10. Below 0 merges less across documents, and above 0 more.
        aliases: Pairs of names, each pair one entity, or a CSV or TSV file of them.
        chains: "skipcor" links the mentions of a document by SkipCor as published.
        entities: "crocs" clusters across documents by CROCS as published.
        model: Files from `samewho train`, one for each language.
        settings: A TOML file, as from `samewho tune`. The other options override it.
        recluster: Whether to cluster the whole store afresh. Ids and decisions are kept.
        jobs: The number of worker processes. By default there is one for each core.
        scheduler: The address of a Dask cluster to run on, which is sent the documents.

    Returns:
        The corpus, open.

    Raises:
        SamewhoError: An input or an option cannot be used, or the store cannot be written.
        TypeError: No option has that name.

    Example:
        >>> corpus = samewho.resolve(["Ilse Varnhagen runs the Corvane Institute.", "Ilse Varnhagen has retired."])
        >>> corpus.entity("Ilse Varnhagen").document_count
        2
    """
    reader, _ = prepare(inputs, options)
    opened = Store(None if store is None else Path(store), create=True)
    try:
        report = add_documents(opened, reader, options, Progress())
    except BaseException:
        opened.close()
        raise
    return Corpus(opened, report)


def open(store: StrPath) -> Corpus:
    """Opens a store that exists.

    Args:
        store: The file that `samewho resolve` or `samewho.resolve` made.

    Returns:
        The corpus in it.

    Raises:
        SamewhoError: The file is missing, is no store, or was written by a newer samewho.

    Example:
        >>> with samewho.open("samewho.db") as corpus:
        ...     len(corpus.documents)
        3
    """
    return Corpus(Store(Path(store)))
