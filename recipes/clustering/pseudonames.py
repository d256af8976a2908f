"""Labelled namesakes from unlabelled news. In one archive a full name is nearly always one person, so changing names
makes problems whose answers are known.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from samewho.core.summary import Member, Neighbour
from samewho.lexicon.name_frequencies import given_name_share, surname_share
from samewho.lexicon.name_things import GENERIC
from samewho.lexicon.name_words import fold
from samewho.lexicon.nouns import is_a_kind
from samewho.lexicon.terms import terms
from samewho.names import ambiguity, dropped_place, normal_form, relation

Label = frozenset[object]
UNKNOWN: Label = frozenset()
_FURTHER_NAMES = ("Lozano", "Campbell", "Herrera", "Whitaker", "Molina", "Sutton")


def by_full_name(members: Sequence[Member]) -> list[Label]:
    """A match in a knowledge base or a name that few bear tells who it is. A surname or an acronym alone does not."""

    def label(member: Member) -> Label:
        s = member.summary
        if s.link:
            return frozenset([s.link.id])
        vague = " " not in s.name and (s.type == "PER" or s.name.isupper() or is_a_kind(s.name, s.lang))
        if vague or s.type == "LOC" or ambiguity(s.name, s.type) > 4:
            return UNKNOWN
        # "Felipe González" is "Felipe González Márquez", so a given name with any one surname is a label too.
        given, *others = fold(s.name).split()
        surnames = [word for word in others if len(word) > 3 and surname_share(word) >= given_name_share(word)]
        if s.type == "PER":
            return frozenset([normal_form(s.name), *(given + word for word in surnames)])
        # Labour is the Labour Party.
        bare = [given] if others and fold(" ".join(others)) in GENERIC else []
        # And in its own country, the United States Congress is Congress.
        words = s.name.split()
        rests = (" ".join(words[cut:]) for cut in range(1, min(len(words), 3)))
        bare += [normal_form(rest) for rest in rests if s.country and dropped_place(rest, s.name) == s.country]
        return frozenset([normal_form(s.name), *bare])

    return [label(member) for member in members]


def _renamed(member: Member, name: str) -> Member:
    """The old name must not give the answer away from the context either."""
    summary = member.summary
    hidden = {word for old in summary.names for word in terms(old)}
    sentences = [" ".join(term for term in sentence.split() if term not in hidden) for sentence in member.sentences]
    neighbours = [other for other in member.neighbours if other.name != summary.name]
    return Member(replace(summary, name=name, names={name: 1}, link=None, guess=None), sentences, neighbours)


def shortened(members: Sequence[Member], share: float, chance: random.Random) -> list[Member]:
    """Some summaries keep only a shorter name: one that their document uses, or a person's less one word."""

    def shorten(member: Member) -> Member:
        name, words = member.summary.name, member.summary.name.split()
        shorter = [other for other in member.summary.names if len(other.split()) < len(words)]
        if member.summary.type == "PER" and len(words) == 3:
            shorter.append(f"{words[0]} {words[1 if member.summary.lang == 'es' else 2]}")
        shorter = [other for other in shorter if relation(other, name, member.summary.type) == "short"]
        return _renamed(member, chance.choice(shorter)) if shorter and chance.random() < share else member

    return [shorten(member) for member in members]


def lengthened(members: Sequence[Member], labels: Sequence[Label], chance: random.Random) -> list[Member]:
    """Some people get a middle name or, in Spanish, a second surname, which some of their documents give."""
    added = {label: chance.choice(_FURTHER_NAMES) for label in labels if label and chance.random() < 0.1}

    def lengthen(member: Member, label: Label) -> Member:
        s, words = member.summary, member.summary.name.split()
        if s.type != "PER" or len(words) != 2 or label not in added or chance.random() > 0.3:
            return member
        words.insert(2 if s.lang == "es" else 1, added[label])
        return replace(member, summary=replace(s, name=(name := " ".join(words)), names={name: 1}))

    return [lengthen(member, label) for member, label in zip(members, labels, strict=True)]


def colliding(members: Sequence[Member], labels: Sequence[Label], chance: random.Random) -> list[Member]:
    """Some people take another's name. That is likelier, and more take it, the more people bear it in the world."""
    people: dict[Label, list[int]] = defaultdict(list)
    for n, (member, label) in enumerate(zip(members, labels, strict=True)):
        if label and member.summary.type == "PER" and " " in member.summary.name:
            people[label].append(n)
    waiting, changed = list(people.values()), list(members)
    chance.shuffle(waiting)
    while waiting:
        group = [waiting.pop()]
        name = members[group[0][0]].summary.name
        while waiting and chance.random() < collision_rate(ambiguity(name, "PER")):
            group.append(waiting.pop())
        for n in (n for person in group for n in person):
            gender = members[group[0][0]].summary.gender
            changed[n] = _renamed(replace(members[n], summary=replace(members[n].summary, gender=gender)), name)
    return changed


def collision_rate(ambiguity: float) -> float:
    """Our assumption of how often a name has another bearer in the same archive: one in fifty for the rarest names,
    whose rarity we judge from two countries only, and more often than not for John Smith.
    """
    return float(0.02 + 0.85 / (1 + 10 ** (4.2 - ambiguity)))


def clipped(member: Member) -> Member:
    """As if the document were the first sentence that mentions it."""
    summary = member.summary
    first = summary.sentences[0]
    said = set(member.sentences[first].split())
    descriptions = tuple(d for d in summary.descriptions if said.issuperset(terms(d)))
    neighbours = [Neighbour(other.name, (0,)) for other in member.neighbours if first in other.sentences]
    return Member(replace(summary, sentences=(0,), descriptions=descriptions), [member.sentences[first]], neighbours)
