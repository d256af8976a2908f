"""A person's name, taken apart."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache

from samewho.core import Gender
from samewho.lexicon.name_frequencies import given_name_gender, shares
from samewho.lexicon.name_variants import NICKNAMES
from samewho.lexicon.name_words import ARTICLES, FEMALE_TITLES, MALE_TITLES, PARTICLES, POSTNOMINALS, TITLES, fold
from samewho.names.words import ROMAN, NameWord, capitals, key, mask, romanised, sound, split

# The share that an unlisted name is taken to have: a little below the rarest listed one.
UNLISTED = 5e-7
# Every listed name has a lower rarity than this.
LISTED = 6.2
# Two names that this share of people bear are two names, however alike: Gates and Cates, Selena and Serena.
_KNOWN = 3e-5
_GENERATIONS = {"jr": "jr", "jnr": "jr", "junior": "jr", "hijo": "jr", "sr": "sr", "snr": "sr", "senior": "sr"}
_ASIDE = re.compile(r"""\([^()]*\)|\[[^\[\]]*\]|(?<=\s)["“«][^"“”«»]*["”»](?=\s)""")
_NICKNAME = re.compile(r"""(?<=\s)["“«]([^"“”«»]*)["”»](?=\s)""")
# A name without these words, in plain capitalised words, is just the sequence of its words.
_SPECIAL = frozenset().union(
    TITLES, PARTICLES, ARTICLES, POSTNOMINALS, ROMAN, _GENERATIONS, (n for n in NICKNAMES if "_" in NICKNAMES[n][0])
)
_VOWEL = re.compile("[aeiouy]")


@dataclass(slots=True, eq=False)
class NamePart(NameWord):
    given: float  # the share of people with it as their first name
    surname: float
    is_given: bool  # more often a given name than a surname
    gender: Gender | None
    stands_for: tuple[str, ...]  # the full names, if it is a nickname


@lru_cache(maxsize=1 << 15)
def part(text: str) -> NamePart:
    if not text.isascii():
        text = romanised(text)
    given = shares("female").get(text, 0.0) + shares("male").get(text, 0.0)
    surname = shares("surname").get(text, 0.0)
    spoken, bits = text, 0
    if len(text) > 1:
        spoken = sound(text)
        bits = mask(spoken)
    stands_for = NICKNAMES.get(text, ())
    share = given + surname
    rarity = -math.log10(share if share > UNLISTED else UNLISTED)
    known = share >= _KNOWN or bool(stands_for)
    is_given = given > surname or (bool(stands_for) and surname < _KNOWN)
    gender = given_name_gender(text) if is_given and given >= _KNOWN and not stands_for else None
    return NamePart(text, spoken, key(spoken), bits, rarity, known, given, surname, is_given, gender, stands_for)


@dataclass(slots=True, eq=False)
class Person:
    parts: tuple[NamePart, ...]  # given names, initials and surnames, in that order, without particles
    joined: str  # the name with its particles, and without titles, spaces or generation
    generation: str  # "jr", "sr", a regnal number in digits, or nothing
    titled: bool
    title_gender: Gender | None
    acronym: bool  # one short word in capitals, such as "JFK"
    mask: int
    nicknamed: "Person | None" = None  # Magic Johnson, for Earvin "Magic" Johnson


def _in_order(name: str) -> list[str]:
    """The words, with "Surname, Given" turned round, and without a description after the comma."""
    if "," not in name:
        return split(name)
    head, *tails = [words for piece in name.split(",") if (words := split(piece))] or [[]]
    given: list[str] = []
    suffixes: list[str] = []
    for tail in tails:
        if all(word in _GENERATIONS or word in POSTNOMINALS or (word in ROMAN and word[1:]) for word in tail):
            suffixes += tail
        elif not given and not _describes(head, tail):
            given = tail
    if len(given) > 1 and given[-1] in _GENERATIONS:
        suffixes.append(given.pop())
    return given + head + suffixes


def _describes(head: list[str], tail: list[str]) -> bool:
    if tail[0][0].isdigit() or tail[0] in ARTICLES or "of" in tail:
        return True
    return len(head) > 1 and part(head[0]).is_given and tail[0] in TITLES and not part(tail[0]).is_given


def _name_start(words: list[str]) -> int:
    """Where the name begins after its titles. Don King and Earl Warren keep their given names."""
    start = 0
    for place, word in enumerate(words[:-1]):
        if word not in TITLES:
            if part(word).is_given or len(word) == 1:
                break
        elif place == start or (place == 1 and words[0] in ARTICLES):
            if place == len(words) - 2 and _is_first_name(word, words[-1]):
                break
            start = place + 1
        elif part(word).surname < _KNOWN and place < len(words) - 2:
            start = place + 1
    if start and _is_an_office(words[start:]):
        return 0
    return start + (words[start : start + 1] == ["the"] and start < len(words) - 1)


def _is_an_office(rest: list[str]) -> bool:
    """Whether the words after a title make it an office: Duke of York and ministro de Defensa, but not Sr. de Lucas."""
    if rest[0] == "of":
        return True
    if rest[0] not in ("de", "del") or part(rest[-1]).known:
        return False
    return rest[-1] in shares("ordinary") or rest[-1] in shares("place")


def _is_first_name(title: str, following: str) -> bool:
    return (part(title).given >= _KNOWN and not part(following).is_given) or following in _GENERATIONS


def _take_generation(words: list[str], name: str) -> str:
    while len(words) > 2 and words[-1] in POSTNOMINALS:
        words.pop()
    if len(words) > 1 and words[-1] in _GENERATIONS and (len(words) > 2 or len(words[-1]) <= 3):
        return _GENERATIONS[words.pop()]
    for place in range(1, len(words)):
        word = words[place]
        if word in ROMAN and not (word == "xi" and "Xi" in name):
            # Before a surname, V is an initial.
            ends = place == len(words) - 1 or words[place + 1] in ("of", "de", "the", "el")
            if ends or len(word) > 1:
                return ROMAN[words.pop(place)]
    return ""


def _parts(words: list[str], upper: list[str], all_upper: bool) -> tuple[NamePart, ...]:
    texts: list[str] = []
    last = len(words) - 1
    for place, word in enumerate(words):
        if place == last:
            texts.append(word)
        elif word in PARTICLES and not (word == "y" and place == 0):
            continue
        elif len(word) <= 3 and word in upper and not (_VOWEL.search(word) and (all_upper or part(word).known)):
            texts += word
        elif word in NICKNAMES and "_" in NICKNAMES[word][0] and part(word).given < _KNOWN:
            texts += NICKNAMES[word][0].split("_")
        else:
            texts.append(word)
    return tuple(map(part, texts))


def read_person(name: str) -> Person:
    text = fold(name).replace(". ", " ")
    words = text.split()
    joined = "".join(words)
    if not (joined.isalpha() and name.istitle() and _SPECIAL.isdisjoint(words)):
        return read_any_person(name)
    parts, bits = tuple(map(part, words)), 0
    for each in parts:
        bits |= each.mask
    return Person(parts, joined, "", False, None, False, bits)


def read_any_person(name: str) -> Person:
    person = _read(name)
    if (quoted := _NICKNAME.search(name)) and (nicknamed := _read(f"{quoted[1]} {name[quoted.end() :]}")).parts:
        person.nicknamed = nicknamed
    return person


def _read(name: str) -> Person:
    words = _in_order(_ASIDE.sub(" ", name)) or split(name)
    start = _name_start(words)
    titles, words = words[:start], words[start:]
    generation = _take_generation(words, name)
    upper = capitals(name)
    parts = _parts(words, upper, name.isupper())
    if len(words) == 2 and words[0] == "al" and "Al " in name:
        parts = (part("al"), *parts)  # Al Gore, unlike al-Assad
    gender: Gender | None = None
    if titles:
        gender = (
            "female" if FEMALE_TITLES.intersection(titles) else "male" if MALE_TITLES.intersection(titles) else None
        )
    bits = 0
    for each in parts:
        bits |= each.mask
    joined = "".join(words)
    acronym = 2 < len(joined) <= 4 and joined in upper
    return Person(parts, joined, generation, bool(titles) and titles != ["the"], gender, acronym, bits)
