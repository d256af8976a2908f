"""The public object: a corpus of documents, and the entities in it."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Self, Unpack

from samewho.core import Report, Skipped
from samewho.corpus.corrections import Corrections
from samewho.corpus.options import Options, StrPath, prepare, settings_of
from samewho.corpus.questions import Questions
from samewho.export import ExportFormat, ExportTable
from samewho.pipeline.progress import Progress
from samewho.query import skipped as query_skipped
from samewho.read.inputs import Input, Reader
from samewho.store import Store


class Corpus(Questions, Corrections):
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
