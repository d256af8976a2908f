"""How many people or things can be expected to bear a name."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from samewho.lexicon.name_frequencies import given_name_share, regional_shares, shares, surname_share
from samewho.names.comparison import read
from samewho.names.person_name import UNLISTED, NamePart, Person
from samewho.names.thing_name import Thing

# The people of the United States. Every region's shares are applied to as many, so that a name counts by how common
# it is among its own people, however many they are.
_PEOPLE = 330_000_000
# A region's table ends where a name has about a hundred times this share. The table of the US and Spain goes far lower.
_UNLISTED_IN_A_REGION = 1e-5
_FAR_COMMONER = 10
# That of José García. A product above it comes of taking two surnames for a given name and a surname.
_COMMONEST_FULL_NAME = 1e-3
# Where a given name is two syllables, and the largest share of a syllable.
_OF_SYLLABLES, _SYLLABLE = ("chinese", "korean"), 0.02
# The organisations and places that a text might name: a round figure, not a count.
_THINGS = 100_000
# Two names have the same initial about this often.
_INITIAL = 1 / 15
# The logarithm of thirty bearers.
_FEW = 1.5
# The logarithm of a thousand bearers. A judgement: no labelled data has addresses.
_MANY = 3.0
# A corpus shows a word to be a common name once so many different names hold it, which is more than a family.
_SEEN_OFTEN = 4
# Its names count as a part of so many more, so that a few in a small corpus do not pass for a large share.
_UNSEEN_NAMES = 1000


def _share_in(region: str, part: NamePart) -> float:
    """Of the people of a region, whose table has only its commonest names."""
    if len(part.text) == 1:
        return _INITIAL
    table = regional_shares()
    if share := table.get(part.text, {}).get(region):
        return share
    # Xiaoming is Xiao and Ming.
    halves = ((part.text[:cut], part.text[cut:]) for cut in range(2, len(part.text) - 1) if region in _OF_SYLLABLES)
    compounds = (math.prod(min(table.get(half, {}).get(region, 0.0), _SYLLABLE) for half in two) for two in halves)
    return max([UNLISTED if part.known else _UNLISTED_IN_A_REGION, *compounds])


def _regional_share(parts: Sequence[NamePart]) -> float:
    """In the region where it is largest. A region counts only if a part is far commoner there: not so with John."""
    regions = {
        region
        for part in parts
        for region, share in regional_shares().get(part.text, {}).items()
        if share > _FAR_COMMONER * (part.given + part.surname)
    }
    found = (math.prod(_share_in(region, part) for part in parts) for region in regions)
    return min(max(found, default=0.0), 1.0 if len(parts) == 1 else _COMMONEST_FULL_NAME)


def _people(person: Person) -> float:
    """The parts are taken to be independent."""
    if person.generation.isdigit() and all(part.is_given for part in person.parts):
        return 1.0  # a monarch or a pope: a few at most
    if len(person.parts) == 1 and len(person.parts[0].text) > 1:
        share = max(person.parts[0].given + person.parts[0].surname, UNLISTED)
    else:
        share = math.prod(
            _INITIAL if len(part.text) == 1 else max(part.given, part.surname, UNLISTED) for part in person.parts
        )
    return _PEOPLE * max(share, _regional_share(person.parts)) * (_INITIAL if person.generation else 1.0)


def _things(thing: Thing) -> float:
    """The rarest word counts in full, and the others by half, since the words of a name tend to come together."""
    if thing.acronym and thing.upper:
        return _THINGS * _INITIAL ** len(thing.acronym)
    # A proper word is frequent in names when its one owner is famous. What makes it ambiguous is being a surname.
    word_shares = sorted(
        10**-term.rarity if term.ordinary or term.number else max(shares("surname").get(term.text, 0.0), UNLISTED)
        for term in thing.terms
    )
    return _THINGS * word_shares[0] * math.sqrt(math.prod(word_shares[1:])) if word_shares else _THINGS


def shares_in_corpus(people: Iterable[str]) -> dict[str, float]:
    """The share of each word that is far commoner among a corpus's distinct names than our tables say."""
    full = [parts for name in people if len(parts := read(name).person().parts) > 1]
    counts = Counter(text for parts in full for text in {part.text for part in parts} if len(text) > 1)
    often = {text: (count - 1) / (len(full) + _UNSEEN_NAMES) for text, count in counts.items() if count >= _SEEN_OFTEN}
    listed = {text: given_name_share(text) + surname_share(text) for text in often}
    return {text: round(share, 5) for text, share in sorted(often.items()) if share > _FAR_COMMONER * listed[text]}


def ambiguity(name: str, type: str | None = None, corpus: Mapping[str, float] | None = None) -> float:
    """Log10 of how many bear the name, this bearer included: 0 for a unique name, and 4.7 for John Smith.

    `corpus` is from `shares_in_corpus`. It counts where it has every part of a full name.
    """
    parsed = read(name)
    person = parsed.person()
    bare_name = len(person.parts) == 1 and person.parts[0].known and not parsed.thing().acronym
    if type == "PER" or (type is None and (bare_name or parsed.looks_personal())):
        seen = math.prod(corpus.get(each.text, 0.0) for each in person.parts) if corpus and person.parts[1:] else 0.0
        return math.log10(1 + max(_people(person), _PEOPLE * min(seen, _COMMONEST_FULL_NAME)))
    return math.log10(1 + _things(parsed.thing(type)))


def is_known_to_be_rare(name: str, type: str | None) -> bool:
    """A person's name of which the tables have no part may be common somewhere."""
    parts = read(name).person().parts
    listed = type != "PER" or any(part.given or part.surname or part.text in regional_shares() for part in parts)
    return listed and ambiguity(name, type) < _FEW


def has_many_bearers(name: str) -> bool:
    """Whether two addresses under this name are likelier two people's than one person's two."""
    return " " not in name or ambiguity(name, "PER") >= _MANY
