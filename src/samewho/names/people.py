"""The rules for two people's names."""

from functools import lru_cache
from typing import Literal, NamedTuple

from rapidfuzz.distance import OSA

from samewho.core import Gender
from samewho.lexicon.name_things import TRANSLATIONS
from samewho.lexicon.name_variants import REGNAL_NAMES
from samewho.names.calibration import APART, CONFLICT, EQUAL, OVERLAP, UNLIKE, NameEvidence
from samewho.names.person_name import LISTED, NamePart, Person
from samewho.names.result import Relation
from samewho.names.words import MAX_WORDS, lone_slip, misread, run_together, slip

# Given names that differ in at most this share of their letters may be two languages' forms of one name.
_COGNATE = 0.4

Kind = Literal["same", "spelling", "initial", "nickname", "slip", "cognate"]


class Likeness(NamedTuple):
    kind: Kind
    edits: int = 0


_SAME, _INITIAL = Likeness("same"), Likeness("initial")


@lru_cache(maxsize=1 << 14)
def _likeness(a: NamePart, b: NamePart, is_surname: bool) -> Likeness | None:
    if a.text == b.text:
        return _SAME
    if len(a.text) == 1 or len(b.text) == 1:
        return _INITIAL if a.text[0] == b.text[0] and not is_surname else None
    if not is_surname:
        if a.text in b.stands_for or b.text in a.stands_for or _share_a_full_name(a, b):
            return Likeness("nickname")
        if differ_in_gender(a, b):
            return None
    if a.sound == b.sound:
        return Likeness("spelling")
    edits = slip(a, b)
    return None if edits is None else Likeness("slip", edits)


def _cognate(a: NamePart, b: NamePart) -> Likeness | None:
    """Joaquín and Joaquim, Juan and John, Max and Maximilian. Only a rare surname lets such given names meet."""
    if REGNAL_NAMES.get(a.text, a.text) == REGNAL_NAMES.get(b.text, b.text):
        return Likeness("cognate")
    if a.sound[:2] != b.sound[:2] or min(len(a.text), len(b.text)) < 3 or differ_in_gender(a, b):
        return None
    if a.sound.startswith(b.sound) or b.sound.startswith(a.sound):
        return Likeness("cognate")
    edits = OSA.distance(a.sound, b.sound)
    if edits > _COGNATE * max(len(a.sound), len(b.sound)) or (a.known and b.known and a.sound[:4] != b.sound[:4]):
        return None
    return Likeness("cognate", edits)


def _share_a_full_name(a: NamePart, b: NamePart) -> bool:
    """Bill and Billy do. So do Harry and Hank, yet one person seldom goes by both."""
    return a.text[:3] == b.text[:3] and any(name in b.stands_for for name in a.stands_for)


def differ_in_gender(first: NamePart, second: NamePart) -> bool:
    """By the lists, or by the ending alone: Mario and María, Daniel and Daniela."""
    if first.gender and second.gender:
        return first.gender != second.gender
    a, b = first.text, second.text
    return a + "a" == b or b + "a" == a or (a[:-1] == b[:-1] and {a[-1], b[-1]} == {"a", "o"})


def regnal(person: Person) -> str:
    """A monarch's or a pope's name in English, or nothing for anyone else."""
    if not person.generation.isdigit():
        return ""
    english = (REGNAL_NAMES.get(part.text) or TRANSLATIONS.get(part.text, part.text) for part in person.parts)
    return " ".join([*english, person.generation])


def _gender(person: Person) -> Gender | None:
    return person.title_gender or (person.parts[0].gender if len(person.parts) > 1 else None)


def _align(short: Person, long: Person) -> list[tuple[int, Likeness]] | None:
    """For each word of the shorter name, in order, the place of its version in the longer one."""
    links, place, spare = [], 0, len(long.parts) - len(short.parts)
    for number, part in enumerate(short.parts):
        is_surname = number == len(short.parts) - 1
        best = None
        for candidate in range(place, number + spare + 1):
            other = long.parts[candidate]
            likeness = _SAME if part is other else _likeness(part, other, is_surname)
            if not likeness and not is_surname and not short.parts[-1].known and (number or not candidate):
                likeness = _cognate(part, other)
            if likeness is _SAME:
                best = candidate, likeness
                break
            if likeness and not best:
                best = candidate, likeness
        if not best:
            return None
        links.append(best)
        place = best[0] + 1
    return links


def _unaligned(a: Person, b: Person) -> NameEvidence:
    first, second = [part.sound for part in a.parts], [part.sound for part in b.parts]
    if len(first) != len(second) and min(map(len, first + second)) > 1:
        one, other = "".join(first), "".join(second)
        if one == other or run_together(one, other):
            return NameEvidence("spelling", "equal", {"person": 1, "person: same words": 1})
    if len(first) > 2 and first[-1] == second[-1] and sorted(first) == sorted(second) and not a.parts[-1].known:
        return NameEvidence("word order", "compatible", {"person": 1, "person: word order": 1})
    # Xi Jinping is Jinping Xi. García López is not López García, nor James Stafford Stafford James.
    if len(first) > 1 and (first[1:] + first[:1] == second or second[1:] + second[:1] == first):
        openers = a.parts[0], b.parts[0]
        if not all(part.known for part in openers) or (
            openers[0].is_given != openers[1].is_given and min(part.given for part in openers) < 1e-6
        ):
            return NameEvidence("word order", "compatible", {"person": 1, "person: word order": 1})
        return CONFLICT
    return OVERLAP if len(first) > 1 and not set(first).isdisjoint(second) else UNLIKE


def _single(short: Person, long: Person, place: int, likeness: Likeness) -> NameEvidence:
    """The shorter name is one word."""
    lone, word = short.parts[0], long.parts[place]
    if likeness.kind == "slip" and (lone.known or place < len(long.parts) - 1 or not lone_slip(lone.text, word.text)):
        return UNLIKE
    respelt = likeness.kind == "spelling" and not (misread(lone.text) or misread(word.text))
    if respelt and (len(lone.text) < 5 or (lone.known and word.known) or OSA.distance(lone.text, word.text) > 2):
        return UNLIKE
    features = {
        "person": 1,
        "person: rarity": word.rarity - 4,
        "one word: slip": likeness.kind == "slip",
        "one word: spelling": respelt,
    }
    if len(long.parts) == 1:
        if likeness is _SAME:  # Bosque and del Bosque
            return NameEvidence("surname", _by_length(short, long), features | {"person: surname": 1})
        if word.is_given and _likeness(word, lone, False) is None:
            return CONFLICT
        return NameEvidence("spelling", "compatible" if respelt else "equal", features | {"person: same words": 1})
    last = place == len(long.parts) - 1
    if last or (not word.is_given and (place or word.surname) and not short.generation.isdigit()):
        return NameEvidence("surname", "short", features | {"person: surname": 1})
    if place:
        return APART
    if short.generation and short.generation == long.generation:  # Charles VI and Charles VI of France
        return NameEvidence("fuller name", "short", {"person": 1})
    if word.known and word.is_given:
        return NameEvidence(None, "short")  # only the context can say which Tony is meant
    return NameEvidence("given name", "short", features | {"person: given name": 1})


def _by_length(a: Person, b: Person) -> Relation:
    return "short" if len(a.joined) < len(b.joined) else "long" if len(a.joined) > len(b.joined) else "compatible"


def _several(short: Person, long: Person, links: list[tuple[int, Likeness]]) -> NameEvidence:
    """Each of the shorter name's words has a version in the longer name."""
    kinds = [likeness.kind for _, likeness in links]
    first, last = links[0][0], links[-1][0]
    slips, cognates, extra = "slip" in kinds, "cognate" in kinds, len(long.parts) - len(short.parts)
    if (slips or cognates) and not _is_otherwise_sure(links, short, long):
        return UNLIKE
    if first and (len(long.parts[first].text) == 1 or genders_differ(short, long)):
        return CONFLICT
    if first and kinds[0] == "nickname":
        return OVERLAP
    if len(links) > 2 and kinds[1] != "slip" and len(short.parts[1].text) == 1 and links[1][0] > first + 1:
        return CONFLICT  # George W. Bush and George H. W. Bush
    features = {"person": 1.0}
    if kinds[-1] != "slip":
        features["person: rarity"] = long.parts[last].rarity - 4
    if not extra:
        features["person: same words"] = 1
    if first:
        features["person: first name left out"] = long.parts[0].is_given
    if last < len(long.parts) - 1:
        features["person: last name left out"] = 1
    if "nickname" in kinds:
        features["person: nickname"] = 1
    if slips or cognates:
        features |= _misspelling(short, long, links)
    numbered = short.generation and short.generation == long.generation
    if last < len(long.parts) - 1 and not numbered and all(part.is_given for part in short.parts):
        return NameEvidence("given name", "short", features | {"person: given name": 1})
    shortens, lengthens = extra > 0, False
    if "initial" in kinds:
        own = [len(part.text) == 1 for part, kind in zip(short.parts, kinds, strict=True) if kind == "initial"]
        shortens, lengthens = shortens or any(own), not all(own)
    relation: Relation = "compatible" if shortens and lengthens else "short" if shortens else "long"
    if not shortens and not lengthens:
        unsure = cognates or "nickname" in kinds or features.get("person: slip between listed names")
        relation = "compatible" if unsure else "equal"
    return NameEvidence(_rule(kinds, extra, first > 0 and not short.parts[0].is_given), relation, features)


def _misspelling(short: Person, long: Person, links: list[tuple[int, Likeness]]) -> dict[str, float]:
    rarity, changed, cognates, listed = 0.0, 0.0, 0, False
    for own, (place, (kind, edits)) in zip(short.parts, links, strict=True):
        other = long.parts[place]
        rarity += own.rarity if own is other else min(own.rarity, other.rarity)
        if edits:
            changed += edits / max(len(own.text), len(other.text))
        cognates += kind == "cognate"
        listed = listed or (kind == "slip" and own.rarity < LISTED and other.rarity < LISTED)
    return {
        "person: cognates": cognates,
        "person: rarity of a misspelt name": min(rarity, 14) - 9,
        "person: slip in a name left incomplete": len(short.parts) < len(long.parts),
        "person: letters changed": changed,
        "person: slip between listed names": listed,
    }


def _is_otherwise_sure(links: list[tuple[int, Likeness]], short: Person, long: Person) -> bool:
    """A misspelt name keeps its first and last words. Either is two letters off only where the other is rare."""
    (first, given), (last, surname) = links[0], links[-1]
    if first or last < len(long.parts) - 1:
        return False
    if surname.kind != "slip":
        return given.edits <= 1 or not long.parts[-1].known
    if given.kind in ("same", "spelling"):
        return len(long.parts[0].text) > 1 and (surname.edits == 1 or not long.parts[0].known)
    unlisted = any(not (name.parts[0].known or name.parts[-1].known) for name in (short, long))
    return unlisted and given.kind == "slip" and given.edits == surname.edits == 1


def _rule(kinds: list[Kind], extra: int, surnames_only: bool) -> str:
    if "nickname" in kinds:
        return "nickname"
    if "initial" in kinds:
        return "initials"
    if extra:
        return "surname" if surnames_only else "fuller name"
    return "spelling"


def genders_differ(a: Person, b: Person) -> bool:
    first, second = _gender(a), _gender(b)
    return bool(first and second and first != second)


def _compare_words(short: Person, long: Person) -> NameEvidence:
    if short.joined == long.joined:
        return EQUAL
    if short.generation and regnal(short) and regnal(short) == regnal(long):
        return NameEvidence("translation", "equal", {"person": 1, "person: same words": 1})
    for a, b in ((short, long), (long, short)) if short.acronym or long.acronym else ():
        if a.acronym and a.joined == "".join(part.text[0] for part in b.parts):
            return NameEvidence("acronym", "short" if a is short else "long", {"acronym": 1})
    if not short.mask & long.mask or len(long.parts) > MAX_WORDS:
        return UNLIKE
    links = _align(short, long)
    if links is None:
        return _unaligned(short, long)
    if (short.title_gender or long.title_gender) and links[0][0] and genders_differ(short, long):
        return CONFLICT
    return _single(short, long, *links[0]) if len(links) == 1 else _several(short, long, links)


def compare_people(a: Person, b: Person) -> NameEvidence:
    # One fixed order makes the result symmetric.
    if len(a.parts) > len(b.parts) or (len(a.parts) == len(b.parts) and a.joined > b.joined):
        return compare_people(b, a).reversed()
    found = _compare_words(a, b)
    if not (a.titled or a.generation or b.generation or a.nicknamed or b.nicknamed):
        return found
    if found.rule is None and (a.nicknamed or b.nicknamed):
        other = compare_people(a.nicknamed or a, b.nicknamed or b)
        if other.rule:
            return NameEvidence("nickname", "compatible", other.features or {"person": 1, "person: nickname": 1})
    if found.rule is None:
        return found
    if a.title_gender and b.title_gender and a.title_gender != b.title_gender:
        return CONFLICT
    if a.generation == b.generation:
        return found
    if a.generation and b.generation:
        return CONFLICT
    # The name without its Jr. or its number is a short form, which either of two people may own.
    numbered = a if a.generation else b
    if numbered.generation.isdigit() and found.relation != "equal" and numbered is a and a.parts[-1].is_given:
        return CONFLICT  # Felipe II and Felipe González
    lacking: Relation = "short" if b.generation else "long"
    relation = lacking if found.relation in ("equal", lacking) else "compatible"
    if relation == "compatible" and len(a.parts) == 1:
        relation = "short"  # Tallis Jr. and Emeric Tallis
    features = (found.features or {"person": 1, "person: same words": 1}) | {"person: generation left out": 1}
    return NameEvidence("generation" if found is EQUAL else found.rule, relation, features)
