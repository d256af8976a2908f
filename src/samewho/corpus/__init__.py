"""The public object: a corpus of documents, and the entities in it."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypedDict, Unpack

from samewho.corpus.views import View
from samewho.lexicon.terms import searchable
from samewho.model import TYPES, Document, Entity, InputError, Lang, NotFoundError, Report, Settings
from samewho.model.crocs import CrocsSettings
from samewho.pipeline.progress import Progress
from samewho.read.inputs import Input, Reader
from samewho.read.settings import read_settings
from samewho.store import Store

StrPath = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """What `resolve` and `Corpus.add` take. Each is the command line's option of that name."""

    lang: Lang | None
    jobs: int | None
    prefix: str
    given_mentions: bool | None
    chains: str | None
    entities: str | None
    settings: StrPath | None
    model: StrPath | Sequence[StrPath]
    kb: StrPath | Sequence[StrPath]
    theta: float | None
    lean: float | None


def _paths(value: StrPath | Sequence[StrPath]) -> tuple[str, ...]:
    return tuple(os.fspath(path) for path in ([value] if isinstance(value, str | os.PathLike) else value))


def settings_of(options: Options) -> Settings:
    """An option that is given overrides the settings file."""
    chosen: dict[str, Any] = {name: value for name, value in options.items() if value is not None and name != "prefix"}
    saved = read_settings(Path(chosen.pop("settings"))) if "settings" in chosen else Settings()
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
    return replace(saved, models=models, kb=kb, crocs=crocs, **chosen)


def prepare(inputs: Input | Iterable[Input], options: Options) -> tuple[Reader, Settings]:
    """Checks the inputs and the options, before any store is made."""
    if unknown := sorted(set(options) - set(Options.__annotations__)):
        raise TypeError(f"no option is called {unknown[0]!r}; there are {', '.join(Options.__annotations__)}")
    settings, prefix = settings_of(options), options.get("prefix", "")
    several = [inputs] if isinstance(inputs, str | os.PathLike | Mapping) else inputs
    return Reader(several, given_mentions=settings.given_mentions, prefix=prefix), settings


class Corpus:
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
        return self._run(*prepare(inputs, options), Progress())

    def _run(self, reader: Reader, settings: Settings, progress: Progress) -> Report:
        from samewho.pipeline.run import run

        return run(reader, self._store, settings, progress)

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
        return self._matching(key)[0]

    def _matching(self, key: str) -> list[Entity]:
        if entity := self._store.entities.get(key):
            return [entity]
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
    reader, settings = prepare(inputs, options)
    corpus = Corpus(Store(None if store is None else Path(store), create=True))
    try:
        corpus._run(reader, settings, Progress())
    except BaseException:
        corpus.close()
        raise
    return corpus


def open(store: StrPath) -> Corpus:
    """Opens a store that exists."""
    return Corpus(Store(Path(store)))
