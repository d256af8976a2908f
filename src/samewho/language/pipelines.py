"""Finds and loads spaCy pipelines, without touching spaCy's global state."""

import gc
import importlib.util
import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from samewho.core import Lang, ModelError
from samewho.language.fetch import PINNED, cached_pipeline

if TYPE_CHECKING:
    from spacy.language import Language

    from samewho.language.forward.network import Network

DEFAULTS: dict[Lang, str] = {"en": "en_core_web_sm", "es": "es_core_news_md"}
# Slow components whose output we derive from the tags.
_UNUSED = ("attribute_ruler", "lemmatizer", "senter")

log = logging.getLogger("samewho")


def locate(lang: Lang) -> str:
    """The package name or folder to load: the user's choice, else an installed package, else the cached copy."""
    variable = f"SAMEWHO_SPACY_{lang.upper()}"
    name = os.environ.get(variable) or DEFAULTS[lang]
    if (Path(name).expanduser() / "config.cfg").is_file():
        return str(Path(name).expanduser().resolve())
    if name.isidentifier() and importlib.util.find_spec(name):
        return name
    if name in PINNED:
        return str(cached_pipeline(name))
    raise ModelError(
        f"{variable}={name} is neither an installed spaCy pipeline nor a folder with a config.cfg; correct or unset it"
    )


def load_network(location: str, lang: Lang) -> "Network | None":
    """The pipeline for our own forward pass, or None if only `load` can run it, or say what is wrong with it."""
    try:
        with _collector_paused():
            from samewho.language.forward.network import Network

            network = Network(_folder(location), lang, _UNUSED)
            # Loads the compiled code, so that whatever would go wrong does so here and not in a document.
            list(network.annotate(["One trial."]))
            return network
    except Exception as error:  # Other people's files can differ from what we expect in any way.
        log.info("The spaCy pipeline %s runs the slower, stock way: %s", location, error)
        return None


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Loading makes many objects and little garbage, so looking for garbage meanwhile is waste."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def _folder(location: str) -> Path:
    spec = importlib.util.find_spec(location) if location.isidentifier() else None
    if spec is None or spec.origin is None:
        return Path(location)
    package = Path(spec.origin).parent
    meta = json.loads((package / "meta.json").read_bytes())
    return package / f"{meta['lang']}_{meta['name']}-{meta['version']}"


def load(location: str) -> "Language":
    import spacy
    from thinc.api import Model, NumpyOps

    try:
        nlp = spacy.load(location, exclude=_UNUSED)
    except (OSError, ValueError, ImportError) as error:
        raise ModelError(f"the spaCy pipeline {location} does not load: {' '.join(str(error).split())}") from error
    if missing := [name for name in ("parser", "ner") if name not in nlp.pipe_factories.values()]:
        raise ModelError(f"the spaCy pipeline {location} has no {' and no '.join(missing)}; choose one that has")
    # NumPy's matrix product is several times as fast as the one that Thinc bundles. Only our own layers are changed.
    ops = NumpyOps(use_blis=False)
    for _, component in nlp.pipeline:
        if isinstance(model := getattr(component, "model", None), Model):
            for layer in model.walk():
                layer.ops = ops
    return nlp
