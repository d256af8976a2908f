"""The name of an organisation, a place or any other thing, taken apart."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from string import ascii_lowercase

from samewho.lexicon.name_frequencies import shares
from samewho.lexicon.name_things import (
    ABBREVIATIONS,
    DIRECTIONS,
    LEADING_LEGAL_FORMS,
    LEGAL_FAMILIES,
    LEGAL_PHRASES,
    NATIONALITIES,
    NUMBERS,
    REGIONS,
    STATE_ABBREVIATIONS,
    TRANSLATIONS,
)
from samewho.lexicon.name_words import ARTICLES, CONNECTORS, LEGAL_FORMS, fold
from samewho.names.acronyms import initials
from samewho.names.words import MAX_WORDS, ROMAN, NameWord, capitals, key, mask, misread, sound, split

# The share of names that an unlisted word is taken to be in.
UNLISTED = 1e-5
_LONGEST_ACRONYM = 10
_LEGAL_PHRASE = re.compile(rf"\b(?:{'|'.join(sorted(LEGAL_PHRASES, key=len, reverse=True))})\b".replace("_", " "))
_LEGAL_PHRASE_ENDS = frozenset(phrase.split("_")[-1] for phrase in LEGAL_PHRASES)
_LEGAL_WORDS = _LEGAL_PHRASE_ENDS | LEGAL_FORMS | LEADING_LEGAL_FORMS
_ORDINAL = re.compile(r"(\d+)(?:st|nd|rd|th|o|a)")
_RUNS = re.compile(r"\d+|\D+")
_DOMAIN = re.compile(r"(?<=\w)\.(?:com|org|net)\b(?!\.\w)")
_STATE = re.compile(r"(?:^|, )([a-z]+)\.\s*$")
_DOUBLED = frozenset(letter * 2 for letter in ascii_lowercase)
_JOINS = CONNECTORS | {"&", "i"}
_IN_PHRASE = {f"{word}s": country for word, country in NATIONALITIES.items()} | NATIONALITIES | ROMAN
_CHANGED_IN_PHRASE = _JOINS.union(_IN_PHRASE)
_NO_MARKS: frozenset[str] = frozenset()


@dataclass(slots=True, eq=False)
class Term(NameWord):
    """A word in English and in the singular, where it is known to have such a form."""

    ordinary: bool  # a word of the language, mostly written in lower case
    place: bool
    number: bool
    marks: bool  # a number or a direction


def meaning(text: str) -> str:
    """A word's singular, in English if the lexicon has it."""
    if text in TRANSLATIONS or text in REGIONS:
        return TRANSLATIONS.get(text, text)
    if len(text) < 5 or text[-1] != "s" or text[-2] in "su" or text in shares("place"):
        return text
    for singular in (text[:-1], text[:-2]):
        if singular in TRANSLATIONS:
            return TRANSLATIONS[singular]
    return text[:-3] + "y" if text.endswith("ies") else text[:-1]


def _cognate(text: str) -> str:
    """A Spanish word with the English form of its ending."""
    return text[:-4] + "tion" if text.endswith("cion") else text[:-4] + "ity" if text.endswith("idad") else text


@lru_cache(maxsize=1 << 15)
def term(written: str) -> Term:
    text = meaning(written)
    number = text.isdigit()
    # Short words are often acronyms, whose every letter counts.
    spoken = sound(_cognate(text)) if len(text) > 3 and not number else text
    ordinary_words, places = shares("ordinary"), shares("place")
    ordinary = written in ordinary_words or text in ordinary_words
    place = text in REGIONS or (not ordinary and (text in places or written in places))
    share = shares("thing").get(text, 0.0)
    known = number or ordinary or place or share > 0 or len(text) <= 3
    rarity, marks = -math.log10(share or UNLISTED), number or text in DIRECTIONS
    return Term(text, spoken, key(spoken), mask(spoken), rarity, known, ordinary, place, number, marks)


@dataclass(slots=True, eq=False)
class Thing:
    words: tuple[str, ...]  # as written, with connectors and legal form, and without an opening article
    terms: tuple[Term, ...]  # the words that carry meaning
    texts: tuple[str, ...]  # of the terms
    after_connector: tuple[int, ...]  # the places of the terms that follow a connector
    joined: str  # the name without article, legal form or spaces
    possessive: bool  # it ended in 's
    legal: str  # the last legal form; "com" for the ending of a web address, which writers drop as freely
    acronym: str  # the whole name, if it is written as an acronym
    upper: tuple[str, ...]  # the words in capitals
    comma: int  # how many terms stand before the first comma; 0 if there is none
    marks: frozenset[str]  # numbers and directions
    mask: int


def _join_letters(words: list[str]) -> list[str]:
    """Makes "n c t", "ee uu" and "p & g" one word each."""
    joined: list[str] = []
    in_run = False
    for place, word in enumerate(words):
        letter = word.isalpha() and (len(word) == 1 or (len(word) == 2 and word[0] == word[1] != "i"))
        if word == "&" and place and len(words[place - 1]) <= 2 and len("".join(words[place + 1 : place + 2])) == 1:
            in_run = True
            continue
        if letter and in_run:
            joined[-1] += word
        else:
            joined.append(word)
        in_run = letter
    return joined


def _without_legal_form(words: list[str]) -> tuple[list[str], str]:
    if _LEGAL_WORDS.isdisjoint(words):
        return words, ""
    if not _LEGAL_PHRASE_ENDS.isdisjoint(words):
        words = _LEGAL_PHRASE.sub(lambda found: LEGAL_PHRASES[found[0].replace(" ", "_")], " ".join(words)).split()
    end, legal = len(words), ""
    while end > 1 and (words[end - 1] in LEGAL_FORMS or (legal and words[end - 1] in ("&", "and", "y"))):
        end -= 1
        legal = legal or words[end]
    if end > 1 and words[0] in LEADING_LEGAL_FORMS:
        return words[1:end], legal or words[0]
    return words[:end], legal


@lru_cache(maxsize=1 << 15)
def _terms(word: str) -> tuple[Term, ...]:
    if word.isalpha() or misread(word):
        texts = ABBREVIATIONS.get(word) or NUMBERS.get(word)
        return tuple(map(term, texts.split())) if texts else (term(word),)
    ordinal = _ORDINAL.fullmatch(word)
    return (term(ordinal[1]),) if ordinal else tuple(map(term, _RUNS.findall(word)))


def _phrase_terms(core: list[str], upper: list[str]) -> tuple[list[Term], list[int]]:
    """The terms of several words, and the places of those that follow a connector."""
    terms: list[Term] = []
    after_connector: list[int] = []
    for place, word in enumerate(core):
        if word not in _CHANGED_IN_PHRASE:
            terms += _terms(word)
        elif word in _JOINS and place < len(core) - 1 and (place or (word not in upper and word != "i")):
            if place and word not in ARTICLES:
                after_connector.append(len(terms))
        else:
            terms += _terms(_IN_PHRASE.get(word, word) if place or len(word) > 1 else word)
    return terms, after_connector


def _without_own_acronym(words: list[str], upper: list[str]) -> list[str]:
    """Makes "Northern Canal Trust (NCT)" the same as "Northern Canal Trust"."""
    if len(words) > 2 and words[-1] in upper and words[-1] in initials(words[:-1]):
        return words[:-1]
    return words


def read_thing(name: str, is_place: bool = False) -> Thing:
    name, domains = _DOMAIN.subn("", name) if "." in name else (name, 0)
    words, upper = split(name), capitals(name)
    if is_place and (state := _STATE.search(fold(name))) and state[1] in STATE_ABBREVIATIONS:
        words[-1] = STATE_ABBREVIATIONS[state[1]]
    if len(words) > 1 and (1 in map(len, words) or not _DOUBLED.isdisjoint(words)):
        words = _join_letters(words)
    # El Salvador and Los Angeles lose their articles too, to no harm; "LA Times" keeps its initials.
    if len(words) > 1 and words[0] in ARTICLES and (words[0] not in upper or name.isupper()):
        words = words[1:]
    if upper:
        words = _without_own_acronym(words, upper)
    core, legal = (words, "") if is_place else _without_legal_form(words)
    terms, after_connector = (_terms(core[0]), []) if len(core) == 1 else _phrase_terms(core, upper)
    bits, marks, texts = 0, _NO_MARKS, []
    for each in terms:
        bits |= each.mask
        texts.append(each.text)
        if each.marks:
            marks |= {each.text}
    if len(texts) > 1 and len(texts[-1]) == 1:
        marks |= {texts[-1]}  # Serie A and Serie B
    joined = "".join(core).replace("&", "and")
    return Thing(
        tuple(words),
        tuple(terms),
        tuple(texts),
        tuple(after_connector),
        joined,
        name.endswith(("'s", "’s")),
        legal or ("com" if domains else ""),
        joined if len(core) == 1 and _is_acronym(name, joined, upper) else "",
        tuple(upper) if upper and (len(core) == 1 or not name.isupper()) else (),
        sum(word not in _JOINS for word in split(name.partition(",")[0])) if "," in name else 0,
        marks,
        bits if len(words) <= MAX_WORDS else 0,
    )


def _is_acronym(name: str, word: str, upper: list[str]) -> bool:
    """Capitals make one. So does a short word that is no other word, since some papers write "Nato" and "Fifa"."""
    if not 1 < len(word) <= _LONGEST_ACRONYM:
        return False
    is_word = len(word) > 4 and (term(word).ordinary or term(word).place)
    if word in upper or sum(map(str.isupper, name)) > len(word) / 2:
        return not is_word
    return 3 < len(word) <= 6 and not (term(word).ordinary or term(word).place or word in shares("surname"))


def marks_conflict(a: Thing, b: Thing) -> bool:
    """Whether a number, a direction or a legal form tells two things apart."""
    if a.marks and a.marks - b.marks and b.marks - a.marks:
        return True
    return bool(a.legal) and legal_forms_conflict(a, b)


def legal_forms_conflict(a: Thing, b: Thing) -> bool:
    first, second = LEGAL_FAMILIES.get(a.legal), LEGAL_FAMILIES.get(b.legal)
    return bool(first and second and first != second)
