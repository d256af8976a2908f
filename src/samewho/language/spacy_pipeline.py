"""A `Parse` from spaCy, for whoever names a pipeline of their own or has already run one."""

import importlib.util
import os
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from samewho.core import Lang, ModelError
from samewho.language.byte_rows import ByteRows
from samewho.language.case import restore_case
from samewho.language.header_names import mark_correspondents
from samewho.language.integers import integers
from samewho.language.layout import pieces
from samewho.language.parse import Parse, part_of_speech
from samewho.lexicon import LEXICONS
from samewho.lexicon.name_frequencies import given_name_share
from samewho.lexicon.name_words import TITLES, fold

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

# Paragraphs a batch: enough to keep the matrix products wide, few enough to keep the activations small.
BATCH = 48
# spaCy never forgets a string, so a pipeline is loaded afresh when it has learnt this many.
NEW_STRINGS = 300_000
# Slow components whose output we derive from the tags.
_UNUSED = ("attribute_ruler", "lemmatizer", "senter")
# Our English rules read the labels of spaCy's own pipelines. These betray a Universal Dependencies parser.
_FOREIGN_RELATIONS = frozenset({"obj", "obl", "nmod:poss", "cop"})
_LABELS = {"PERSON": "PER", "PER": "PER", "ORG": "ORG", "GPE": "LOC", "LOC": "LOC", "FAC": "LOC", "NORP": "NORP"}
_AMOUNTS = frozenset({"DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"})


def named_pipeline(lang: Lang) -> str | None:
    """The package or folder that the user has chosen in place of our encoder."""
    variable = f"SAMEWHO_SPACY_{lang.upper()}"
    if not (name := os.environ.get(variable)):
        return None
    if importlib.util.find_spec("spacy") is None:
        raise ModelError(f"{variable} is set, which needs spaCy; unset it, or run: pip install 'samewho[spacy]'")
    if (Path(name).expanduser() / "config.cfg").is_file():
        return str(Path(name).expanduser().resolve())
    if name.isidentifier() and importlib.util.find_spec(name):
        return name
    raise ModelError(
        f"{variable}={name} is neither an installed spaCy pipeline nor a folder with a config.cfg; correct or unset it"
    )


def pipeline_name(nlp: "Language") -> str:
    return f"{nlp.meta['lang']}_{nlp.meta['name']}-{nlp.meta['version']}"


class SpacyPipeline:
    def __init__(self, lang: Lang, location: str) -> None:
        self.lang, self.location = lang, location
        self._load()
        self.name = pipeline_name(self._nlp)

    def _load(self) -> None:
        import spacy

        try:
            self._nlp = spacy.load(self.location, exclude=_UNUSED)
        except (OSError, ValueError, ImportError) as error:
            cause = " ".join(str(error).split())
            raise ModelError(f"the spaCy pipeline {self.location} does not load: {cause}") from error
        if missing := [name for name in ("parser", "ner") if name not in self._nlp.pipe_factories.values()]:
            lacks = " and no ".join(missing)
            raise ModelError(f"the spaCy pipeline {self.location} has no {lacks}; choose one that has")
        self._most_strings = len(self._nlp.vocab.strings) + NEW_STRINGS

    def parse(self, text: str) -> Parse:
        if len(self._nlp.vocab.strings) > self._most_strings:
            self._load()
        parse, parts = Parse(lang=self.lang, pipeline=self.name), pieces(text, LEXICONS[self.lang])
        vectors = []
        for piece, doc in zip(parts, self._nlp.pipe((piece.text for piece in parts), batch_size=BATCH), strict=True):
            first = len(parse)
            vectors.append(_append(parse, doc, [piece.paragraph] * len(doc)))
            parse.starts[first:] = integers(piece.locate(np.array(parse.starts[first:], np.int64)))
            parse.ends[first:] = integers(piece.locate(np.array(parse.ends[first:], np.int64), ends=True))
        return _finished(parse, text, vectors)


def is_usable(doc: "Doc", lang: Lang) -> bool:
    """Does it have tags, a tree and named entities, on tokens that have not been merged into phrases?"""
    needed = ("DEP", "ENT_IOB", "TAG") if lang == "en" else ("DEP", "ENT_IOB", "POS", "MORPH")
    if not len(doc) or not all(map(doc.has_annotation, needed)):
        return False
    merged = any(" " in token.text.strip() and token.text[-1] != "." for token in doc)
    return not merged and (lang != "en" or _FOREIGN_RELATIONS.isdisjoint(token.dep_ for token in doc))


def parse_of(doc: "Doc", lang: Lang, pipeline: str) -> Parse:
    """The annotations that a whole document already has."""
    parse, parts = Parse(lang=lang, pipeline=pipeline), pieces(doc.text, LEXICONS[lang])
    openings = [part.origins[0] for part in parts]
    paragraphs = [parts[max(bisect_right(openings, t.idx) - 1, 0)].paragraph if parts else 0 for t in doc]
    return _finished(parse, doc.text, [_append(parse, doc, paragraphs)])


def _finished(parse: Parse, text: str, vectors: list["np.ndarray | None"]) -> Parse:
    if vectors and all(some is not None for some in vectors):
        rows = np.concatenate([some for some in vectors if some is not None], dtype=np.float32)
        parse.vectors = ByteRows.zeros(len(rows) + 1, rows.shape[1])
        parse.vectors[:-1] = rows
    parse.entities = sorted([*parse.entities, *_passed_over(parse)])
    mark_correspondents(parse, text)
    parse.words = restore_case(parse.words, parse.entities, parse.paragraphs, parse.lang)
    return parse


def _passed_over(parse: Parse) -> Iterator[tuple[int, int, str]]:
    """Runs of proper nouns that begin with a given name and are in no entity. spaCy misses many unfamiliar people."""
    covered = {token for start, end, _ in parse.entities for token in range(start, end)}

    def free(token: int) -> tuple[bool, int]:
        return parse.pos[token] == "PROPN" and parse.words[token].istitle() and token not in covered, parse.sentences[
            token
        ]

    for (is_free, _), group in groupby(range(len(parse)), free):
        run = list(group)
        if is_free and len(run) > 1 and given_name_share(parse.words[run[0]]):
            yield run[0], run[-1] + 1, "PER"


def _append(parse: Parse, doc: "Doc", paragraphs: Sequence[int]) -> "np.ndarray | None":
    """Adds the tokens that are not white space, and returns their vectors. Nothing crosses a paragraph's end."""
    kept = [token for token in doc if not token.is_space]
    place = {token.i: n for n, token in enumerate(kept, len(parse))}
    paragraph = {token.i: paragraphs[token.i] for token in kept}
    sentence = {token.i: (paragraph[token.i], span.start) for span in doc.sents for token in span if token.i in place}
    before = None
    for token in kept:
        head = next((above for above in token.ancestors if above.i in place), token)
        head = head if paragraph[head.i] == paragraph[token.i] else token
        parse.words.append(unicodedata.normalize("NFC", token.text).replace("’", "'"))
        parse.starts.append(token.idx)
        parse.ends.append(token.idx + len(token))
        parse.tags.append(token.tag_ if parse.lang == "en" else str(token.morph))
        parse.pos.append(part_of_speech(token.tag_) if parse.lang == "en" else token.pos_)
        parse.heads.append(place[head.i])
        parse.deps.append("ROOT" if head.i == token.i else token.dep_)
        parse.sentences.append((parse.sentences[-1] if parse.sentences else -1) + (sentence[token.i] != before))
        parse.paragraphs.append(paragraph[token.i])
        before = sentence[token.i]
    parse.entities += [(place[name[0].i], place[name[-1].i] + 1, label) for name, label in _names(doc, paragraph)]
    return np.asarray(doc.tensor, np.float16)[list(place)] if len(doc.tensor) == len(doc) else None


def _names(doc: "Doc", paragraph: dict[int, int]) -> Iterator[tuple[list["Token"], str]]:
    """spaCy's entities with our labels and edges: no article, title, possessive ending or punctuation around them."""
    for entity in (entity for entity in doc.ents if entity.label_ not in _AMOUNTS):
        label = _LABELS.get(entity.label_, "MISC")
        for _, group in groupby((t for t in entity if t.i in paragraph), lambda token: paragraph[token.i]):
            name = list(group)
            while name and (name[0].lower_ == "the" or name[0].is_punct):
                del name[0]
            while len(name) > 1 and label == "PER" and fold(name[0].text).rstrip(".") in TITLES:
                del name[0]
            while name and (name[-1].lower_ in ("'s", "’s") or name[-1].is_punct):
                del name[-1]
            if name:
                yield name, label
