"""The settings and the pairs of names that shaped a store, so that a later run goes on in the same way."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from samewho.core import LANGUAGES, InputError, ModelError, Settings
from samewho.core.crocs import CrocsSettings
from samewho.language.spacy_pipeline import named_pipeline
from samewho.names import normal_form
from samewho.pipeline.progress import Progress
from samewho.read.decoding import storable
from samewho.read.name_pairs import read_aliases
from samewho.store import Store

# Any other setting describes one run's input, or the machine.
SHAPE_ANALYSIS = ("chains", "models", "kb", "theta")
SHAPE_CLUSTERS = ("lean", "crocs")
_NOT_PATHS = ("wikidata", "none", "default")
# Where the store's table `meta` keeps `analysis_inputs`.
_INPUTS_KEY = "recipe"
_OPTIONS = {"models": "model", "crocs": "entities"}
# A file is known by its size and this many bytes from each end, so that it can be moved or copied.
_FINGERPRINT_BYTES = 1 << 20
# Raise this when a change to the code, with the same weights, gives documents another analysis.
RULES = 3
_SHIPPED = (("language", "onnx"), ("chains", "npz"))
_OTHER_ANALYSES = {
    "shipped": "samewho's models have changed",
    "nameless": "only CROCS without blocking clusters chains that have no name",
    "pipelines": "the spaCy pipeline that you name has changed",
}


class AliasPairs(NamedTuple):
    """Those from a file replace what that file gave before. Those from Python, with no `source`, add up."""

    pairs: Sequence[tuple[str, str]]
    source: str = ""


def alias_pairs(given: str | os.PathLike[str] | Iterable[tuple[str, str]]) -> AliasPairs:
    if isinstance(given, str | os.PathLike):
        return AliasPairs(read_aliases(Path(given)), storable(str(Path(given).resolve())))
    pairs = list(given.items() if isinstance(given, Mapping) else given)
    for pair in pairs:
        if not isinstance(pair, tuple | list) or len(pair) != 2 or not all(isinstance(n, str) and n for n in pair):
            raise InputError(f"{pair!r:.60} in aliases is not a pair of names; give pairs, as in [('Pepe', 'José')]")
    return AliasPairs([(storable(a), storable(b)) for a, b in pairs])


def stored_settings(store: Store) -> Settings:
    saved = store.recall("settings", {})
    chosen: dict[str, Any] = {name: tuple(value) if isinstance(value, list) else value for name, value in saved.items()}
    chosen["crocs"] = saved.get("crocs") and CrocsSettings(**saved["crocs"])
    return Settings(**chosen)


def _plain(settings: Settings) -> dict[str, Any]:
    values = asdict(settings)
    for name in ("models", "kb"):
        values[name] = [path if path in _NOT_PATHS else str(Path(path).resolve()) for path in values[name]]
    plain: dict[str, Any] = json.loads(json.dumps({name: values[name] for name in SHAPE_ANALYSIS + SHAPE_CLUSTERS}))
    return plain


def _fingerprint(path: Path) -> str:
    with path.open("rb") as stream:
        start, size = stream.read(_FINGERPRINT_BYTES), stream.seek(0, os.SEEK_END)
        stream.seek(max(size - _FINGERPRINT_BYTES, 0))
        return f"{size}:{hashlib.blake2b(start + stream.read(), digest_size=16).hexdigest()}"


def fingerprint(path: str, option: str) -> str:
    if path in _NOT_PATHS:
        return path
    try:
        return _fingerprint(Path(path))
    except OSError as error:
        remedy = f"give its path with --{option}, or do without it with --{option} default"
        raise InputError(f"{path} cannot be read ({error.strerror}); {remedy}") from error


def analysis_inputs(settings: Settings) -> dict[str, Any]:
    """All that a document's analysis depends on, besides the document."""
    theta = None if settings.theta is None else float(settings.theta)
    models = sorted(fingerprint(path, "model") for path in settings.models)
    return {
        "chains": settings.chains,
        "models": models,
        "kb": [fingerprint(p, "kb") for p in settings.kb],
        "theta": theta,
        "nameless": settings.nameless or None,
        "shipped": [RULES, *_shipped_weights()],
        "pipelines": [named_pipeline(lang) for lang in LANGUAGES],
    }


@cache
def _shipped_weights() -> list[str]:
    paths = [f"{folder}/data/{lang}.{kind}" for lang in LANGUAGES for folder, kind in _SHIPPED]
    try:
        return [_fingerprint(Path(str(files("samewho") / path))) for path in paths]
    except OSError as error:
        raise ModelError(f"{error.filename} cannot be read ({error.strerror}); install samewho again") from error


def with_absolute_paths(settings: Settings) -> Settings:
    plain = _plain(settings)
    return replace(settings, models=tuple(plain["models"]), kb=tuple(plain["kb"]))


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return "crocs"
    return (", ".join(value) if isinstance(value, list) else "" if value is None else str(value)) or "default"


def _changes(names: Sequence[str], old: dict[str, Any], new: dict[str, Any]) -> str:
    shown = ((_OPTIONS.get(name, name), _shown(old.get(name)), _shown(new[name])) for name in names)
    return "; ".join(f"{n} {b} has changed" if a == b else f"{n} was {a} and is now {b}" for n, a, b in shown)


def adopt(store: Store, settings: Settings, progress: Progress) -> None:
    """Notes the work that other settings call for, in the store, so that an interrupted run cannot lose it."""
    old, new = store.recall("settings", {}), _plain(settings)
    old_inputs, new_inputs = store.recall(_INPUTS_KEY, {}), analysis_inputs(settings)
    if "wikidata" in new["kb"] and "wikidata" in old.get("kb", ()):
        progress.note(f"{store.name} uses --kb wikidata, so the names in new documents are sent to Wikidata")
    if len(store.documents) or store.documents.waiting():
        if names := [name for name in SHAPE_ANALYSIS if old_inputs.get(name) != new_inputs[name]]:
            progress.note(f"{_changes(names, old, new)}, so the documents in {store.name} are analysed again")
            store.remember("reanalyse", True)
        elif causes := [cause for name, cause in _OTHER_ANALYSES.items() if old_inputs.get(name) != new_inputs[name]]:
            progress.note(f"{causes[0]}, so the documents in {store.name} are analysed again")
            store.remember("reanalyse", True)
        elif store.recall("reanalyse"):
            progress.note(f"an earlier run was interrupted, so the rest of {store.name} is analysed again")
        if names := [name for name in SHAPE_CLUSTERS if old.get(name) != new[name]]:
            progress.note(f"{_changes(names, old, new)}, so all the names in {store.name} are clustered again")
            store.remember("recluster", True)
    if (old, old_inputs) != (new, new_inputs):
        store.remember("settings", new)
        store.remember(_INPUTS_KEY, new_inputs)


def adopt_aliases(store: Store, aliases: AliasPairs) -> None:
    before = set(store.names.alias_pairs())
    store.names.put_alias_pairs(aliases.pairs, aliases.source, replace=bool(aliases.source))
    changed = before.symmetric_difference(store.names.alias_pairs())
    store.names.mark(store.names.numbers({normal_form(name) for pair in changed for name in pair}).values())
