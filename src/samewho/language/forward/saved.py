"""Reads a saved spaCy pipeline's settings and weights, and says whether the forward pass can run them."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from configparser import ConfigParser
from pathlib import Path
from typing import Any

import srsly  # type: ignore[import-untyped]

from samewho.core import Lang

TAGGERS: dict[Lang, str] = {"en": "tagger", "es": "morphologizer"}

_ENCODER = {
    "@architectures": "spacy.Tok2Vec.v2",
    "embed": {"@architectures": "spacy.MultiHashEmbed.v2", "width": 96},
    "encode": {"@architectures": "spacy.MaxoutWindowEncoder.v2", "width": 96, "window_size": 1, "maxout_pieces": 3},
}
_LISTENER = {"@architectures": "spacy.Tok2VecListener.v1", "width": 96}
_TRANSITIONS = {
    "@architectures": "spacy.TransitionBasedParser.v2",
    "extra_state_tokens": False,
    "hidden_width": 64,
    "maxout_pieces": 2,
    "use_upper": True,
}
_TAGGER = {"@architectures": "spacy.Tagger.v2", "tok2vec": _LISTENER}
_MODELS = {
    "tok2vec": _ENCODER,
    "tagger": _TAGGER,
    "morphologizer": _TAGGER,
    "parser": {**_TRANSITIONS, "state_type": "parser", "tok2vec": _LISTENER},
    "ner": {**_TRANSITIONS, "state_type": "ner", "tok2vec": _ENCODER},
}
_NLP = {
    "tokenizer": {"@tokenizers": "spacy.Tokenizer.v1"},
    "before_creation": None,
    "after_creation": None,
    "after_pipeline_creation": None,
}


class Unrecognised(Exception):
    """The pipeline differs from those that the forward pass reproduces."""


def require(found: Any, expected: Any, name: str) -> None:
    """A mapping may hold more keys than are expected."""
    if isinstance(expected, Mapping) and isinstance(found, Mapping):
        for key, value in expected.items():
            require(found.get(key), value, f"{name}.{key}")
    elif found != expected:
        raise Unrecognised(f"{name} is {found!r}, not {expected!r}")


def recognise(folder: Path, lang: Lang, unused: tuple[str, ...]) -> None:
    config = read_config(folder / "config.cfg")
    nlp = config["nlp"]
    require(nlp, {**_NLP, "lang": lang}, "nlp")
    require(nlp.get("vectors", {}).get("@vectors", "spacy.Vectors.v1"), "spacy.Vectors.v1", "nlp.vectors")
    names = [name for name in nlp["pipeline"] if name not in (*unused, *nlp["disabled"])]
    require(names, ["tok2vec", TAGGERS[lang], "parser", "ner"], "nlp.pipeline")
    for name in names:
        require(config["components"][name], {"factory": name, "model": _MODELS[name]}, name)


def read_config(file: Path) -> dict[str, Any]:
    """Sections nest by their dots. A value is JSON or a reference to another value; anything else stays text."""
    sections = ConfigParser(interpolation=None)
    sections.optionxform = str  # type: ignore[assignment, method-assign]
    sections.read_string(file.read_text("utf-8"))
    config: dict[str, Any] = {}
    for name in sections.sections():
        level = config
        for part in name.split("."):
            level = level.setdefault(part, {})
        for key, text in sections.items(name):
            if reference := re.fullmatch(r"\$\{(.+)[.:](\w+)\}", text):
                text = sections.get(reference[1], reference[2], fallback=text)
            try:
                level[key] = json.loads(text)
            except ValueError:
                level[key] = text
    return config


def read_json(file: Path) -> Any:
    return json.loads(file.read_bytes())


def read_msgpack(file: Path) -> Any:
    return srsly.msgpack_loads(file.read_bytes())


def read_layers(file: Path) -> dict[str, list[dict[str, Any]]]:
    """Each layer's weights and attributes, by the kind of layer. Thinc saves layers breadth first."""
    saved = read_msgpack(file)
    layers = defaultdict(list)
    for node, weights, attributes in zip(saved["nodes"], saved["params"], saved["attrs"], strict=True):
        layers[node["name"]].append({key: srsly.msgpack_loads(value) for key, value in attributes.items()} | weights)
    return layers
