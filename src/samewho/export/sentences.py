"""A document as sentences of tokens, cut so that every mention is a run of whole tokens in one sentence."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from samewho.core import Document, Mention

_VISIBLE = re.compile(r"[^\s\x00-\x1f\x7f-\x9f\ufeff]+")


class Token(NamedTuple):
    start: int
    end: int
    sentence: int = 0
    pos: str = "X"
    # How far it is from the root of its sentence. The highest token of a mention is its head.
    depth: int = 1 << 30
    # Where the token that governs it starts, and their relation. None for a root, and where there is no tree.
    parent: int | None = None
    relation: str = "dep"


class TokenMention(NamedTuple):
    """A mention's first, last and head tokens, counted from the start of its sentence."""

    mention: Mention
    first: int
    last: int
    head: int


@dataclass(slots=True)
class Sentence:
    tokens: list[Token] = field(default_factory=list)
    # By first token, and then the longest first.
    mentions: list[TokenMention] = field(default_factory=list)

    def tree(self) -> list[tuple[int, str]]:
        """Each token's parent, counted from 1, and relation. Whatever has no parent hangs from the one root."""
        numbers = {token.start: number for number, token in enumerate(self.tokens, 1)}
        parents = [None if token.parent is None else numbers.get(token.parent) for token in self.tokens]
        root = min((n for n, parent in enumerate(parents) if not parent), key=lambda n: self.tokens[n].depth)
        return [
            (parent, token.relation) if parent else (0, "root") if n == root else (root + 1, "dep")
            for n, (token, parent) in enumerate(zip(self.tokens, parents, strict=True))
        ]


def _tokens(document: Document, parsed: Sequence[Token]) -> Iterator[Token]:
    """Every visible character is in one, even those that the parser was spared, such as a very long address."""
    starts = [token.start for token in parsed]
    spans = [(span.start, span.end) for spans in (parsed, document.mentions) for span in spans]
    cuts = sorted({edge for span in spans for edge in span})
    for run in _VISIBLE.finditer(document.text):
        inner = cuts[bisect_right(cuts, run.start()) : bisect_left(cuts, run.end())]
        for start, end in pairwise([run.start(), *inner, run.end()]):
            before = parsed[max(bisect_right(starts, start) - 1, 0)] if parsed else Token(0, 0)
            if start == before.start < before.end:
                yield before._replace(end=end)
            elif before.start < start < before.end:
                yield Token(start, end, before.sentence, before.pos, before.depth + 1, before.start)
            else:
                yield Token(start, end, before.sentence)


def sentences(document: Document, parsed: Sequence[Token]) -> list[Sentence]:
    tokens = list(_tokens(document, parsed))
    starts, ends = [token.start for token in tokens], [token.end for token in tokens]
    spans = [(bisect_right(ends, m.start), bisect_left(starts, m.end) - 1, m) for m in document.mentions]
    spans = sorted((span for span in spans if span[0] <= span[1]), key=lambda span: (span[0], -span[1]))
    entered = [0] * (len(tokens) + 1)
    for first, last, _ in spans:
        entered[first + 1] += 1
        entered[last + 1] -= 1
    found: list[Sentence] = []
    openings = []
    for n, (token, inside) in enumerate(zip(tokens, accumulate(entered), strict=False)):
        if not n or (token.sentence != tokens[n - 1].sentence and not inside):
            found.append(Sentence())
            openings.append(n)
        found[-1].tokens.append(token)
    for first, last, mention in spans:
        number = bisect_right(openings, first) - 1
        head = min(range(first, last + 1), key=lambda n: (tokens[n].pos in ("PUNCT", "PART"), tokens[n].depth))
        found[number].mentions.append(TokenMention(mention, *(n - openings[number] for n in (first, last, head))))
    return found
