"""Runs spaCy over texts and turns its output into `Parse` objects."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from samewho.language import pipelines
from samewho.language.capitals import restore_case
from samewho.language.layout import Piece, pieces
from samewho.language.parse import Parse
from samewho.lexicon import LEXICONS
from samewho.model import Lang

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# Pieces a batch: enough to keep the matrix products wide, few enough that the activations stay in the CPU's cache.
BATCH = 48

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


def pipeline_name(nlp: "Language") -> str:
    return f"{nlp.meta['lang']}_{nlp.meta['name']}-{nlp.meta['version']}"


class Parser:
    """One language's spaCy pipeline."""

    def __init__(self, lang: Lang, location: str | None = None) -> None:
        self.lang = lang
        self.nlp = pipelines.load(location or pipelines.locate(lang))

    def parse(self, texts: Sequence[str]) -> list[Parse]:
        cut = [pieces(text, LEXICONS[self.lang]) for text in texts]
        tidy = [text for parts in cut for text in restore_case([piece.text for piece in parts], self.lang)]
        docs = iter(self.nlp.pipe(tidy, batch_size=BATCH))
        name = pipeline_name(self.nlp)
        return [assemble(zip(parts, islice(docs, len(parts)), strict=True), self.lang, name) for parts in cut]


def assemble(parsed: Iterable[tuple[Piece, "Doc"]], lang: Lang, pipeline: str) -> Parse:
    """Joins the parsed pieces of one document."""
    parse = Parse(lang=lang, pipeline=pipeline)
    tensors = []
    for piece, doc in parsed:
        first, strings = len(parse), doc.vocab.strings
        orth, tag, pos, morph, dep, head, start, length, opens, space = doc.to_array(_COLUMNS).T
        tags = [strings[key] for key in tag.tolist()]
        if lang == "en":
            parse.pos += [_POS_OF_TAG.get(name, "X") for name in tags]
        else:
            parse.pos += [strings[key] for key in pos.tolist()]
            tags = [strings[key] for key in morph.tolist()]
        for token in np.flatnonzero(space).tolist():
            parse.pos[first + token] = "PUNCT"
        parse.tags += tags
        parse.words += [strings[key] for key in orth.tolist()]
        parse.deps += [strings[key] for key in dep.tolist()]
        parse.heads += (head.view(np.int64) + np.arange(first, first + len(doc))).tolist()
        parse.starts += piece.locate(start.view(np.int64)).tolist()
        parse.ends += piece.locate((start + length).view(np.int64), ends=True).tolist()
        opens[0] = 1
        parse.sentences += (np.cumsum(opens == 1) + (parse.sentences[-1] if first else -1)).tolist()
        parse.paragraphs += [piece.paragraph] * len(doc)
        parse.entities += [(first + entity.start, first + entity.end, entity.label_) for entity in doc.ents]
        tensors.append(np.asarray(doc.tensor, np.float32))
    if tensors and sum(map(len, tensors)) == len(parse):
        parse.vectors = np.concatenate(tensors)
    return parse
