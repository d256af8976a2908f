"""Runs spaCy over texts and turns its output into `Parse` objects."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from samewho.core import Lang
from samewho.language import pipelines
from samewho.language.capitals import restore_case
from samewho.language.forward.annotation import Annotation
from samewho.language.layout import Piece, pieces
from samewho.language.parse import Parse
from samewho.lexicon import LEXICONS

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

    from samewho.language.forward.network import Network

# Pieces a stock batch: enough to keep the matrix products wide, few enough to keep the activations small.
BATCH = 48
# Stock spaCy never forgets a string, so a pipeline is loaded afresh when it has learnt this many.
NEW_STRINGS = 300_000

_PENN = {
    "NOUN": "NN NNS",
    "PROPN": "NNP NNPS",
    "PRON": "PRP PRP$ WP WP$ WDT EX",
    "DET": "DT PDT",
    "VERB": "VB VBD VBG VBN VBP VBZ MD",
    "ADJ": "JJ JJR JJS AFX",
    "ADV": "RB RBR RBS WRB",
    "ADP": "IN RP",
    "PART": "POS TO",
    "CCONJ": "CC",
    "NUM": "CD",
    "SYM": "$ SYM",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
}
_POS_OF_TAG = {tag: pos for pos, tags in _PENN.items() for tag in tags.split()}
_COLUMNS: list[int | str] = ["ORTH", "TAG", "POS", "MORPH", "DEP", "HEAD", "IDX", "LENGTH", "SENT_START", "IS_SPACE"]


def pipeline_name(nlp: "Language | Network") -> str:
    return f"{nlp.meta['lang']}_{nlp.meta['name']}-{nlp.meta['version']}"


class Parser:
    """One language's spaCy pipeline, run by our own forward pass unless that does not know it or `stock` is set."""

    def __init__(self, lang: Lang, location: str | None = None, *, stock: bool = False) -> None:
        self.lang = lang
        self.location = location or pipelines.locate(lang)
        self.network = None if stock else pipelines.load_network(self.location, lang)
        self.name = pipeline_name(self.network or self._load_stock())

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        """A text's result does not depend on the other texts, in this call or in earlier ones."""
        return [self._parse(text) for text in texts]

    def _parse(self, text: str) -> Parse:
        parts = pieces(text, LEXICONS[self.lang])
        tidy = restore_case([piece.text for piece in parts], self.lang)
        if self.network:
            return _join(zip(parts, self.network.annotate(tidy), strict=True), self.lang, self.name)
        if len(self._nlp.vocab.strings) > self._most_strings:
            self._load_stock()
        return assemble(zip(parts, self._nlp.pipe(tidy, batch_size=BATCH), strict=True), self.lang, self.name)

    def _load_stock(self) -> "Language":
        self._nlp = pipelines.load(self.location)
        self._most_strings = len(self._nlp.vocab.strings) + NEW_STRINGS
        return self._nlp


def assemble(parsed: Iterable[tuple[Piece, "Doc"]], lang: Lang, pipeline: str) -> Parse:
    """Joins the pieces of one document that stock spaCy has parsed."""
    return _join(((piece, _annotation(doc, lang)) for piece, doc in parsed), lang, pipeline)


def _annotation(doc: "Doc", lang: Lang) -> Annotation:
    orth, tag, pos, morph, dep, head, start, length, opens, space = doc.to_array(_COLUMNS).T
    strings = doc.vocab.strings
    words, tags, parts_of_speech, deps = (
        [strings[key] for key in column.tolist()] for column in (orth, tag if lang == "en" else morph, pos, dep)
    )
    opens[0] = 1
    return Annotation(
        words=words,
        starts=start.view(np.int64),
        ends=(start + length).view(np.int64),
        blank=space != 0,
        tags=tags,
        pos=parts_of_speech,
        deps=deps,
        heads=head.view(np.int64) + np.arange(len(doc)),
        opens=opens == 1,
        entities=[(entity.start, entity.end, entity.label_) for entity in doc.ents],
        vectors=np.asarray(doc.tensor, np.float32),
    )


def _join(annotated: Iterable[tuple[Piece, Annotation]], lang: Lang, pipeline: str) -> Parse:
    parse = Parse(lang=lang, pipeline=pipeline)
    # Grown in place: joining arrays at the end would hold a long document's vectors twice.
    vectors, rows = bytearray(), 0
    for piece, found in annotated:
        first = len(parse)
        parse.pos += [_POS_OF_TAG.get(tag, "X") for tag in found.tags] if lang == "en" else found.pos
        for token in found.blank.nonzero()[0].tolist():
            parse.pos[first + token] = "PUNCT"
        parse.tags += found.tags
        parse.words += found.words
        parse.deps += found.deps
        parse.heads += (found.heads + first).tolist()
        parse.starts += piece.locate(found.starts).tolist()
        parse.ends += piece.locate(found.ends, ends=True).tolist()
        parse.sentences += (found.opens.cumsum() + (parse.sentences[-1] if first else -1)).tolist()
        parse.paragraphs += [piece.paragraph] * len(found.words)
        parse.entities += [(first + start, first + end, label) for start, end, label in found.entities]
        vectors += found.vectors.tobytes()
        rows += len(found.vectors)
    if vectors and rows == len(parse):
        parse.vectors = np.frombuffer(vectors, np.float32).reshape(rows, -1)
    return parse
