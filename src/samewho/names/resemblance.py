"""The last resort for two names that were put side by side: link their words loosely, and weigh the result.

Among all the names of a corpus, too many resemble one another by chance, so `compare` and the index do without it.
Each function gives the features of a logistic model, or None where something rules a match out.
"""

from rapidfuzz.distance import LCSseq

from samewho.lexicon.name_things import BODIES
from samewho.names.acronyms import OPENING, content
from samewho.names.calibration import NameEvidence, judge
from samewho.names.comparison import Name, look_like_people, read, weigh
from samewho.names.links import EQUIVALENT, SHORTENED, link
from samewho.names.people import differ_in_gender, genders_differ
from samewho.names.person_name import LISTED, NamePart, Person
from samewho.names.result import Match
from samewho.names.thing_name import Term, Thing, marks_conflict, term
from samewho.names.things import KINDS
from samewho.names.words import MAX_WORDS

Features = dict[str, float]

# The weakest link that can join a name of one word; chosen on the tuning halves.
_LEAST_ALONE = 0.4
# Shorter names are too often alike by chance: Pluto and Plato.
_SHORTEST_ALONE = 7


def _initials_first(parts: tuple[NamePart, ...]) -> tuple[NamePart, ...]:
    """Bibliographies write "Lander E." without a comma."""
    if len(parts[-1].text) == 1 and not parts[0].is_given and all(len(part.text) == 1 for part in parts[1:]):
        return (*parts[1:], parts[0])
    return parts


def _one_name(lone: NamePart, long: tuple[NamePart, ...]) -> Features | None:
    """One word has nothing beside it to vouch for it, so it must be no well-known name: Johnston is not Johnson."""
    if lone.known or not (loose := link([lone], long)[2]):
        return None
    _, other, strength = loose[0]
    if strength <= _LEAST_ALONE or (other.known and other is long[0]):
        return None
    if len(long) == 1 and min(len(lone.text), len(other.text)) < _SHORTEST_ALONE:
        return None
    if (lone.is_given or other.is_given) and differ_in_gender(lone, other):
        return None
    return {
        "one name": 1,
        "one name: alike": strength,
        "one name: same opening": lone.sound[:3] == other.sound[:3],
        "one name: listed words differ": lone.rarity < LISTED and other.rarity < LISTED,
    }


def _people(a: Person, b: Person) -> Features | None:
    if (a.generation and b.generation and a.generation != b.generation) or genders_differ(a, b):
        return None
    if len(a.parts) == 1:
        return _one_name(a.parts[0], b.parts)
    short, long, loose = link(_initials_first(a.parts), _initials_first(b.parts))
    own, others = short.strengths, long.strengths
    # Relatives differ in their first word, and namesakes in their last. A monarch's last word is a realm or a byname.
    numbered = a.generation.isdigit() and a.generation == b.generation
    if not ((own[0] or others[0]) and (own[-1] or others[-1] or numbered)):
        return None
    if 0 in own and not numbered:
        return None  # one word for another: John A. and John B. Smith
    if not own[-1] and all(term(side.words[-1].text).place for side in (short, long)):
        return None  # John III of Sweden and of Portugal
    changed = [(x, y, strength) for x, y, strength in loose if len(x.text) > 1 < len(y.text)]
    respelt = [(x, y) for x, y, strength in changed if strength != EQUIVALENT]
    if all(others) and len(loose) == len(respelt) <= 1:
        return None  # the rules have weighed another order, and one word's spelling: Ante and Andrej Plenković
    if any((x.is_given or y.is_given) and differ_in_gender(x, y) for x, y, _ in changed):
        return None
    return {
        "people": 1,
        "people: shared": min(short.shared(), 14) / 5,
        "people: cover of the longer": long.cover(),
        "people: both last": min(own[-1], others[-1]),
        "people: rare surname": max(short.words[-1].rarity * own[-1], long.words[-1].rarity * others[-1]) / 2,
        "people: equivalent": len(changed) - len(respelt),
        "people: same number": numbered,
        "people: extra words": min(len(others) - len(own), 3),
        "people: known words differ": sum(x.known and y.known for x, y in respelt),
        "people: listed words differ": sum(x.rarity < LISTED and y.rarity < LISTED for x, y in respelt),
        "people: first words differ": not (own[0] and others[0]),
    }


def _letters(acronym: str, name: Thing) -> Features | None:
    """An acronym that skips words, adds letters, or keeps the word order of another language."""
    initials = "".join([word[0] for word in content(name.words)])
    if len(acronym) < 3 or len(initials) < 2:
        return None
    in_order, anywhere = LCSseq.similarity(acronym, initials), LCSseq.similarity(sorted(acronym), sorted(initials))
    # A letter in place of another marks another body, and three letters in another order are mostly chance.
    if anywhere < min(len(acronym), len(initials)) or in_order < anywhere < OPENING:
        return None
    within = LCSseq.similarity(acronym, "".join(name.words)) == len(acronym)
    if anywhere < 3 and not within:
        return None
    return {
        "letters": 1,
        "letters: in order": in_order,
        "letters: anywhere": anywhere,
        "letters: within the words": within,
        "letters: left over": len(acronym) - anywhere,
        "letters: words left over": len(initials) - anywhere,
    }


def _set_apart(left: list[Term], others: list[Term]) -> bool:
    """Whether both names have left over a word that tells, a body of its own, or a proper word."""
    first, second = {each.text for each in left}, {each.text for each in others}
    if not (first <= KINDS or second <= KINDS) or (first & BODIES and second & BODIES):
        return True
    return not any(all(each.ordinary and not each.place for each in side) for side in (left, others))


def _things(a: Thing, b: Thing) -> Features | None:
    if len(b.terms) == 1 or marks_conflict(a, b):
        return None
    if a.acronym and a.upper and a.acronym not in b.words:
        return _letters(a.acronym, b)
    if len(a.terms) == 1 and a.terms[0].known:
        return None
    short, long, loose = link(a.terms, b.terms)
    if max(short.strengths) <= SHORTENED:
        return None
    left, left_long = short.left(), long.left()
    if (left and _set_apart(left, left_long)) or any(x.place and y.place for x, y, _ in loose):
        return None
    respelt = [(x, y, 1 - strength) for x, y, strength in loose if strength != EQUIVALENT]
    same = [each.rarity for each, strength in zip(a.terms, short.strengths, strict=True) if strength == 1]
    return {
        "things": 1,
        "things: shared": min(short.shared(), 18) / 5,
        "things: rarest shared": max(same, default=2) - 3,
        "things: weakest link": min(short.strengths),
        "things: equivalent": len(loose) - len(respelt),
        "things: extra words": min(len(b.terms) - len(a.terms), 3),
        "things: only kinds remain": KINDS.issuperset([each.text for each in left + left_long]),
        "things: words left on both sides": bool(left),
        "things: proper words differ": sum(change for x, y, change in respelt if not (x.ordinary or y.ordinary)),
        "things: openings differ": sum(x.sound[:3] != y.sound[:3] for x, y, _ in respelt),
        "things: one word differs": respelt[0][2] if len(respelt) == 1 and not left_long else 0,
    }


def resemblance(a: Name, b: Name, type: str | None) -> Features | None:
    """The evidence for two names that the rules left unsettled. Places have none, as a letter tells many apart."""
    if type == "PER" or (type is None and look_like_people(a, b)):
        first, second = a.person(), b.person()
        # One fixed order makes the result symmetric.
        if (len(first.parts), first.joined) > (len(second.parts), second.joined):
            first, second = second, first
        return _people(first, second) if first.parts and len(second.parts) <= MAX_WORDS else None
    if type == "LOC":
        return None
    one, other = a.thing(), b.thing()
    if (len(one.terms), one.joined) > (len(other.terms), other.joined):
        one, other = other, one
    return _things(one, other) if one.mask and other.mask else None


def compare_closely(a: str, b: str, type: str | None) -> Match:
    """What `compare` says, unless the rules left the names unsettled and they resemble each other enough."""
    first, second = read(a), read(b)
    evidence = weigh(first, second, type)
    if not evidence.settled and (features := resemblance(first, second, type)):
        found = judge(NameEvidence("resemblance", "compatible", features))
        if found.match:
            return found
    return judge(evidence)
