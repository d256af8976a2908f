"""The one record that every knowledge base is read into."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from functools import lru_cache
from itertools import chain
from operator import attrgetter, itemgetter
from typing import Any, Literal, NamedTuple

from samewho.core import EntityType, Gender
from samewho.lexicon.name_words import fold

# Wikidata's code for a name that holds in every language.
ANY_LANGUAGE = "mul"

# About a thousand cities have this many names.
RENOWNED = 45

PlaceKind = Literal["continent", "country", "region", "county", "city"]

_WORD = re.compile(r"[^\W_]+")
_SHORT_FORMS = {"st": "saint", "ste": "sainte", "mt": "mount", "ft": "fort", "the": ""}
# Ids that mean the same in every file: Wikidata's, and those with a scheme, such as "geonames:2988507".
_GLOBAL_ID = re.compile(r"(Q)\d+$|([a-z][\w.-]*):")


class Place(NamedTuple):
    """Where a place of the gazetteer lies. `region` includes its country: "US.TX"."""

    kind: PlaceKind
    country: str = ""
    region: str = ""
    latitude: float = 0.0
    longitude: float = 0.0
    capital: bool = False
    # The main language of its country.
    lang: str = ""
    # How many names the world's languages have for it, which tells Oxford's renown better than its size does.
    exonyms: int = 0

    @property
    def renowned(self) -> bool:
        return self.capital or self.exonyms >= RENOWNED


@dataclass(slots=True, kw_only=True, eq=False)
class Record:
    id: str
    # By language: the usual name, and the other names.
    names: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, list[str]] = field(default_factory=dict)
    # Those that a watch list marks as too vague to go by: a nickname, or a lone surname.
    weak_aliases: list[str] = field(default_factory=list)
    type: EntityType | None = None
    # Classes and occupations, and offices held.
    categories: list[str] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)
    description: str = ""
    gender: Gender | None = None
    # Best given as a number of Wikipedia editions; 0 if unknown. For a place of the gazetteer, its population.
    popularity: float = 0
    # The title of its article in the English Wikipedia, and its ids in other knowledge bases.
    wikipedia: str = ""
    same_as: list[str] = field(default_factory=list)
    demonyms: dict[str, list[str]] = field(default_factory=dict)
    place: Place | None = None

    @property
    def name(self) -> str:
        return self.names.get("en") or self.names.get(ANY_LANGUAGE) or next(iter(self.spellings()), "")

    def spellings(self) -> list[str]:
        return [*self.names.values(), *chain.from_iterable(self.aliases.values())]

    def identifiers(self) -> list[str]:
        """The keys by which another knowledge base may know the same thing."""
        own = [self.id] if id_scheme(self.id) else []
        return own + self.same_as + ([f"wikipedia:{self.wikipedia}"] if self.wikipedia else [])

    def absorb(self, other: "Record") -> None:
        """Adds what another record says of the same thing. Where they differ, this one stands."""
        for lang, name in other.names.items():
            if self.names.setdefault(lang, name) != name:
                self.aliases[lang] = unique([*self.aliases.get(lang, ()), name])
        for lang, aliases in other.aliases.items():
            self.aliases[lang] = unique([*self.aliases.get(lang, ()), *aliases])
        self.weak_aliases = unique(self.weak_aliases + other.weak_aliases)
        self.categories = unique(self.categories + other.categories)
        self.titles = unique(self.titles + other.titles)
        self.same_as = unique(self.same_as + other.same_as + ([other.id] if other.id != self.id else []))
        self.type = self.type or other.type
        self.description = self.description or other.description
        self.gender = self.gender or other.gender
        self.wikipedia = self.wikipedia or other.wikipedia
        self.popularity = max(self.popularity, other.popularity)

    def as_json(self) -> dict[str, Any]:
        return dict(filter(itemgetter(1), zip(_FIELDS, _values(self), strict=True)))

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Record":
        record = cls(**data)
        if record.place:
            record.place = Place(*record.place)
        return record


_FIELDS = tuple(each.name for each in fields(Record))
_values = attrgetter(*_FIELDS)
dump_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def unique(texts: Iterable[str]) -> list[str]:
    return [text for text in dict.fromkeys(texts) if text]


def id_scheme(id: str) -> str:
    """The knowledge base that an id belongs to; empty for an id of the user's own."""
    found = _GLOBAL_ID.match(id)
    return found[1] or found[2] if found else ""


@lru_cache(maxsize=1 << 13)
def name_key(name: str) -> str:
    """A name without case, accents, spaces or punctuation, so that "EE. UU." is "EEUU". Indexes store these keys."""
    words = _WORD.findall(fold(name).replace("&", " and ").removesuffix("'s"))
    if len(words) > 1:
        words[0] = _SHORT_FORMS.get(words[0], words[0])
    return "".join(words)
