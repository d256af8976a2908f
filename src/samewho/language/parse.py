"""One document's tokens, tags, tree and named entities, as plain lists."""

import sys
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from samewho.core import Lang
from samewho.language.byte_rows import ByteRows
from samewho.language.integers import Integers, integers
from samewho.language.pointers import Pointers
from samewho.language.threads import Message
from samewho.lexicon import LEXICONS, Lexicon
from samewho.lexicon.terms import terms_of_words

# The width of the contextual vectors that the chain models read.
VECTOR_WIDTH = 96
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


def part_of_speech(penn_tag: str) -> str:
    return _POS_OF_TAG.get(penn_tag, "X")


@dataclass(kw_only=True)
class Parse:
    """Each list has an item for each token. `starts` and `ends` are offsets into the untouched text."""

    lang: Lang
    # The name and version of the encoder or the spaCy pipeline, to which `vectors` belong.
    pipeline: str
    words: list[str] = field(default_factory=list)
    starts: Integers = field(default_factory=integers)
    ends: Integers = field(default_factory=integers)
    pos: list[str] = field(default_factory=list)
    # The finest tag that the pipeline gives: a Penn tag in English, morphological features in Spanish.
    tags: list[str] = field(default_factory=list)
    deps: list[str] = field(default_factory=list)
    heads: Integers = field(default_factory=integers)
    sentences: Integers = field(default_factory=integers)
    paragraphs: Integers = field(default_factory=integers)
    # (first token, token after the last, label) of each name, in order. The labels are `outputs.NAME_LABELS`.
    entities: list[tuple[int, int, str]] = field(default_factory=list)
    # The first tokens of those that the user gave.
    given: set[int] = field(default_factory=set)
    # A row for each token, and then one of zeros.
    vectors: ByteRows | None = None
    # Only our own encoder gives these.
    pointers: Pointers | None = None
    # Of an e-mail: its own, and those that it quotes.
    messages: list[Message] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def lexicon(self) -> Lexicon:
        return LEXICONS[self.lang]

    @cached_property
    def lower(self) -> list[str]:
        return list(map(sys.intern, map(str.lower, self.words)))

    @cached_property
    def terms(self) -> list[list[str]]:
        """Those of each sentence."""
        return [terms_of_words(self.lower[start:end]) for start, end in pairwise(self.sentence_starts)]

    @cached_property
    def children(self) -> list[tuple[int, ...]]:
        children: list[tuple[int, ...]] = [()] * len(self)
        for token, head in enumerate(self.heads):
            if head != token:
                children[head] += (token,)
        return children

    @cached_property
    def top_down(self) -> Integers:
        """Every token, each after its head."""
        order = integers(token for token, head in enumerate(self.heads) if head == token)
        for token in order:
            order.extend(self.children[token])
        return order

    @cached_property
    def depths(self) -> list[int]:
        depths = [-1] * len(self)
        for token in self.top_down:
            depths[token] = depths[self.heads[token]] + 1
        return depths

    @cached_property
    def subtrees(self) -> tuple[Integers, Integers]:
        """The first token of each token's subtree, and the token after its last."""
        lefts, rights = integers(range(len(self))), integers(range(1, len(self) + 1))
        for token in reversed(self.top_down):
            head = self.heads[token]
            if lefts[token] < lefts[head]:
                lefts[head] = lefts[token]
            if rights[token] > rights[head]:
                rights[head] = rights[token]
        return lefts, rights

    @cached_property
    def sentence_starts(self) -> list[int]:
        """The first token of each sentence, then the number of tokens."""
        return [*np.flatnonzero(np.diff(self.sentences, prepend=-1)).tolist(), len(self)]

    def opens_sentence(self, token: int) -> bool:
        """Is this a place where any word would have a capital?"""
        if token == self.sentence_starts[self.sentences[token]]:
            return True
        return self.words[token - 1] in {'"', "“", "«", "'", "‘", "¿", "¡", ":", ".", "-", "—", "•"}

    def tokens(self, start: int, end: int) -> tuple[int, int]:
        """The tokens that overlap these offsets."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def root(self, start: int, end: int) -> int:
        """The highest word among these tokens."""
        return min(range(start, end), key=lambda token: (self.pos[token] in ("PUNCT", "PART"), self.depths[token]))

    def text(self, start: int, end: int) -> str:
        """These tokens as the parser saw them: on one line, and in their usual case."""
        parts = [self.words[start]]
        for token in range(start + 1, end):
            parts.append(self.words[token] if self.starts[token] == self.ends[token - 1] else " " + self.words[token])
        return "".join(parts)
