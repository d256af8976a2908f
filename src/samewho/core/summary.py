"""What a document says of the named things in it: all that clustering and knowledge bases get to see."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from samewho.core.text import EntityType, Gender, Lang

# Up to this many names, going through them is quicker than indexing them.
_FEW_NEIGHBOURS = 100
# A short form is compared with this many clusters of longer names, those with the most documents.
MOST_OWNERS = 200


class Passage(NamedTuple):
    """A paragraph or a header of an e-mail. Wherever it is quoted, it has the same digest."""

    start: int
    end: int
    digest: str
    quoted: bool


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
    # Whether its name tells it from a relative with a fuller one: Mrs. Harrow, Diego Jr.
    told_apart: bool = False
    # In an e-mail: its name in a header, its own addresses, and the passages that mention it.
    header_name: str = ""
    addresses: tuple[str, ...] = ()
    passages: tuple[Passage, ...] = ()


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

    @property
    def features(self) -> tuple[str, ...]:
        """All that CROCS takes from a knowledge base."""
        return (*self.labels, self.gender) if self.gender else self.labels


# Never changed, but not frozen: clustering makes millions, and a frozen one takes three times as long to make.
@dataclass(slots=True, kw_only=True)
class Summary:
    """One named thing in one document: the chains that share its name, taken together. CROCS's "mention group"."""

    document: str
    start: int
    lang: Lang
    chains: tuple[int, ...]
    # The fullest of `names` or, where there is none, the first description.
    name: str
    names: dict[str, int]
    type: EntityType
    # The user's own word for its type, where that is none of ours.
    label: str | None = None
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
    # The id and the confidence of its best match, where that falls short of being a link.
    guess: tuple[str, float] | None = None
    # The code of the country that its document is mostly about.
    country: str = ""
    # Whether it begins on a page whose text is OCR's, so that its name may be misread.
    by_ocr: bool = False
    addresses: tuple[str, ...] = ()
    passages: tuple[Passage, ...] = ()


@dataclass(frozen=True, slots=True)
class Context:
    """A document as clustering sees it: the terms of each sentence, and the summaries of all that it names."""

    sentences: list[list[str]] = field(default_factory=list)
    summaries: list[Summary] = field(default_factory=list)
    # Further names in it, which are evidence on the summaries and are not clustered themselves.
    bystanders: list[Summary] = field(default_factory=list)

    def places_by_chain(self) -> dict[int, int]:
        """Where in `summaries` each named chain is."""
        return {chain: n for n, summary in enumerate(self.summaries) for chain in summary.chains}


class Neighbour(NamedTuple):
    """Another named thing of the same document, with the confidence and the labels of its match in a knowledge base."""

    name: str
    sentences: Sequence[int]
    confidence: float = 0.0
    labels: Sequence[str] = ()


class Neighbours(tuple[Neighbour, ...]):
    """All that a document names. Its members share one, so that a register of names is indexed once."""

    @cached_property
    def by_sentence(self) -> dict[int, list[int]]:
        places: dict[int, list[int]] = {}
        for place, neighbour in enumerate(self):
            for sentence in neighbour.sentences:
                places.setdefault(sentence, []).append(place)
        return places


@dataclass(frozen=True, slots=True)
class Member:
    """A summary in a block, with what clustering reads of its document."""

    summary: Summary
    # The terms of each sentence, with spaces between.
    sentences: Sequence[str]
    neighbours: Sequence[Neighbour] = ()

    def named_in(self, sentences: Iterable[int]) -> list[Neighbour]:
        neighbours = self.neighbours
        if len(neighbours) <= _FEW_NEIGHBOURS:
            wanted = set(sentences)
            return [other for other in neighbours if not wanted.isdisjoint(other.sentences)]
        index = (neighbours if isinstance(neighbours, Neighbours) else Neighbours(neighbours)).by_sentence
        return [neighbours[place] for place in sorted({place for n in sentences for place in index.get(n, ())})]


class Cluster(NamedTuple):
    """Members that are one entity, with the confidence in each, and the match in a knowledge base that they share.

    A member is known by its place in the block or, in a store, by its summary's number.
    """

    members: list[int]
    confidences: list[float]
    kb_id: str | None = None


@dataclass(frozen=True, slots=True, eq=False, weakref_slot=True)
class Statistics:
    """The number of documents in a corpus, and how many hold each term. A term that only one holds is left out."""

    documents: int
    frequencies: Mapping[str, int]
    # The words that many of its people's names hold; see `names.shares_in_corpus`.
    name_shares: Mapping[str, float] = field(default_factory=dict)

    def idf(self, term: str) -> float:
        return math.log((self.documents + 1) / (self.frequencies.get(term, 1) + 0.5))
