"""From the options that a user gives, in Python or on the command line, to a reader and the settings of a run."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from samewho.core import InputError, Lang, Settings
from samewho.core.crocs import CrocsSettings
from samewho.read.inputs import Input, Reader
from samewho.read.settings import read_settings
from samewho.read.source import ReadingOptions

StrPath = str | os.PathLike[str]


class Options(ReadingOptions, total=False):
    """`samewho.resolve` describes each. It is the command line's option of that name."""

    lang: Lang | None
    jobs: int | None
    scheduler: str | None
    given_mentions: bool | None
    chains: Literal["default", "skipcor"] | None
    entities: Literal["default", "crocs"] | None
    settings: StrPath | None
    model: StrPath | Sequence[StrPath]
    kb: StrPath | Sequence[StrPath]
    theta: float | None
    lean: float | None
    aliases: StrPath | Iterable[tuple[str, str]] | None
    recluster: bool


_READING = tuple(ReadingOptions.__annotations__)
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
        from samewho.papers.crocs.metis import pymetis

        pymetis()
    models, kb = _paths(chosen.pop("model", ())) or saved.models, _paths(chosen.pop("kb", ())) or saved.kb
    models, kb = (() if paths == ("default",) else paths for paths in (models, kb))
    return replace(saved, models=models, kb=kb, crocs=crocs, **chosen)


def prepare(inputs: Input | Iterable[Input], options: Options) -> tuple[Reader, Settings]:
    """Checks the inputs and the options, before any store is made."""
    if unknown := sorted(set(options) - set(Options.__annotations__)):
        raise TypeError(f"no option is called {unknown[0]!r}; there are {', '.join(Options.__annotations__)}")
    settings = settings_of(options)
    reading: dict[str, Any] = {key: value for key, value in options.items() if key in _READING}
    several = [inputs] if isinstance(inputs, str | os.PathLike | Mapping) else inputs
    return Reader(several, given_mentions=settings.given_mentions, **reading), settings
