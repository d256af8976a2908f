"""A text as tokens, with whatever is known of each. What a corpus does not label stays unknown, and costs no loss."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from samewho.core import Lang
from samewho.language.outputs import NAME_LABELS
from samewho.language.tokens import Gap, tokenize

# A longer document is cut at sentences, so that a step of training mixes several.
LONGEST_EXAMPLE = 520


@dataclass(slots=True)
class Token:
    word: str
    gap: Gap
    start: int = 0
    end: int = 0
    # The classes of `outputs.NAME_CLASSES` that would be right.
    name: tuple[int, ...] = ()
    opens: bool | None = None
    tag: str = ""
    relation: str = ""
    # Positions of tokens: its head, itself for a root, and the edges of the mention that it stands for.
    head: int | None = None
    first: int | None = None
    last: int | None = None
    chain: str | None = None
    # Whether it must choose an antecedent or none, and whether it may be chosen.
    asks: bool = False
    offered: bool = False

    @property
    def label(self) -> str:
        """That of the name which it is surely in."""
        return NAME_LABELS[(self.name[0] - 1) // 2] if self.name and self.name[0] else ""


@dataclass(slots=True)
class Example:
    lang: Lang
    tokens: list[Token] = field(default_factory=list)
    # Which of `outputs.SCHEMES` its chains follow.
    scheme: int = 0
    # Its tags and tree are another parser's.
    silver: bool = False

    @classmethod
    def of(cls, text: str, lang: Lang) -> "Example":
        found = tokenize(text, lang)
        return cls(lang, list(map(Token, found.words, found.gaps, found.starts, found.ends)))

    def names(self) -> Iterator[tuple[int, int, str]]:
        """The first token of each name, the token after its last, and its label."""
        for start, token in enumerate(self.tokens):
            if token.label and token.name[0] % 2:
                end = start + 1
                while end < len(self.tokens) and self.tokens[end].name[:1] == (token.name[0] + 1,):
                    end += 1
                yield start, end, token.label

    def sentence_starts(self) -> list[int]:
        """The first token of each sentence, then the number of tokens."""
        starts = [n for n, token in enumerate(self.tokens) if token.opens or token.gap == Gap.PARAGRAPH or not n]
        return [*starts, len(self.tokens)]

    def parts(self) -> list["Example"]:
        count = -(-len(self.tokens) // LONGEST_EXAMPLE)
        starts = self.sentence_starts()
        wanted = [len(self.tokens) * part / count for part in range(count + 1)] if count else []
        cuts = sorted({min(starts, key=lambda start: abs(start - place)) for place in wanted})
        return [self._part(start, min(end, start + 2 * LONGEST_EXAMPLE)) for start, end in pairwise(cuts)]

    def _part(self, start: int, end: int) -> "Example":
        places = {start + new: new for new in range(end - start)}
        tokens = [_moved(token, places, places, places) for token in self.tokens[start:end]]
        tokens[0].gap = Gap.PARAGRAPH
        out_of_sight = {token.chain for token in self.tokens[:start]} - {None}
        for token in tokens:
            token.asks &= token.chain not in out_of_sight
            out_of_sight.discard(token.chain)
        return replace(self, tokens=tokens)

    def with_words(self, changes: Mapping[tuple[int, int], str]) -> "Example":
        """A copy in which each run of tokens, a name or a part of one, is replaced by the tokens of another text."""
        ends = dict(changes.keys())
        tokens: list[Token] = []
        heads: dict[int, int] = {}
        firsts: dict[int, int] = {}
        lasts: dict[int, int] = {}
        start = 0
        while start < len(self.tokens):
            end = ends.get(start, start + 1)
            new, top = self._phrase(start, end, changes[start, end]) if start in ends else ([self.tokens[start]], 0)
            for old in range(start, end):
                heads[old], firsts[old], lasts[old] = len(tokens) + top, len(tokens), len(tokens) + len(new) - 1
            tokens += new
            start = end
        return replace(self, tokens=[_moved(token, heads, firsts, lasts) for token in tokens])

    def _phrase(self, start: int, end: int, text: str) -> tuple[list[Token], int]:
        """The new tokens, and which of them takes the place of the old ones in the tree and in their chain."""
        old, new = self.tokens[start:end], Example.of(text, self.lang).tokens
        outer = [token for token in old if token.head is None or not start <= token.head < end] or old
        top = len(new) - 1 if self.lang == "en" else 0
        inside = tuple(kind + kind % 2 for kind in old[0].name)
        for token in new:
            token.name, token.opens = inside, False
            if token.word.istitle() and old[0].head is not None:
                token.head, token.tag = start, outer[-1].tag
                token.relation = "compound" if self.lang == "en" else "flat"
        new[top] = replace(outer[-1], word=new[top].word, gap=new[top].gap, name=inside, opens=False)
        new[0] = replace(new[0], gap=old[0].gap, name=old[0].name, opens=old[0].opens)
        return new, top


def _moved(token: Token, heads: Mapping[int, int], firsts: Mapping[int, int], lasts: Mapping[int, int]) -> Token:
    def place(places: Mapping[int, int], old: int | None) -> int | None:
        return None if old is None else places.get(old)

    return replace(
        token, head=place(heads, token.head), first=place(firsts, token.first), last=place(lasts, token.last)
    )


def name_classes(labels: Sequence[str], *, first: bool) -> tuple[int, ...]:
    return tuple(2 * NAME_LABELS.index(label) + (1 if first else 2) for label in labels)
