"""The rules for the names of two organisations, places or other things."""

from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import Prefix

from samewho.lexicon.demonyms import is_demonym
from samewho.lexicon.name_things import BODIES, CLUB_WORDS, GENERIC, PLACE_KINDS, PLACE_NAMES, QUALIFIERS, REGIONS
from samewho.names import acronyms
from samewho.names.calibration import APART, CONFLICT, EQUAL, OVERLAP, UNLIKE, NameEvidence
from samewho.names.person_name import part
from samewho.names.result import Relation
from samewho.names.thing_name import Term, Thing, legal_forms_conflict, marks_conflict
from samewho.names.words import MAX_WORDS, lone_slip, misread, one_letter_apart, slip, sound

# Words that agree in this many first letters, and have at most this many more, are one: agriculture, agricultural.
_STEM, _ENDING = 6, 3
_SHORTEST_DOUBLE_SLIP = 9
# A clipped word keeps this many letters, or one more.
CLIPPED = 3
_INSTITUTIONS = BODIES | {"organization", "agency", "party"}
_ORGANS = {"government", "senate", "congress", "assembly", "parliament", "legislature", "house", "chamber", "police"}
_COUNTRIES = REGIONS | {"united state", "united kingdom"}
KINDS = BODIES | GENERIC | CLUB_WORDS


@lru_cache(maxsize=1 << 14)
def _edits(a: Term, b: Term) -> int | None:
    """How many letters differ by a slip: 0 for two spellings or endings of a word, None for two words."""
    if a.number or b.number:
        return None
    if a.sound == b.sound:
        return 0
    if a.key == b.key and not (a.place and b.place):
        stem = Prefix.similarity(a.sound, b.sound)
        if stem >= _STEM and max(len(a.sound), len(b.sound)) - stem <= min(stem - 4, _ENDING):
            return 0
    letters = min(len(a.text), len(b.text))
    edits = slip(a, b) if letters > 3 else None
    # Most unlisted words are proper names spelt right: Karary is no slip for Karachi.
    return None if edits and edits > 1 and letters < _SHORTEST_DOUBLE_SLIP else edits


@dataclass(slots=True)
class SharedTerms:
    """The places of the terms that two names share, and the terms that each has left."""

    places: list[tuple[int, int]]
    left_a: list[Term]
    left_b: list[Term]
    changed: list[int]
    abbreviated: bool = False


def _align(a: Thing, b: Thing) -> SharedTerms:
    free_a, free_b = {}, dict(enumerate(b.terms))
    places, changes = [], []
    texts: list[str | None] = list(b.texts)
    for here, each in enumerate(a.terms):
        if each.text in texts:
            there = texts.index(each.text)
            places.append((here, there))
            texts[there] = None
            del free_b[there]
        else:
            free_a[here] = each
    for here, each in list(free_a.items()) if free_b else ():
        if not each.mask & b.mask:
            continue
        for there, other in free_b.items():
            if each.mask & other.mask and (changed := _edits(each, other)) is not None:
                places.append((here, there))
                changes.append(changed)
                del free_a[here], free_b[there]
                break
    abbreviated = False
    if (a.upper or b.upper) and places and free_a and free_b:
        forward = _take_initials(a, free_a, free_b)
        backward = _take_initials(b, free_b, free_a)
        places += forward + [(here, there) for there, here in backward]
        abbreviated = bool(forward or backward)
    return SharedTerms(sorted(places), list(free_a.values()), list(free_b.values()), changes, abbreviated)


def _take_initials(name: Thing, own: dict[int, Term], others: dict[int, Term]) -> list[tuple[int, int]]:
    """Pairs an acronym inside a name with a run of the other name's words: UC Davis, University of California Davis."""
    places = []
    for here, each in list(own.items()):
        if each.text in name.upper:
            for start in others:
                run = range(start, start + len(each.text))
                if all(n in others and others[n].text[0] == letter for n, letter in zip(run, each.text, strict=True)):
                    places.append((here, start))
                    del own[here]
                    for there in run:
                        del others[there]
                    break
    return places


def foreign_acronym(name: Thing) -> str:
    """The acronym in the other language, whose word order is the reverse: OTAN for NATO, IMF for FMI."""
    if len(name.terms) < 3:
        return ""
    spanish = name.terms[0].text in _INSTITUTIONS and name.terms[0].text != name.words[0]
    if spanish or (name.terms[-1].text in _INSTITUTIONS and not name.after_connector):
        return "".join([each.text[0] for each in reversed(name.terms)])
    return ""


def _acronym(short: Thing, long: Thing) -> NameEvidence | None:
    letters = short.acronym
    if not letters or long.acronym or len(long.words) > MAX_WORDS:
        return None
    if letters[0] != long.words[0][0]:
        if short.upper and letters[0] == long.terms[-1].text[0] and letters == foreign_acronym(long):
            return NameEvidence("acronym", "short", {"acronym": 1})
        return None
    by_syllables = short.upper and letters != long.words[0] and acronyms.is_of_syllables(letters, long.words)
    if by_syllables or letters in acronyms.initials(long.words):
        return NameEvidence("acronym", "short", {"acronym": 1.0, "acronym: two letters": len(letters) == 2})
    return None


def _lone_spelling(a: Thing, b: Thing) -> NameEvidence:
    """One word has nothing beside it to vouch for it: Williams is not William, nor Real Royal."""
    first, second = a.terms[0], b.terms[0]
    sure = {"thing: same words": 1.0}
    if first.text == second.text and (first.place or first.text in PLACE_NAMES) and not _is_plural(a.joined, b.joined):
        return NameEvidence("translation", "equal", sure)
    if first.sound == second.sound and (misread(a.joined) or misread(b.joined)):
        return NameEvidence("spelling", "equal", sure)
    companies = bool(a.legal and b.legal)
    if (first.known and second.known) or not one_letter_apart(a.joined, b.joined):
        return UNLIKE
    # A final s may be a z in another transliteration, and no plural.
    alike = first.sound == second.sound or sound(a.joined) == sound(b.joined)
    if alike and first.text != second.text and len(first.text) > 4:
        return NameEvidence("spelling", "compatible", sure | {"one word: spelling": 1})
    if not (lone_slip(a.joined, b.joined) or (companies and len(first.text) > 3)):
        return UNLIKE
    features = {"thing: misspelt, with a legal form": companies, "one word: slip": not companies}
    return NameEvidence("spelling", "compatible", sure | features | {"thing: letters changed": 1 / len(a.joined)})


def _is_plural(a: str, b: str) -> bool:
    return a + "s" == b or b + "s" == a


def _spelling(a: Thing, b: Thing, found: SharedTerms) -> NameEvidence:
    """The two names have the same terms."""
    if len(b.terms) == 1:
        return _lone_spelling(a, b)
    slips = [changed for changed in found.changed if changed]
    if len(slips) > max(1, len(a.terms) // 2) or (slips and found.abbreviated):
        return UNLIKE
    theirs = [there for _, there in found.places]
    reordered = theirs != sorted(theirs)
    pairs = [(a.terms[here], b.terms[there]) for here, there in found.places]
    proper_slip = bool(slips) and any(x.key != y.key and not (x.ordinary or y.ordinary) for x, y in pairs)
    if reordered and proper_slip:
        return UNLIKE
    features = {
        "thing: same words": 1.0,
        "thing: slip in a proper word": proper_slip,
        "thing: misspelt, with a legal form": bool(slips and a.legal and b.legal),
        "thing: word order": reordered,
        "thing: letters changed": sum(slips) / len(a.joined),
    }
    if found.abbreviated:
        return NameEvidence("acronym", "short" if len(a.terms) < len(b.terms) else "compatible", features)
    if reordered:
        return NameEvidence("word order", "compatible", features)
    if a.acronym and not b.acronym:  # US and United States
        return NameEvidence("acronym", "short", features)
    if b.acronym and not a.acronym:
        return NameEvidence("acronym", "long", features)
    # A different ending may make a different word: the Commission, the Commissioner.
    other_word = any(x.sound != y.sound and x.known and y.known for x, y in pairs)
    return NameEvidence("spelling", "compatible" if other_word else "equal", features)


def _short_place(short: Thing, long: Thing, left: list[Term], places: list[int]) -> NameEvidence:
    """A place's name drops only its kind ("City of London") or the larger place that follows it ("Paris, Texas")."""
    opens = places == list(range(len(places)))
    of_a_place = len(places) > 1 and len(places) in long.after_connector and long.words[-2] in ("of", "de")
    if opens and (long.comma == len(places) or of_a_place):
        return NameEvidence("short form", "short", {"place: short form": 1})
    kinds = {each.text for each in left}
    if not kinds <= PLACE_KINDS:
        return CONFLICT if kinds & QUALIFIERS else APART
    if len(short.terms) == 1 and short.terms[0].text in REGIONS and not kinds <= {"state", "republic", "kingdom"}:
        return CONFLICT
    if all(each.ordinary for each in short.terms) and len(short.terms) == 1:
        return APART
    return NameEvidence("short form", "short", {"place: short form": 1})


def _is_vague(short: Thing, dropped: set[str]) -> bool:
    """A common word or given name is a name only where no more than the kind of body was dropped: Apple, Labour."""
    word = short.terms[0]
    common = word.ordinary or word.number or (part(short.joined).known and part(short.joined).is_given)
    return common and not short.upper and not dropped <= GENERIC | CLUB_WORDS


def _is_written_in(short: Thing, long: Thing) -> bool:
    """Whether a name of one term stands in the other as it is written, and not as a plural or a translation."""
    return short.joined in long.words or (len(short.words) > 1 and short.words == long.words[: len(short.words)])


def is_a_chamber(name: Thing) -> bool:
    """The House of Commons is also the House, and the Commons. The House of Windsor is neither."""
    return len(name.terms) == 2 and name.texts[0] in ("house", "chamber") and name.words[-1].endswith("s")


def _short_form(short: Thing, long: Thing, found: SharedTerms, type: str | None) -> NameEvidence:
    """Every term of the shorter name is in the longer one."""
    left, places = found.left_b, [there for _, there in found.places]
    if (found.changed and len(places) == 1) or (any(found.changed) and len(places) < 3):
        return UNLIKE
    # A party goes by the name of its members.
    if len(places) == 1 and not (short.terms[0].place or _is_written_in(short, long) or long.texts[1:] == ("party",)):
        return UNLIKE
    country = len(places) <= 2 and " ".join(short.texts) in _COUNTRIES
    only_places = country or all(each.place or each.text in QUALIFIERS for each in short.terms)
    if type == "LOC" or (only_places and type != "ORG"):
        return _short_place(short, long, left, places)
    start = min(places)
    texts = {each.text for each in left}
    if (len(places) == 1 or only_places) and start and long.terms[start - 1].text in QUALIFIERS:
        return CONFLICT  # York and New York
    if start in long.after_connector and not (texts <= CLUB_WORDS or is_a_chamber(long)):
        return APART  # England and the Bank of England
    if country and texts.isdisjoint(CLUB_WORDS):
        return APART  # China and China Airlines
    # "the Bank" or "the Daily" describes a body, and only its context says which.
    if KINDS.issuperset(short.texts) or (len(places) == 1 and _is_vague(short, texts)):
        return NameEvidence(None, "short")
    rarities = [each.rarity for each in left if each.text not in GENERIC]
    if texts == {"state"} and not _ORGANS.isdisjoint(short.texts) and any(each.place for each in short.terms):
        rarities = []  # the Utah State Senate is the Utah Senate, though Utah State is not the University of Utah
    features = {
        "part": 1.0,
        "part: spelling changed": len(found.changed),
        "part: rarity kept": min(sum(each.rarity for each in short.terms), 15) / 5,
        "part: rarest word kept": max(each.rarity for each in short.terms) - 4,
        "part: one word": len(places) == 1,
        "part: one word from inside": len(places) == 1 and start > 0,
        "part: no word between dropped": max(places) - start < len(places),
        "part: only ordinary words": all(each.ordinary for each in short.terms),
        "part: only places": only_places and not texts <= CLUB_WORDS,
        "part: opens the name": start == 0,
        "part: ends the name": max(places) == len(long.terms) - 1,
        "part: only generic words dropped": not rarities,
        "part: words dropped": min(len(rarities), 4),
        "part: rarest word dropped": max(rarities, default=2) - 3,
        "part: place dropped": any(each.place for each in left),
        "part: body dropped": not texts.isdisjoint(BODIES),
        "part: acronym dropped": not texts.isdisjoint(long.upper),
        "part: number or direction dropped": short.marks != long.marks,
    }
    return NameEvidence("short form", "short", features)


def is_clipped(short: Thing, long: Thing) -> bool:
    """Man United and Lib Dems. Only their context says whose they are."""
    if not len(short.terms) == len(long.terms) == 2:
        return False
    pairs = [
        (a.text.removesuffix("s"), b.text) for a, b in zip(short.terms, long.terms, strict=True) if a.text != b.text
    ]
    return bool(pairs) and all(CLIPPED <= len(a) <= min(CLIPPED + 1, len(b) - 3) and b.startswith(a) for a, b in pairs)


def _shares_only_kinds(a: Thing, b: Thing) -> bool:
    return set(a.texts).intersection(b.texts) <= KINDS


def compare_things(a: Thing, b: Thing, type: str | None) -> NameEvidence:
    # One fixed order makes the result symmetric.
    if len(a.terms) > len(b.terms) or (len(a.terms) == len(b.terms) and a.joined > b.joined):
        return compare_things(b, a, type).reversed()
    if a.joined == b.joined:
        if legal_forms_conflict(a, b):
            return CONFLICT
        if bool(a.legal) == bool(b.legal):
            return EQUAL
        relation: Relation = "short" if b.legal else "long"
        return NameEvidence("legal form", relation, {"thing: same words": 1, "thing: legal form left out": 1})
    if a.possessive != b.possessive and _is_plural(a.joined, b.joined):  # McDonald's and McDonalds
        return NameEvidence("spelling", "compatible", {"thing: same words": 1})
    if a.legal != b.legal and "".join(a.words) == "".join(b.words):
        return EQUAL
    if a.acronym and (found := _acronym(a, b)):
        return found
    if b.acronym and (found := _acronym(b, a)):
        return found.reversed()
    plural = (len(b.terms) == 1 and a.texts == b.texts) or _is_plural(a.joined, b.joined)
    if type == "MISC" and plural and not is_demonym(" ".join(a.texts), "en"):
        return NameEvidence("spelling", "compatible", {"thing: same words": 1})  # Tory and Tories
    if type != "LOC" and (is_clipped(a, b) or is_clipped(b, a)):
        return NameEvidence(None, "short" if len(a.joined) < len(b.joined) else "long")
    if not a.mask & b.mask:
        return UNLIKE
    aligned = _align(a, b)
    if not aligned.places:
        return UNLIKE
    if marks_conflict(a, b):
        return CONFLICT
    if aligned.left_a and aligned.left_b:
        return OVERLAP if len(aligned.places) >= len(aligned.left_a) else UNLIKE
    if aligned.abbreviated and (aligned.left_b or _shares_only_kinds(a, b)):
        return UNLIKE
    if aligned.left_b:
        return _short_form(a, b, aligned, type)
    return UNLIKE if aligned.left_a else _spelling(a, b, aligned)
