"""Documents whose chains are known: what scoring compares and what training learns from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

ROOT = -1


class Word(NamedTuple):
    """A word of a corpus, and its place in the document's text.

    An empty node (a word that is understood but not written) has the span of the word that governs it. The words of a
    contraction that cannot be cut in two (`del`: de, el) share its span.
    """

    start: int
    end: int
    sentence: int
    # The position of its parent among the document's words: ROOT at the top of a tree, None where there is no tree.
    parent: int | None = None
    # The Universal Dependencies part of speech and relation to the parent.
    tag: str = ""
    relation: str = ""
    # CoNLL-U's id of an empty node ("7.1"), and its enhanced dependencies as (parent's id, relation).
    empty: str = ""
    dependencies: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class LabelledMention:
    """A mention at [start, end) of the text, whose head word starts at `head`, where the source tells.

    A zero mention has the span of its governing word. `words` and `head_word` are positions in the document's `words`;
    only they show the gaps of a discontinuous mention.
    """

    start: int
    end: int
    chain: str
    head: int | None = None
    zero: bool = False
    attributes: Mapping[str, str] = field(default_factory=dict, hash=False)
    words: tuple[int, ...] = ()
    head_word: int | None = None
    # The proper name that heads the mention, where it has one and the source tells.
    name_span: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Labelled:
    """A text and its mentions, by start and then longest first. `words` is empty where the source has no tokens."""

    id: str
    text: str
    mentions: tuple[LabelledMention, ...] = ()
    words: tuple[Word, ...] = ()
    source: str = ""
    is_corefud: bool = False


class OwnTokens(NamedTuple):
    """A labelled file's lines for one document, without their chains, and the word of each row."""

    lines: Sequence[str]
    words: Sequence[Word]


def highest_word(positions: Sequence[int], words: Sequence[Word]) -> int | None:
    """The head of a phrase: the first of its words that lie nearest the root. None where there is no tree to tell."""
    if len(positions) == 1:
        return positions[0]
    inside = set(positions)
    tops = [n for n in positions if words[n].parent is not None and words[n].parent not in inside]
    return min(tops, key=lambda n: (words[n].tag == "PUNCT", _depth(n, words)), default=None)


def _depth(position: int, words: Sequence[Word]) -> int:
    seen = {position}
    while (parent := words[position].parent) is not None and parent != ROOT and parent not in seen:
        seen.add(position := parent)
    return len(seen)
