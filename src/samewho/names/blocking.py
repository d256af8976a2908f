"""The keys that bring together names that may match.

A name has anchors, which any fuller form of it holds ("blair" for Blair, "toni blair" for Tony Blair), and offers: the
anchors of all that could be its shorter forms. Two names are candidates when one's anchor is the other's offer. So two
men who only share a surname are never compared.
"""

import zlib
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from samewho.lexicon.name_things import GENERIC
from samewho.lexicon.name_variants import REGNAL_NAMES
from samewho.names import acronyms
from samewho.names.comparison import Name, read
from samewho.names.pairs import Aliases, plain
from samewho.names.people import regnal
from samewho.names.person_name import NamePart, Person, part
from samewho.names.thing_name import Term, Thing
from samewho.names.things import CLIPPED, foreign_acronym, is_a_chamber
from samewho.names.words import END, MAX_WORDS, SHORTEST_LONE_SLIP, NameWord

# Stored keys must be rebuilt when this changes.
KEYS_VERSION = 8
# A long name offers the pairs among this many of its words.
_PAIRED = 6
_LONGEST_SLIP = 20


def _pair(a: str, b: str) -> str:
    return f"{a} {b}" if a < b else f"{b} {a}"


@lru_cache(maxsize=1 << 13)
def _near(word: NameWord) -> tuple[str, ...]:
    """Two words that are one edit apart share one of these."""
    if not 3 <= len(word.text) <= _LONGEST_SLIP:
        return ()
    return (f"~{word.sound}", *{f"~{word.sound[:n]}{word.sound[n + 1 :]}" for n in range(len(word.sound))})


def _lone_slips(word: NameWord) -> tuple[str, ...]:
    return _near(word) if len(word.text) >= SHORTEST_LONE_SLIP else ()


def _surname_slips(first: NameWord, last: NameWord) -> list[str]:
    """Beside a common word the keys must be narrow, and the rules allow one edit only."""
    if first.known or len(last.sound) < 2 * END:
        return [first.sound + variant for variant in _near(last)]
    return [f"{first.sound} {last.sound[:END]}~", f"{first.sound} ~{last.sound[-END:]}"]


def _given_name_slips(first: NameWord, last: NameWord) -> list[str]:
    if last.known:
        return [f"{variant} {last.sound}" for variant in _near(first)]
    return [f"{first.sound[:2]}~ {last.sound}", f"~{first.sound[-2:]} {last.sound}"]


def _double_slips(first: NameWord, last: NameWord) -> list[str]:
    if first.known and last.known:
        return []
    opening, ending = last.sound[: END + 1], last.sound[-END - 1 :]
    given = first.sound[:END]
    return [f"{given}~ {opening}~", f"{given}~ ~{ending}", f"~{first.sound[-END:]} {opening}~"]


@lru_cache(maxsize=1 << 13)
def _given_forms(first: NamePart) -> tuple[str, ...]:
    return (first.sound, *(part(full).sound for full in first.stands_for))


def _whole_name_keys(person: Person) -> list[str]:
    first, last = person.parts[0], person.parts[-1]
    sounds = [each.sound for each in person.parts]
    found = list({"=" + person.joined, "=" + "".join(sounds), "=" + "".join(sorted(sounds))})
    if person.generation.isdigit():
        found.append(f"={regnal(person)}")
    if not last.known and first.text in REGNAL_NAMES:
        found.append(f"{part(REGNAL_NAMES[first.text]).sound} {last.sound}")
    if person.nicknamed:
        found.append(f"{person.nicknamed.parts[0].sound} {last.sound}")
    return found


def _person_keys(person: Person) -> tuple[list[str], list[str]]:
    """Anchors and offers."""
    parts = person.parts if len(person.parts) <= _PAIRED else (*person.parts[: _PAIRED - 2], *person.parts[-2:])
    first, last = parts[0], parts[-1]
    own = _whole_name_keys(person)
    offered = [*own, last.sound, *_lone_slips(last)]
    if len(parts) == 1:
        own += [first.sound, *(() if first.known else _lone_slips(first))] if len(first.text) > 1 else []
        return [*own, f"#{person.joined}"] if person.acronym else own, offered
    for each in person.parts[:-1]:
        if person.generation or not (each.is_given and each.known):
            offered.append(each.sound)
    for place, given in enumerate(parts[:-1], 1):
        for form in (given.text[0], *_given_forms(given)):
            for number, later in enumerate(parts[place:], place):
                offered.append(f"{form} {later.sound}")
                for middle in parts[place:number]:
                    offered.append(f"{form} {middle.text[0]} {later.sound}")
    if len(parts) > 2:
        offered.append("#" + "".join([each.text[0] for each in parts]))
    between = f" {parts[1].text[0]} " if len(parts) > 2 and len(first.text) > 1 else " "
    for form in _given_forms(first):
        own.append(form + between + last.sound)
    surname, given_name, both = _surname_slips(first, last), _given_name_slips(first, last), _double_slips(first, last)
    offered += surname + given_name + both
    if len(first.text) > 1 and not (first.known and last.known):
        own += given_name if last.known else surname + given_name if first.known else surname + given_name + both
    return own, offered


def _by_rarity(thing: Thing) -> list[Term]:
    return sorted(thing.terms, key=lambda term: (-term.rarity, term.key))


def _phrase_slips(thing: Thing) -> list[str]:
    sounds = [term.sound for term in thing.terms]
    return ["<" + " ".join(sorted([s[:END] for s in sounds])), ">" + " ".join(sorted([s[-END:] for s in sounds]))]


def _part_initials(thing: Thing) -> str:
    """The same for "UC Davis" and "University of California, Davis"."""
    return "^" + "".join([term.text if term.text in thing.upper else term.text[0] for term in thing.terms])


def _clipped(thing: Thing) -> list[str]:
    return ["%" + " ".join([text[:CLIPPED] for text in thing.texts])] if len(thing.texts) == 2 else []


def _whole_thing_keys(thing: Thing) -> list[str]:
    found = ["=" + thing.joined, "=" + "".join(thing.words), "=" + "".join([term.sound for term in thing.terms])]
    return [*found, f"={thing.joined}s"] if thing.possessive else found


def _thing_anchors(thing: Thing) -> list[str]:
    found = _whole_thing_keys(thing)
    if thing.acronym:
        found.append(f"#{thing.acronym}")
        if thing.upper and len(thing.acronym) >= acronyms.OPENING:
            found.append(f"#{thing.acronym[: acronyms.OPENING]}~")
    if len(thing.terms) == 1:
        term = thing.terms[0]
        found += [term.sound, *(() if term.known else _near(term) if thing.legal else _lone_slips(term))]
    elif thing.mask:
        rarest = _by_rarity(thing)
        found.append(_pair(rarest[0].key, rarest[1].key))
        if any(len(text.removesuffix("s")) <= CLIPPED + 1 for text in thing.texts):
            found += _clipped(thing)
        if not all(term.known for term in thing.terms):
            found += _phrase_slips(thing)
        if thing.upper:
            written_out = [term.key for term in rarest if term.text not in thing.upper]
            if len(written_out) > 1:
                found.append(_pair(written_out[0], written_out[1]))
            elif written_out:
                found.append(f"{_part_initials(thing)} {written_out[0]}")
    return found


def _thing_offers(thing: Thing) -> list[str]:
    found = _whole_thing_keys(thing)
    if len(thing.words) > MAX_WORDS:
        return found
    # A common word stands for the whole name only beside words such as "Group".
    telling = [term for term in thing.terms if term.text not in GENERIC]
    if thing.comma == 1:
        found.append(thing.terms[0].sound)  # Bend, for "Bend, Oregon"
    any_word = len(telling) <= 1 or is_a_chamber(thing)
    found += [term.sound for term in thing.terms if any_word or not term.ordinary or term.text in thing.upper]
    found += [f"#{letters}" for letters in acronyms.initials(thing.words)]
    found += [f"#{letters}~" for letters in acronyms.openings(thing.words)]
    if len(thing.terms) == 1:
        return [*found, *_near(thing.terms[0])]
    found += [_pair(a.key, b.key) for a, b in combinations(_by_rarity(thing)[:_PAIRED], 2)]
    found += _phrase_slips(thing) + _clipped(thing)
    if len(thing.terms) > 2:
        letters = _part_initials(thing)
        found += [f"{letters} {thing.terms[0].key}", f"{letters} {thing.terms[-1].key}"]
        if foreign := foreign_acronym(thing):
            found.append(f"#{foreign}")
    return found


def _readings(name: Name, type: str | None) -> tuple[Person | None, Thing | None]:
    """A name without a type may be compared either way, so it has the keys of both."""
    person = name.person() if type == "PER" or (type is None and name.may_be_personal()) else None
    thing = name.thing(type) if type != "PER" else None
    return person if person and person.parts else None, thing if thing and thing.terms else None


def anchors_and_offers(name: Name, type: str | None, aliases: Aliases | None = None) -> tuple[list[str], list[str]]:
    """A key may come more than once."""
    person, thing = _readings(name, type)
    own, offered = _person_keys(person) if person else ([], [])
    if thing:
        own += _thing_anchors(thing)
        offered += _thing_offers(thing)
    if not own:
        own, offered = [f"={plain(name.text)}"], [f"={plain(name.text)}"]
    paired, partners = alias_keys(name.text, aliases)
    return own + paired, offered + partners


def alias_keys(name: str, aliases: Aliases | None) -> tuple[list[str], list[str]]:
    """The anchors and offers by which the user's pairs meet."""
    partners = aliases.partners(name) if aliases else ()
    return [f"@{plain(name)}"] if partners else [], [f"@{partner}" for partner in partners]


class Keys(NamedTuple):
    """Name b is a candidate for name a when a key in `a.lookup` is in `b.filed`. That holds both ways or neither."""

    filed: tuple[str, ...]
    lookup: tuple[str, ...]

    @classmethod
    def of(cls, anchors: Iterable[str], offers: Iterable[str]) -> "Keys":
        """In the form in which one table holds both."""
        own, offered = sorted(set(anchors)), sorted(set(offers))
        return cls(
            filed=(*(f"a:{key}" for key in own), *(f"o:{key}" for key in offered)),
            lookup=(*(f"a:{key}" for key in offered), *(f"o:{key}" for key in own)),
        )


def keys(name: str, type: str | None = None, aliases: Aliases | None = None) -> Keys:
    return Keys.of(*anchors_and_offers(read(name), type, aliases))


def hashed(keys: Iterable[str]) -> list[int]:
    """An anchor and its offer differ in the last bit alone. Keys that share a number only bring one more candidate."""
    parts = ((key[0] == "o", key[2:].encode()) for key in keys)
    return [zlib.crc32(data) << 15 | zlib.adler32(data) % 16381 << 1 | is_offer for is_offer, data in parts]
