"""A `Parse` from the annotations that the user's pipeline has already made."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, groupby

from spacy.tokens import Doc

from samewho.core import Lang
from samewho.language.layout import Piece, pieces
from samewho.language.parse import Parse
from samewho.language.parser import assemble

# Our English rules read the labels of spaCy's own pipelines. These betray a Universal Dependencies parser.
_FOREIGN_LABELS = frozenset({"obj", "obl", "nmod:poss", "cop"})


def is_usable(doc: Doc, lang: Lang) -> bool:
    """Does it have tags, a tree and named entities, on tokens that have not been merged into phrases?"""
    needed = ("DEP", "ENT_IOB", "TAG") if lang == "en" else ("DEP", "ENT_IOB", "POS", "MORPH")
    if not len(doc) or not all(map(doc.has_annotation, needed)):
        return False
    merged = any(" " in token.text.strip() and token.text[-1] != "." for token in doc)
    return not merged and (lang != "en" or _FOREIGN_LABELS.isdisjoint(token.dep_ for token in doc))


def parse_of(doc: Doc, lang: Lang, pipeline: str) -> Parse:
    """Like our own parses, it has no tokens of white space, and nothing in it crosses a paragraph's end."""
    text = doc.text
    whole = assemble([(Piece(text, 0, [0], [0]), doc)], lang, pipeline)
    kept = [token for token, word in enumerate(whole.words) if not word.isspace()]
    place = {token: n for n, token in enumerate(kept)}
    parts = pieces(text, whole.lexicon)
    openings = [part.origins[0] for part in parts]
    part_of = [max(bisect_right(openings, whole.starts[token]) - 1, 0) for token in kept]
    heads = []
    for n, token in enumerate(kept):
        head = whole.heads[token]
        while head not in place and whole.heads[head] != head:
            head = whole.heads[head]
        heads.append(place[head] if head in place and part_of[place[head]] == part_of[n] else n)
    sentences = [(part, whole.sentences[token]) for part, token in zip(part_of, kept, strict=True)]
    return Parse(
        lang=lang,
        pipeline=pipeline,
        words=[unicodedata.normalize("NFC", whole.words[token]).replace("’", "'") for token in kept],
        starts=[whole.starts[token] for token in kept],
        ends=[whole.ends[token] for token in kept],
        pos=[whole.pos[token] for token in kept],
        tags=[whole.tags[token] for token in kept],
        deps=["ROOT" if heads[n] == n else whole.deps[token] for n, token in enumerate(kept)],
        heads=heads,
        sentences=list(accumulate(int(n > 0 and own != sentences[n - 1]) for n, own in enumerate(sentences))),
        paragraphs=[parts[part].paragraph if parts else 0 for part in part_of],
        entities=list(_entities(whole, place, part_of)),
        vectors=None if whole.vectors is None else whole.vectors[kept],
    )


def _entities(whole: Parse, place: dict[int, int], part_of: list[int]) -> Iterator[tuple[int, int, str]]:
    for start, end, label in whole.entities:
        tokens = [place[token] for token in range(start, end) if token in place]
        for _, group in groupby(tokens, part_of.__getitem__):
            inside = list(group)
            yield inside[0], inside[-1] + 1, label
