"""What a document says of the named things in it: all that clustering and knowledge bases get to see."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from samewho.core.text import EntityType, Gender, Lang

# Up to this many names, going through them is quicker than indexing them.
_SMALL_CAST = 100


@dataclass(frozen=True, slots=True, kw_only=True)
class Chain:
    """A chain that has a name. `number` is the `chain` of its mentions, and `start` the offset of the first."""

    number: int
    start: int
    # Each spelling, with its number of mentions.
    names: dict[str, int]
    type: EntityType
    gender: Gender | None = None
    mention_count: int = 1
    # The numbers of the sentences that mention it.
    sentences: tuple[int, ...] = ()
    # Titles, appositives, predicates and descriptions: "prime minister", "finance chief of Brightmoor Steel".
    descriptions: tuple[str, ...] = ()
    # Other names that the text gives it in brackets: "Northern Canal Trust (NCT)".
    also: tuple[str, ...] = ()
    # The place that follows it after a comma: "Paris, Texas".
    within: str = ""
    # Whether the name is a demonym, such as "Kenyan".
    adjective: bool = False
    # Whether its names were tagged with different types. `type` is then the commonest.
    disputed: bool = False
    # Whether it is a team that goes by its town or country: "Wales beat England".
    team: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Link:
    """The best match in a knowledge base, and how sure it is, from 0 to 1."""

    id: str
    confidence: float
    name: str = ""
    description: str = ""
    type: EntityType | None = None
    gender: Gender | None = None
    # What CROCS adds to a summary: categories, titles and aliases.
    labels: tuple[str, ...] = ()
    # For a place that the gazetteer knows, the code of its country.
    country: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    """One named thing in one document: the chains that share its name, taken together. CROCS's "mention group"."""

    document: str
    start: int
    lang: Lang
    chains: tuple[int, ...]
    # The fullest of `names`.
    name: str
    names: dict[str, int]
    type: EntityType
    gender: Gender | None = None
    mention_count: int = 1
    sentences: tuple[int, ...] = ()
    descriptions: tuple[str, ...] = ()
    # The place after a comma or, for a name such as "the Senate", the code of the country that the document is about.
    within: str = ""
    adjective: bool = False
    disputed: bool = False
    team: bool = False
    link: Link | None = None


@dataclass(frozen=True, slots=True)
class Context:
    """A document as clustering sees it: the terms of each sentence, and the summaries of all that it names."""

    sentences: list[list[str]] = field(default_factory=list)
    summaries: list[Summary] = field(default_factory=list)


class Neighbour(NamedTuple):
    """Another named thing of the same document, with the confidence and the labels of its match in a knowledge base."""

    name: str
    sentences: Sequence[int]
    confidence: float = 0.0
    labels: Sequence[str] = ()


class Cast(tuple[Neighbour, ...]):
    """All that a document names. Its members share one, so that a register of names is indexed once."""

    @cached_property
    def by_sentence(self) -> dict[int, list[int]]:
        places: dict[int, list[int]] = {}
        for place, neighbour in enumerate(self):
            for sentence in neighbour.sentences:
                places.setdefault(sentence, []).append(place)
        return places


class Lines(Sequence[Sequence[str]]):
    """The terms of each sentence, kept as a line until they are asked for."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, number: Any) -> Any:
        return self._lines[number].split()

    @staticmethod
    def of(sentences: Sequence[Sequence[str]]) -> list[str]:
        return sentences._lines if type(sentences) is Lines else list(map(" ".join, sentences))


@dataclass(frozen=True, slots=True)
class Member:
    """A summary to be clustered, with the terms of every sentence of its document, and all that the document names."""

    summary: Summary
    sentences: Sequence[Sequence[str]]
    cast: Sequence[Neighbour] = ()

    def named_in(self, sentences: Iterable[int]) -> list[Neighbour]:
        if len(self.cast) <= _SMALL_CAST:
            wanted = set(sentences)
            return [other for other in self.cast if not wanted.isdisjoint(other.sentences)]
        index = (self.cast if isinstance(self.cast, Cast) else Cast(self.cast)).by_sentence
        return [self.cast[place] for place in sorted({place for n in sentences for place in index.get(n, ())})]


@dataclass(frozen=True, slots=True, eq=False, weakref_slot=True)
class Statistics:
    """The number of documents in a corpus, and how many hold each term. A term that only one holds is left out."""

    documents: int
    frequencies: Mapping[str, int]

    def idf(self, term: str) -> float:
        return math.log((self.documents + 1) / (self.frequencies.get(term, 1) + 0.5))
