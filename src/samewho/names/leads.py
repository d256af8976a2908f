"""Is a name in the documents a lead to a party on a list, and how good a one?"""

import re
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance.Indel import normalized_similarity as similarity

from samewho.lexicon.name_things import GENERIC
from samewho.lexicon.name_words import fold
from samewho.names.commonness import ambiguity
from samewho.names.comparison import compare, is_everyday, is_plain_short_form, looks_personal, read

# From this score a lead is strong. A weak alias, a lone surname and a bare acronym stay below it.
STRONG, _WEAK = 0.6, 0.4
# The score falls by this much for each tenfold of bearers, so that John Smith keeps half.
_A_TENFOLD = 0.11
# What is kept where the found name lacks a middle name or a legal form, and where it is spelt otherwise.
_SHORTER, _RESPELT = 0.92, 0.8
# And where it only says what kind of body it is, as many countries have a Ministry of Petroleum.
_A_KIND = 0.65
_LONGEST_ACRONYM = 5
# The logarithm of the bearers above which a surname alone, or a firm called by one, may be any of many.
_COMMON_SURNAME = 3.5
_NO_VOWELS = str.maketrans("", "", "aeiou")
_REMARK = re.compile(r"\s*\([^()]*\)")


class Lead(NamedTuple):
    score: float
    # Log10 of how many bear the shorter name.
    ambiguity: float


@lru_cache(maxsize=1 << 12)
def readable(listed: str, type: str | None) -> str:
    """As a text would write it. Lists use capitals, which would pass for acronyms, and put the surname first."""
    name = _REMARK.sub("", listed).strip() or listed
    if name.isupper() and (type == "PER" or " " in name or len(name.replace(".", "")) > _LONGEST_ACRONYM):
        name = name.title()
    elif type == "PER":
        name = " ".join(word.title() if word.isupper() and len(word) > 2 else word for word in name.split())
    surname, comma, given = name.partition(", ")
    return (
        f"{given} {surname}"
        if type == "PER" and comma and "," not in given and not read(name).person().generation
        else name
    )


def lead(listed: str, listed_type: str | None, found: str, found_type: str, *, weak: bool = False) -> Lead | None:
    """`listed` is `readable`. A list may give no types, and a tagger may take a firm for a product."""
    personal = found_type == "PER" or (found_type != "LOC" and listed_type == "PER" and looks_personal(found))
    if listed_type and personal != (listed_type == "PER"):
        return None
    score = _of_people(listed, found) if personal else _of_things(listed, found, found_type)
    if not score:
        return None
    # A ship or a firm that is called after a place, or after a firm, is not that one.
    other_kind = (found_type == "LOC" and listed_type not in (None, "LOC")) or (listed_type, found_type) == (
        "MISC",
        "ORG",
    )
    if other_kind and is_everyday(found):
        return None
    bearers = max(ambiguity(name, "PER" if personal else found_type) for name in (_as_found(listed, found), found))
    score *= max(1 - _A_TENFOLD * bearers, _WEAK)
    return Lead(round(score * _WEAK if weak or other_kind else score, 3), bearers)


def _as_found(listed: str, found: str) -> str:
    """The listed words that the found name has, so that a misspelling does not pass for a rare name."""
    kept = [word for word in listed.split() if any(similarity(fold(word), fold(each)) > 0.6 for each in found.split())]
    return " ".join(kept) if len(kept) == len(found.split()) else listed


def _is_a_common_word(name: str) -> bool:
    [term, *_] = read(name).thing().terms
    return term.ordinary or term.place or ambiguity(name, "PER") > _COMMON_SURNAME


def _consonants(sound: str) -> str:
    """German writes "ch" where English has "kh"."""
    return sound.replace("ch", "h").translate(_NO_VOWELS)


def skeleton(name: str) -> str:
    """The consonants of a person's first and last name, which transliterations keep: Usama and Osama."""
    parts = read(name).person().parts
    return " ".join(_consonants(part.sound) for part in (parts[0], parts[-1])) if parts[1:] else ""


def _of_people(listed: str, found: str) -> float:
    match, own, other = compare(listed, found, "PER"), read(listed).person(), read(found).person()
    if not match:
        return 0.0
    written = [[part for part in person.parts if len(part.text) > 1] for person in (own, other)]
    if min(map(len, written)) < 2:
        lone = min(written, key=len)
        rare = bool(lone) and ambiguity(lone[0].text.title(), "PER") < _COMMON_SURNAME
        same = bool(lone) and all(lone[0].text in (part.text for part in parts) for parts in written)
        return _WEAK * match.score * (same and (len(own.parts) == len(other.parts) or (rare and len(own.parts) > 1)))
    ours, theirs = ([_consonants(part.sound) for part in parts] for parts in written)
    # A son may bear his father's name after his own, so the first must agree; and the last found must be listed.
    if not ((ours[0] == theirs[0] or match.rule == "nickname") and theirs[-1] in ours):
        same_words = sorted(ours) == sorted(theirs) or "".join(ours) == "".join(theirs)
        return match.score * (1.0 if same_words else _WEAK)
    if match.relation == "equal":
        return match.score
    shorter, longer = sorted(({part.sound for part in parts} for parts in written), key=len)
    if not shorter <= longer:
        return match.score * (_RESPELT if len(ours) == len(theirs) else _WEAK)
    # Of two given names and two surnames, nobody goes by the last surname alone.
    ends_alone = len(ours) > len(theirs) + 1 and ours[-1] == theirs[-1]
    return match.score * (_SHORTER if written[0][0].sound == written[1][0].sound and not ends_alone else _WEAK)


def _of_things(listed: str, found: str, type: str) -> float:
    match, own, other = compare(listed, found, "ORG"), read(listed).thing(), read(found).thing()
    if not match or (
        bool(own.acronym and own.upper) != bool(other.acronym and other.upper) and own.joined != other.joined
    ):
        return 0.0
    if own.joined == other.joined:
        vague = len(own.terms) == 1 and (len(own.joined) < _LONGEST_ACRONYM or _is_a_common_word(found))
        if vague and not (own.legal and other.legal):
            return match.score * _WEAK
        return match.score * (_A_KIND if all(term.ordinary and not term.place for term in other.terms) else 1.0)
    short, long = sorted((listed, found), key=lambda name: len(read(name).thing().texts))
    kept, whole = (set(read(name).thing().texts) for name in (short, long))
    if kept < whole and not is_everyday(short) and len(short) >= _LONGEST_ACRONYM:
        a_trade = own.legal and own.texts[:-1] == other.texts and own.terms[-1].ordinary and not own.terms[-1].place
        if type == "ORG" and (a_trade or is_plain_short_form(short, long)):
            return match.score * _SHORTER
        return match.score * _WEAK * (len(whole) <= 2 * len(kept))
    if len(kept) > 1 and (kept == whole or (kept < whole and whole - kept <= GENERIC)):
        return match.score * _WEAK
    sounds = [[term.sound for term in thing.terms] for thing in (own, other)]
    alike = sounds[0] == sounds[1] and not is_everyday(found) and type != "LOC"
    return match.score * alike * (_RESPELT if len(own.joined) > _LONGEST_ACRONYM else _WEAK)
