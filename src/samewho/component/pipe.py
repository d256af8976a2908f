"""The chains of one document, as a spaCy component."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Self

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

from samewho.chains.models import ChainModel
from samewho.core import LANGUAGES, Document, Lang, Mention, ModelError
from samewho.export.resolved import resolved_text
from samewho.language.parser import parser
from samewho.language.spacy_pipeline import is_usable, parse_of, pipeline_name
from samewho.pipeline.analysis import chains_of, shipped_model

_MODEL_FILE = "model.npz"


class SamewhoPipe:
    def __init__(self, nlp: Language, *, prefix: str, model: str | None, quoted: bool, reuse_parse: bool) -> None:
        lang = next((lang for lang in LANGUAGES if lang == nlp.lang), None)
        if lang is None:
            raise ModelError(f"the pipeline's language, {nlp.lang!r}, is not supported; use {' or '.join(LANGUAGES)}")
        self.lang: Lang = lang
        self.nlp, self.prefix, self.path, self.quoted, self.reuse_parse = nlp, prefix, model, quoted, reuse_parse
        # The user's own model. It is read late, since a saved pipeline brings its copy after it is built.
        self._saved = b""
        _add_extension()

    @cached_property
    def chain_model(self) -> ChainModel:
        """Not called `model`, which spaCy reads as soon as a component is added."""
        if self.path is None:
            return shipped_model(self.lang)
        model = ChainModel.load(io.BytesIO(self.to_bytes()), self.path)
        if model.lang != self.lang:
            raise ModelError(f"{self.path} is a model for {model.lang}; give one for the pipeline's {self.lang}")
        return model

    def __call__(self, doc: Doc) -> Doc:
        text = doc.text
        if self.reuse_parse and is_usable(doc, self.lang):
            parse = parse_of(doc, self.lang, pipeline_name(self.nlp))
        else:
            parse = parser(self.lang).parse(text)
        mentions = chains_of(parse, self.chain_model).mentions
        self._set_clusters(doc, mentions)
        _add_extension()
        document = Document(id="", text=text, lang=self.lang, mentions=tuple(mentions))
        doc._.resolved_text = resolved_text(document, quoted=self.quoted)
        return doc

    def _set_clusters(self, doc: Doc, mentions: Iterable[Mention]) -> None:
        for key in [key for key in doc.spans if re.fullmatch(rf"{re.escape(self.prefix)}_\d+", key)]:
            del doc.spans[key]
        chains = defaultdict(list)
        for mention in mentions:
            span = doc.char_span(mention.start, mention.end, label=mention.kind, alignment_mode="expand")
            if span is not None:
                chains[mention.chain].append(span)
        for number, spans in enumerate((spans for spans in chains.values() if len(spans) > 1), 1):
            key = f"{self.prefix}_{number}"
            doc.spans[key] = SpanGroup(doc, name=key, spans=spans)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        if self.path is not None and not self._saved:
            self._saved = _read(Path(self.path).expanduser())
        return self._saved

    def from_bytes(self, saved: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self._saved = saved
        vars(self).pop("chain_model", None)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        if saved := self.to_bytes():
            Path(path).mkdir(parents=True, exist_ok=True)
            (Path(path) / _MODEL_FILE).write_bytes(saved)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        file = Path(path) / _MODEL_FILE
        return self.from_bytes(_read(file)) if self.path is not None and file.exists() else self


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ModelError(f"the model {path} cannot be read ({error.strerror}); check the path") from error


def _add_extension() -> None:
    """Not on import, because other libraries use the same name; and at each call, for a pipeline that was pickled."""
    if not Doc.has_extension("resolved_text"):
        Doc.set_extension("resolved_text", default=None)
