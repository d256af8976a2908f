"""Settings to and from a TOML file: the fields of `Settings`, and those of `CrocsSettings` under [crocs]."""

import os
import tomllib
import zlib
from dataclasses import asdict, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, get_args, get_origin, get_type_hints

import tomli_w

from samewho.core import InputError, Settings
from samewho.core.crocs import CrocsSettings
from samewho.read.decoding import open_text

VERSION = 1
MOST_CHARACTERS = 1_000_000
_NOT_PATHS = ("default", "none", "wikidata")
_KINDS = {bool: "true or false", int: "a whole number", float: "a number, such as 0.5", str: "a word in quotes"}


def read_settings(path: Path) -> Settings:
    """A path in the file is taken from the file's own folder."""
    try:
        with open_text(path) as stream:
            text = stream.read(MOST_CHARACTERS + 1)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"the settings file {path} cannot be read ({cause}); check the path") from error
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"{path} has over {MOST_CHARACTERS:,} characters, so it holds no settings; check the path")
    try:
        settings = _settings(tomllib.loads("\n".join(text.replace("\r\n", "\n").split("\r"))))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        remedy = "write lines such as theta = 0.5 and chains = 'skipcor', with text in single quotes"
        raise InputError(f"{path} is not TOML ({error}); {remedy}") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error

    def beside(name: str) -> str:
        return os.path.normpath(path.parent / Path(name).expanduser())

    kb = tuple(name if name in _NOT_PATHS else beside(name) for name in settings.kb)
    return replace(settings, models=tuple(map(beside, settings.models)), kb=kb)


def _settings(table: dict[str, Any]) -> Settings:
    version = _value("version", table.pop("version", VERSION), int)
    if version != VERSION:
        raise InputError(f"version={version!r} is not one that this samewho reads, which is {VERSION}; upgrade samewho")
    crocs = table.pop("crocs", None)
    if not isinstance(crocs, dict | None):
        raise InputError(f"crocs={crocs!r} is not a table; write [crocs] on a line, with its settings below")
    chosen = None if crocs is None else CrocsSettings(**_checked(crocs, CrocsSettings))
    return Settings(**_checked(table, Settings), crocs=chosen)


def _checked(table: dict[str, Any], kind: type) -> dict[str, Any]:
    hints = get_type_hints(kind)
    # A file that is passed around must not be able to send documents anywhere.
    hints.pop("scheduler", None)
    for key in table:
        if key not in hints:
            raise InputError(f"{key!r} is not a setting here; {_remedy(key, list(hints))}")
    return {key: _value(key, value, hints[key]) for key, value in table.items()}


def _remedy(key: str, known: list[str]) -> str:
    if key == "scheduler":
        return "give it as an option"
    if key in get_type_hints(CrocsSettings):
        return "put it below a line [crocs]"
    if key in get_type_hints(Settings):
        return "put it above the line [crocs]"
    near = get_close_matches(key.lower().replace("-", "_"), known, 1)
    return f"perhaps you mean {near[0]}" if near else f"there are {', '.join(known)}"


def _value(key: str, value: object, hint: Any) -> object:
    """Checks the kind of a value. The settings themselves check its range."""
    if get_origin(hint) is tuple:
        names = value if isinstance(value, list) else [value]
        if not all(isinstance(name, str) for name in names):
            raise InputError(f"{key}={value!r} is of the wrong kind; give a list of paths in quotes")
        return tuple(names)
    kind = next((option for option in (hint, *get_args(hint)) if option in _KINDS), str)
    if type(value) is not kind and (type(value), kind) != (int, float):
        raise InputError(f"{key}={value!r} is of the wrong kind; give {_KINDS[kind]}")
    return value


def settings_as_toml(settings: Settings) -> str:
    """Paths are made absolute, so the text can be saved anywhere. The number of workers belongs to a machine."""
    kb = tuple(name if name in _NOT_PATHS else str(Path(name).absolute()) for name in settings.kb)
    models = tuple(str(Path(name).absolute()) for name in settings.models)
    table = asdict(replace(settings, kb=kb, models=models, jobs=None, scheduler=None))
    return tomli_w.dumps({"version": VERSION} | {key: value for key, value in table.items() if value not in (None, ())})


def write_settings(settings: Settings, path: Path) -> None:
    try:
        path.write_text(settings_as_toml(settings), encoding="utf-8")
    except OSError as error:
        raise InputError(f"the settings cannot be written to {path} ({error.strerror}); choose another path") from error
