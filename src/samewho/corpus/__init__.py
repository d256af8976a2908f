"""The public object: a corpus of documents, and the entities in it."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, Self, TypedDict, Unpack

from samewho.core import TYPES, Document, Entity, InputError, Lang, NotFoundError, Report, Settings
from samewho.core.crocs import CrocsSettings
from samewho.corpus.corrections import Correctable
from samewho.corpus.views import View
from samewho.lexicon.terms import searchable
from samewho.pipeline.progress import Progress
from samewho.read.inputs import Input, Reader
from samewho.read.settings import read_settings
from samewho.store import Store

StrPath = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """What `resolve` and `Corpus.add` take. Each is the command line's option of that name."""

    lang: Lang | None
    jobs: int | None
    scheduler: str | None
    prefix: str
    text_column: str | None
    id_column: str | None
    encoding: str | None
    strict: bool
    given_mentions: bool | None
    chains: str | None
    entities: str | None
    settings: StrPath | None
    model: StrPath | Sequence[StrPath]
    kb: StrPath | Sequence[StrPath]
    theta: float | None
    lean: float | None
    aliases: StrPath | Iterable[tuple[str, str]] | None
    recluster: bool


# The options that go to the reader, and are no part of the settings.
_READING = ("prefix", "text_column", "id_column", "encoding", "strict")
_NOT_SETTINGS = (*_READING, "aliases", "recluster")


def _paths(value: StrPath | Sequence[StrPath]) -> tuple[str, ...]:
    return tuple(os.fspath(path) for path in ([value] if isinstance(value, str | os.PathLike) else value))


def settings_of(options: Options, earlier: Settings | None = None) -> Settings:
    """An option that is given overrides the settings file or, without one, the `earlier` settings of a store."""
    chosen: dict[str, Any] = {name: v for name, v in options.items() if v is not None and name not in _NOT_SETTINGS}
    saved = read_settings(Path(chosen.pop("settings"))) if "settings" in chosen else earlier or Settings()
    entities = chosen.pop("entities", "crocs" if saved.crocs else "default")
    if entities not in ("default", "crocs"):
        raise InputError(f"entities={entities!r} is not a method; use default or crocs")
    crocs = (saved.crocs or CrocsSettings()) if entities == "crocs" else None
    if crocs:
        chosen.setdefault("lean", 0.0)
    if crocs and crocs.method == "metis":
        from samewho.entities.crocs.metis import pymetis

        pymetis()
    models, kb = _paths(chosen.pop("model", ())) or saved.models, _paths(chosen.pop("kb", ())) or saved.kb
    models, kb = (() if paths == ("default",) else paths for paths in (models, kb))
    return replace(saved, models=models, kb=kb, crocs=crocs, **chosen)


def prepare(inputs: Input | Iterable[Input], options: Options) -> tuple[Reader, Settings]:
    """Checks the inputs and the options, before any store is made."""
    if unknown := sorted(set(options) - set(Options.__annotations__)):
        raise TypeError(f"no option is called {unknown[0]!r}; there are {', '.join(Options.__annotations__)}")
    settings, reading = settings_of(options), {key: value for key, value in options.items() if key in _READING}
    several = [inputs] if isinstance(inputs, str | os.PathLike | Mapping) else inputs
    return Reader(several, given_mentions=settings.given_mentions, **reading), settings


class Corpus(Correctable):
    """Made by `samewho.resolve` or `samewho.open`."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Corpus of {len(self.documents)} documents and {len(self.entities)} entities: {self._store.name}>"

    def close(self) -> None:
        self._store.close()

    def add(self, inputs: Input | Iterable[Input], **options: Unpack[Options]) -> Report:
        """Adds documents and brings the entities up to date. A string is a text; give a file or a folder as a Path."""
        return self._run(prepare(inputs, options)[0], options, Progress())

    def _run(self, reader: Reader, options: Options, progress: Progress) -> Report:
        from samewho.pipeline.run import run
        from samewho.pipeline.stored_settings import alias_pairs, stored_settings

        aliases = None if (given := options.get("aliases")) is None else alias_pairs(given)
        with self._store.writer():
            settings = settings_of(options, stored_settings(self._store))
            return run(reader, self._store, settings, progress, aliases, recluster=options.get("recluster", False))

    @property
    def documents(self) -> Sequence[Document]:
        """In the order in which they were added, each with its mentions."""
        return View(self._store.documents.__len__, self._store.documents.page)

    def document(self, id: str) -> Document:
        return self._store.documents.get(id)

    @property
    def entities(self) -> Sequence[Entity]:
        """Those in the most documents first."""
        return self.search()

    def search(self, text: str | None = None, *, type: str | None = None) -> Sequence[Entity]:
        """The entities of a type with `text` in any alias, ignoring case and accents."""
        if type is not None and (type := type.upper()) not in TYPES:
            raise InputError(f"{type!r} is not a type of entity; use one of {', '.join(TYPES)}")
        entities, folded = self._store.entities, text and searchable(text)

        def page(offset: int, limit: int) -> Iterator[Entity]:
            return entities.page(offset, limit, type, folded)

        return View(lambda: entities.count(type, folded), page)

    def entity(self, key: str) -> Entity:
        """The entity with this id, present or retired, or else the largest that has this name."""
        with self._store.snapshot():
            return self._matching(key)[0]

    def export(
        self, output: StrPath | IO[bytes], format: str | None = None, *, table: str | None = None, quoted: bool = False
    ) -> None:
        """Writes to a file or a binary stream what `samewho export` does. By default the extension tells the format."""
        from samewho.corpus.exporting import export

        target = Path(output) if isinstance(output, str | os.PathLike) else output
        export(self._store, target, format, table, quoted=quoted)

    def _matching(self, key: str) -> list[Entity]:
        if entity := self._store.entities.get(key):
            return [entity]
        if rejection := self._store.decisions.rejection_of(key):
            raise NotFoundError(f"{key} is not an entity, by {rejection}; `samewho undo` brings it back")
        folded = searchable(key)
        if named := self._store.entities.named(folded):
            return sorted(named, key=lambda entity: -entity.document_count * (1 + (searchable(entity.name) == folded)))
        near = ", ".join(f"{entity.name!r}" for entity in self.search(key)[:3]) if folded else ""
        hint = f"perhaps {near}" if near else "search with `samewho entities --search`"
        raise NotFoundError(f"{self._store.name} has no entity with the id or the name {key!r}; {hint}")


def resolve(inputs: Input | Iterable[Input], store: StrPath | None = None, **options: Unpack[Options]) -> Corpus:
    """Finds who is who in texts, Paths of files or folders, and dicts with a "text".

    The result is kept in the file `store`, which may exist already, or else in memory.
    """
    reader, _ = prepare(inputs, options)
    corpus = Corpus(Store(None if store is None else Path(store), create=True))
    try:
        corpus._run(reader, options, Progress())
    except BaseException:
        corpus.close()
        raise
    return corpus


def open(store: StrPath) -> Corpus:
    """Opens a store that exists."""
    return Corpus(Store(Path(store)))


@contextmanager
def reading(store: StrPath) -> Iterator[Corpus]:
    """Opens a store for a command that only reads. It sees one state, whatever a run commits meanwhile."""
    with open(store) as corpus, corpus._store.snapshot():
        if waiting := corpus._store.documents.waiting():
            message = "%s: %s documents of an unfinished run are not shown; if it was stopped, repeat its command"
            logging.getLogger("samewho").warning(message, store, f"{waiting:,}")
        yield corpus
