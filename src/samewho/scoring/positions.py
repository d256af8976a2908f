"""Puts the mentions of a key and a response on one scale: words if they share them, or else characters."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from samewho.core.errors import InputError
from samewho.core.labelled import Labelled, LabelledMention, highest_word
from samewho.core.text import Span

# Escapes, quotes and dropped headings change a few characters in a hundred; two unrelated texts differ in about 80.
MOST_DIFFERENT = 0.1
_PLAIN_QUOTES = str.maketrans("“”„«»‘’`", '"""""' + "'''")

# An empty node is its sentence (or, on the scale of characters, its governor) and its id.
EmptyNode = tuple[int, str]


class Position(NamedTuple):
    """Where a mention is: the runs of written units that it covers, its empty nodes, and its head."""

    runs: tuple[Span, ...]
    empty_nodes: tuple[EmptyNode, ...]
    head: int | EmptyNode | None
    # Where the head is an empty node: each word that governs it, and by which relation.
    governors: frozenset[tuple[EmptyNode, str]] = frozenset()

    @property
    def is_zero(self) -> bool:
        return isinstance(self.head, tuple)

    @property
    def size(self) -> int:
        return sum(end - start for start, end in self.runs) + len(self.empty_nodes)

    def overlap(self, other: "Position") -> int:
        written = sum(max(min(b, d) - max(a, c), 0) for a, b in self.runs for c, d in other.runs)
        return written + sum(node in other.empty_nodes for node in self.empty_nodes)


class Positions(NamedTuple):
    """The place of each mention, in the documents' own order."""

    key: list[Position]
    response: list[Position]
    by_word: bool
    same_text: bool


def place_mentions(key: Labelled, response: Labelled, *, with_heads: bool) -> Positions:
    key_letters, response_letters = letters(key.text), letters(response.text)
    same_text = key_letters == response_letters
    by_word = _share_words(key, response, same_text)
    scales: list[_WordScale | _CharacterScale]
    if by_word:
        scales = [_WordScale(key), _WordScale(response)]
    else:
        alignment = None if same_text else _align(key, response, key_letters, response_letters)
        scales = [_CharacterScale(key), _CharacterScale(response, alignment)]
    places = [[scale.place(m) for m in side.mentions] for scale, side in zip(scales, (key, response), strict=True)]
    if with_heads:
        places[1] = _with_heads(places[1], places[0], key, scales[0])
    return Positions(places[0], places[1], by_word, same_text)


def letters(text: str) -> str:
    """A text without what tokenisers change: white space and the shape of quotes."""
    return "".join(text.split()).translate(_PLAIN_QUOTES)


def _share_words(key: Labelled, response: Labelled, same_text: bool) -> bool:
    ours, theirs = ([word for word in side.words if not word.empty] for side in (key, response))
    if not ours or len(ours) != len(theirs):
        return False
    if same_text:
        return all(a.end - a.start == b.end - b.start for a, b in zip(ours, theirs, strict=True))
    # Systems often write placeholders for words, which the reference scorers allow.
    return all(a.sentence == b.sentence for a, b in zip(ours, theirs, strict=True))


def _runs(numbers: Sequence[int]) -> list[Span]:
    if numbers and numbers[-1] - numbers[0] == len(numbers) - 1:
        return [(numbers[0], numbers[-1] + 1)]
    groups = ([n for _, n in group] for _, group in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return [(group[0], group[-1] + 1) for group in groups]


class _WordScale:
    """Counts written words. Empty nodes stay off the scale, since a response may add its own."""

    def __init__(self, document: Labelled) -> None:
        self.words = document.words
        self.before = [0, *accumulate(not word.empty for word in self.words)]

    def word_start(self, position: int) -> int:
        return self.before[position]

    def place(self, mention: LabelledMention) -> Position:
        words, head = self.words, mention.head_word
        if self.before[-1] == len(words):
            return Position(tuple(_runs(mention.words)), (), head)
        runs = tuple(_runs([self.before[n] for n in mention.words if not words[n].empty]))
        empty_nodes = tuple((words[n].sentence, words[n].empty) for n in mention.words if words[n].empty)
        if head is None or not words[head].empty:
            return Position(runs, empty_nodes, None if head is None else self.before[head])
        node = words[head]
        governors = frozenset(((node.sentence, parent), relation) for parent, relation in node.dependencies)
        return Position(runs, empty_nodes, (node.sentence, node.empty), governors)


class _CharacterScale:
    """Counts the key's characters that are not white space. `alignment` gives the span there of each of our own."""

    def __init__(self, document: Labelled, alignment: Sequence[Span] | None = None) -> None:
        self.words = document.words
        self.before = [0, *accumulate(not character.isspace() for character in document.text)]
        self.alignment = alignment

    def word_start(self, position: int) -> int:
        return self.before[self.words[position].start]

    def _span(self, start: int, end: int) -> Span:
        start, end = self.before[start], self.before[end]
        if self.alignment and start < end:
            return self.alignment[start][0], self.alignment[end - 1][1]
        return start, end

    def place(self, mention: LabelledMention) -> Position:
        whole = self._span(mention.start, mention.end)
        if mention.zero:
            node = None if mention.head_word is None else self.words[mention.head_word]
            # The only zeros that samewho's own export holds are subjects.
            relation = node.dependencies[0][1] if node and node.dependencies else "nsubj"
            name = whole[0], node.empty if node else ""
            return Position((), (name,), name, frozenset([((whole[0], ""), relation)]))
        parts = _runs(mention.words)
        runs: tuple[Span, ...] = (whole,)
        if len(parts) > 1:
            written = ([word for word in self.words[start:end] if not word.empty] for start, end in parts)
            runs = tuple(self._span(part[0].start, part[-1].end) for part in written if part)
        return Position(runs, (), None if mention.head is None else self._span(mention.head, mention.end)[0])


def _align(key: Labelled, response: Labelled, key_letters: str, response_letters: str) -> list[Span]:
    limit = int(MOST_DIFFERENT * len(key_letters))
    distance = Levenshtein.distance(response_letters, key_letters, score_cutoff=limit, score_hint=64)
    if distance > limit:
        pairs = zip(key_letters, response_letters, strict=False)
        at = next((n for n, (a, b) in enumerate(pairs) if a != b), min(len(key_letters), len(response_letters)))
        raise InputError(
            f"Document {key.id!r} has another text in {response.source or 'the response'}: spaces aside, the key goes "
            f"on with {key_letters[at : at + 25]!r} where the response has {response_letters[at : at + 25]!r}, and "
            f"more than {MOST_DIFFERENT:.0%} differs. Run the system on the key's own text or tokens."
        )
    alignment: list[Span] = []
    for edit in Levenshtein.opcodes(response_letters, key_letters, score_hint=distance):
        if edit.tag == "delete":
            alignment += [(edit.dest_start, edit.dest_start)] * (edit.src_end - edit.src_start)
        elif edit.tag != "insert":
            alignment += ((n, n + 1) for n in range(edit.dest_start, edit.dest_end))
    return alignment


def _with_heads(
    places: Sequence[Position], key_places: Sequence[Position], key: Labelled, scale: _WordScale | _CharacterScale
) -> list[Position]:
    """A response's mention with no head takes that of the key's mention with its span, or else of the key's tree."""
    known = {place.runs: place.head for place in key_places if not place.is_zero}
    positions = [n for n, word in enumerate(key.words) if not word.empty]
    starts = [scale.word_start(n) for n in positions]

    def head(place: Position) -> int | EmptyNode | None:
        if place.runs in known:
            return known[place.runs]
        covered = (positions[max(bisect_right(starts, a) - 1, 0) : bisect_left(starts, b)] for a, b in place.runs)
        highest = highest_word([n for run in covered for n in run], key.words)
        return None if highest is None else scale.word_start(highest)

    return [place._replace(head=head(place)) if place.head is None else place for place in places]
