"""How many people or things can be expected to bear a name."""

import math

from samewho.lexicon.name_frequencies import shares
from samewho.names.comparison import read
from samewho.names.person_name import UNLISTED, Person
from samewho.names.thing_name import Thing

# The people of the United States. Spain's shares are applied to as many, who stand for all who speak Spanish.
_PEOPLE = 330_000_000
# The organisations and places that a text might name: a round figure, not a count.
_THINGS = 100_000
# Two names have the same initial about this often.
_INITIAL = 1 / 15
# The logarithm of a thousand bearers. A judgement: no labelled data has addresses.
_MANY = 3.0


def _people(person: Person) -> float:
    """The parts are taken to be independent."""
    if len(person.parts) == 1 and len(person.parts[0].text) > 1:
        share = max(person.parts[0].given + person.parts[0].surname, UNLISTED)
    else:
        share = math.prod(
            _INITIAL if len(part.text) == 1 else max(part.given, part.surname, UNLISTED) for part in person.parts
        )
    if person.generation.isdigit() and all(part.is_given for part in person.parts):
        return 1.0  # a monarch or a pope: a few at most
    return _PEOPLE * share * (_INITIAL if person.generation else 1.0)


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


def ambiguity(name: str, type: str | None = None) -> float:
    """Log10 of how many bear the name, this bearer included: 0 for a unique name, and 4.7 for John Smith."""
    parsed = read(name)
    person = parsed.person()
    bare_name = len(person.parts) == 1 and person.parts[0].known and not parsed.thing().acronym
    if type == "PER" or (type is None and (bare_name or parsed.looks_personal())):
        return math.log10(1 + _people(person))
    return math.log10(1 + _things(parsed.thing(type)))


def has_many_bearers(name: str) -> bool:
    """Whether two addresses under this name are likelier two people's than one person's two."""
    return " " not in name or ambiguity(name, "PER") >= _MANY
