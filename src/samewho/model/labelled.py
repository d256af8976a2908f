"""Documents whose chains are known: what scoring compares and what training learns from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Word(NamedTuple):
    """A word of a corpus, and its place in the document's text.

    An empty node (a word that is understood but not written) has the span of the word that governs it. The words of a
    contraction that cannot be cut in two (`del`: de, el) share its span.
    """

    start: int
    end: int
    sentence: int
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


@dataclass(frozen=True, slots=True, kw_only=True)
class Labelled:
    """A text and its mentions, by start and then longest first. `words` is empty where the source has no tokens."""

    id: str
    text: str
    mentions: tuple[LabelledMention, ...] = ()
    words: tuple[Word, ...] = ()
    source: str = ""
