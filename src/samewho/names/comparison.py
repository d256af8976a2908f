"""The default matcher: which rules apply to two names, and what they find."""

from functools import lru_cache

from samewho.lexicon.addresses import ADDRESS
from samewho.lexicon.demonyms import place_codes
from samewho.lexicon.name_frequencies import shares
from samewho.lexicon.name_things import BODIES, CLUB_WORDS, GENERIC, PLACE_KINDS, QUALIFIERS
from samewho.lexicon.name_words import CONNECTORS, fold
from samewho.names.acronyms import initials
from samewho.names.calibration import APART, EQUAL, NameEvidence, judge
from samewho.names.people import compare_people
from samewho.names.person_name import Person, read_person
from samewho.names.result import Match, Relation
from samewho.names.thing_name import Thing, read_thing
from samewho.names.things import compare_things, is_a_chamber, is_clipped

_THING_WORDS = BODIES | GENERIC | PLACE_KINDS | QUALIFIERS | {"saint"}
_DROPPED_FREELY = GENERIC | CLUB_WORDS | PLACE_KINDS | {"award"}


class Name:
    """A name, with each reading of it made when it is first needed."""

    __slots__ = ("_looks_personal", "_person", "_place", "_thing", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self._person: Person | None = None
        self._thing: Thing | None = None
        self._place: Thing | None = None
        self._looks_personal: bool | None = None

    def person(self) -> Person:
        if self._person is None:
            self._person = read_person(self.text)
        return self._person

    def thing(self, type: str | None = None) -> Thing:
        if type == "LOC":
            if self._place is None:
                self._place = read_thing(self.text, is_place=True)
            return self._place
        if self._thing is None:
            self._thing = read_thing(self.text)
        return self._thing

    def may_be_personal(self) -> bool:
        """Nothing in it marks an organisation or a place. The last word may be a surname such as West or Banks."""
        thing, parts = self.thing(), self.person().parts
        if thing.legal or not (parts and thing.terms) or "&" in thing.words or "and" in thing.words:
            return False
        if len(parts) > 1 and "of" in thing.words and not (parts[0].is_given and parts[0].known):
            return False
        surname = parts[-1].text if parts[-1].known else None
        return not any(term.text in _THING_WORDS and term.text != surname for term in thing.terms[:-1]) and (
            surname is not None or thing.terms[-1].text not in _THING_WORDS
        )

    def _opens_like_a_person(self) -> bool:
        parts, terms = self.person().parts, self.thing().terms
        if len(parts) < 2:
            return False
        if parts[0].is_given and parts[0].known:
            return True
        if len(parts[0].text) == 1:  # J. Smith, unlike BBC America
            initials = "." in self.text or (len(parts) <= 3 and bool(parts[-1].surname))
            return initials and not terms[-1].ordinary
        if parts[0].given and not (terms[0].ordinary or terms[0].place):
            return bool(parts[-1].surname) or not terms[-1].ordinary
        return all(part.surname for part in parts) and not any(term.ordinary or term.place for term in terms)

    def looks_personal(self) -> bool:
        """It has a title, a generation, an initial or a given name, and nothing against it."""
        if self._looks_personal is None:
            person = self.person()
            marked = person.titled or person.nicknamed is not None or person.generation in ("jr", "sr")
            self._looks_personal = self.may_be_personal() and (
                marked or self._opens_like_a_person() or (bool(person.generation) and person.parts[0].is_given)
            )
        return self._looks_personal


read = lru_cache(maxsize=1 << 13)(Name)


def look_like_people(a: Name, b: Name) -> bool:
    return (a.looks_personal() or b.looks_personal()) and a.may_be_personal() and b.may_be_personal()


def shared_type(a: str | None, b: str | None) -> str | None:
    """The type under which to compare two names. Where taggers disagree, neither is trusted."""
    return a if a == b or b is None else b if a is None else None


def _is_an_address(name: str) -> bool:
    """Someone may be known by an e-mail address alone. Its parts are not those of a name."""
    return "@" in name and ADDRESS.fullmatch(name) is not None


def weigh(a: Name, b: Name, type: str | None) -> NameEvidence:
    """The rule that holds between two names, with its evidence. Without a type, the names' own look decides."""
    if a.text == b.text:
        return EQUAL
    if _is_an_address(a.text) or _is_an_address(b.text):
        return EQUAL if a.text.lower() == b.text.lower() else APART
    if type == "PER" or (type is None and look_like_people(a, b)):
        first, second = a.person(), b.person()
        if first.parts and second.parts:
            found = compare_people(first, second)
            # A firm may be named after a person, and two letters are too few to stand for one.
            if type or found.relation != "different" or max(len(a.thing().acronym), len(b.thing().acronym)) < 3:
                return found
    one, other = a.thing(type), b.thing(type)
    if one.terms and other.terms:
        return compare_things(one, other, type)
    return EQUAL if fold(a.text).split() == fold(b.text).split() else APART


def compare(a: str, b: str, type: str | None = None) -> Match:
    """Compares two names by the rules alone, unchecked. Those of both languages always apply, as texts mix names."""
    return judge(weigh(read(a), read(b), type))


def relation(a: str, b: str, type: str | None = None) -> Relation:
    """How `a` stands to `b`; see `Match`."""
    return compare(a, b, type).relation


def is_everyday(name: str) -> bool:
    """Whether a name is made of words, places and surnames that others have too, as Chelsea is and Yukos is not."""
    thing = read(name).thing()
    return len(thing.joined) < 4 or all(t.ordinary or t.place or t.text in shares("surname") for t in thing.terms)


def looks_personal(name: str) -> bool:
    return read(name).looks_personal()


def is_plain_short_form(short: str, long: str) -> bool:
    """Whether a thing's name lost only words for its kind, as in Labour (Party), or is not a piece of the longer."""
    kept, whole = (set(read(name).thing().texts) for name in (short, long))
    return not kept < whole or whole - kept <= _DROPPED_FREELY or is_a_chamber(read(long).thing())


def dropped_place(short: str, long: str) -> str:
    """The code of the place that is all that the longer name adds: "US" for Congress and United States Congress."""
    kept, whole = (read(name).thing().words for name in (short, long))
    rest = [word for word in whole if word not in kept and word not in CONNECTORS]
    return place_codes().get(" ".join(rest), "")


def is_initials(short: str, long: str) -> bool:
    """Whether an acronym is just the first letters of the name's words, in their order."""
    return read(short).thing().acronym in initials(read(long).thing().words)


def generation(name: str) -> str:
    """Of a person's name: "jr", "sr", a regnal number in digits, or nothing."""
    return read(name).person().generation


def is_clipped_form(short: str, long: str) -> bool:
    """As Lib Dems is of Liberal Democrats."""
    return is_clipped(read(short).thing(), read(long).thing())


def normal_form(name: str, type: str | None = None) -> str:
    """A key that is equal for trivial respellings: case, accents, spaces, dots, articles, titles and legal forms."""
    if _is_an_address(name):
        return name.lower()
    parsed = read(name)
    if type == "PER" or (type is None and parsed.looks_personal()):
        person = parsed.person()
        form = f"{person.joined} {person.generation}"
    else:
        form = parsed.thing(type).joined
    return form.strip() or " ".join(fold(name).split())
