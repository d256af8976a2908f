"""From links to chains."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice, product, starmap
from typing import NamedTuple

import numpy as np

from samewho.chains.codes import Floats, Indices, code
from samewho.chains.known_names import relation
from samewho.chains.mentions import Mentions
from samewho.chains.network import ranks
from samewho.chains.structure import title_holders
from samewho.chains.traits import Traits
from samewho.core.sets import DisjointSets
from samewho.names import is_plain_short_form

# The names of a chain that a new one is checked against.
_NAMES = 8
# How many mentions before a "you" its listener may be named.
_TURN = 8
_SUBJECTS, _OBJECTS = (code("nsubj"),), (code("dobj"), code("obj"))


class Linked(NamedTuple):
    # The first mention of each mention's chain.
    chains: list[int]
    # For a mention that was linked back, its likeliest antecedent, and the probability that it is in that chain. A
    # rule that is only a good guess gives none.
    links: dict[int, tuple[int, float | None]]


def _may_be_one(a: Traits, b: Traits) -> bool:
    """Can two names be of one thing? A wholly different name is far likelier another's than a nickname."""
    short, long = sorted((a, b), key=lambda each: len(each.name))
    if short.type == "LOC" and long.type != "PER" and short.name in long.name:
        # A place lends its name to much that is not that place.
        return relation(short.name, long.name, "LOC") != "different" or is_plain_short_form(short.name, long.name)
    personal = "PER" in (a.type, b.type)
    if any(relation(a.name, b.name, type) != "different" for type in (None, "PER" if personal else "MISC")):
        return True
    synonyms = a.noun.lemma != b.noun.lemma and not set(a.noun.senses).isdisjoint(b.noun.senses)
    # An acronym is often of the name in another language.
    letters = {word[0] for word in long.name.split()}
    acronym = short.name.isupper() and short.type != "LOC" and len(letters.intersection(short.name)) > 1
    return not personal and (synonyms or acronym)


def _fullest(own: Collection[Traits], others: Collection[Traits]) -> list[Traits]:
    """Those of `own` that are short for no name of either."""
    everyone = [*own, *others]
    return [
        a
        for a in own
        if not any(len(b.name) > len(a.name) and relation(a.name, b.name, None) == "short" for b in everyone)
    ]


def _names_disagree(mine: Collection[Traits], theirs: Collection[Traits]) -> bool:
    """A shared surname is not enough: "Biden" does not make Joe one with Hunter Biden."""
    pairs = list(product(mine, theirs))
    if any(relation(a.name, b.name) == "conflict" or _are_relatives(a, b) or _are_relatives(b, a) for a, b in pairs):
        return True
    if pairs and not any(starmap(_may_be_one, pairs)):
        return True
    return len(pairs) > 1 and not all(starmap(_may_be_one, product(_fullest(mine, theirs), _fullest(theirs, mine))))


def _are_relatives(marked: Traits, other: Traits) -> bool:
    """A surname alone may be either's."""
    return marked.told_apart and not other.told_apart and " " in other.name


@dataclass(slots=True)
class _Claims:
    """What a chain is sure of. A name's gender is a guess, so only pronouns and nouns such as "wife" count."""

    genders: set[str]
    numbers: set[str]
    names: dict[str, Traits]
    # The quotations in which it is "I" or the speaker, and those in which it is "you".
    speaks: set[int]
    hears: set[int]
    # The verbs of which it is the subject, and those of which it is the object: nobody is both, but for "herself".
    does: set[int]
    undergoes: set[int]

    @classmethod
    def of(cls, mentions: Mentions, n: int) -> "_Claims":
        candidate, traits, lexicon = mentions.candidates[n], mentions.traits[n], mentions.parse.lexicon
        pronoun = candidate.pronoun
        natural = pronoun.human if pronoun else traits.noun.lemma in lexicon.gendered_nouns and not candidate.named
        titled = candidate.name is not None and candidate.name.titled
        genders = {traits.gender} if traits.gender and (natural or titled) else set()
        one_person = traits.type == "PER" and traits.number == "singular" and (candidate.name or traits.gender)
        numbers = {"many"} if candidate.coordinated else {"one"} if one_person else set()
        names = {traits.name: traits} if traits.name else {}
        quote = {int(mentions.quote[n])} - {-1}
        speaks = mentions.spoken.get(n, set()) | (quote if (traits.person, traits.number) == (1, "singular") else set())
        free = not (pronoun and pronoun.role == "reflexive") and not candidate.nested and traits.person == 3
        verb = {int(mentions.governor[n])} if free and traits.type == "PER" else set()
        does, undergoes = (verb if mentions.dep[n] in roles else set() for roles in (_SUBJECTS, _OBJECTS))
        return cls(set(genders), numbers, names, speaks, quote if traits.person == 2 else set(), {*does}, {*undergoes})

    def conflicts(self, other: "_Claims") -> bool:
        for mine, theirs in ((self.genders, other.genders), (self.numbers, other.numbers)):
            if mine and theirs and mine != theirs:
                return True
        if not (self.speaks.isdisjoint(other.hears) and self.hears.isdisjoint(other.speaks)):
            return True
        if not (self.does.isdisjoint(other.undergoes) and self.undergoes.isdisjoint(other.does)):
            return True
        return _names_disagree(self.names.values(), other.names.values())

    def absorb(self, other: "_Claims") -> None:
        self.genders |= other.genders
        self.numbers |= other.numbers
        self.speaks |= other.speaks
        self.hears |= other.hears
        self.does |= other.does
        self.undergoes |= other.undergoes
        self.names = dict(islice((self.names | other.names).items(), _NAMES))


def _listeners(mentions: Mentions, chains: DisjointSets) -> Iterator[tuple[int, int]]:
    """A quoted "you" is the person whom the speaker has just turned to, looked at or told."""
    m, heads = mentions, mentions.parse.heads
    for you in np.flatnonzero((m.person == 2) & (m.speaker >= 0)).tolist():
        before = [n for n in range(max(you - _TURN, 0), you) if m.quote[n] < 0 and m.sentence[you] - m.sentence[n] < 3]
        verbs = {m.governor[n] for n in before if m.subject[n] and chains[n] == chains[int(m.speaker[you])]}
        for n in reversed(before):
            # The object of the speaker's verb, or of that verb's preposition.
            addressed = m.governor[n] in verbs or (m.dep[n] == code("pobj") and heads[m.governor[n]] in verbs)
            if addressed and not m.subject[n] and m.traits[n].type == "PER":
                yield you, n
                break


def merge_best_first(mentions: Mentions, i: Indices, j: Indices, chances: Floats, bar: Floats) -> Linked:
    """Takes the surest mentions first. Each joins the chain that most of its probability goes to, if that passes its
    bar and the two do not conflict in name, gender or number.
    """
    count = len(mentions)
    starts = np.searchsorted(i, np.arange(count + 1)).tolist()
    linked = np.bincount(i, chances, count)
    best = np.zeros(count, np.float32)
    np.maximum.at(best, i, chances)
    chains = DisjointSets(range(count))
    known: dict[int, _Claims] = {}
    guessed: dict[int, int] = {}

    def claims(chain: int) -> _Claims:
        return known.get(chain) or _Claims.of(mentions, chain)

    def join(own: int, other: int, *, forced: bool = False) -> bool:
        mine, theirs = claims(own), claims(other)
        if not forced and mine.conflicts(theirs):
            return False
        mine.absorb(theirs)
        chains.merge(own, other)
        known.pop(max(own, other), None)
        known[chains[own]] = mine
        return True

    def join_if_nameless(n: int, other: int) -> None:
        if not claims(chains[n]).names and join(chains[n], chains[other]):
            guessed[n] = other

    settled = mentions.settled.tolist()
    sure = {n: other for n, other in enumerate(settled) if other not in (-1, n)}
    for n, other in sure.items():
        join(chains[n], chains[other], forced=True)
    for n in np.argsort(-(best + linked), kind="stable").tolist():
        if linked[n] <= bar[n] or settled[n] >= 0:
            continue
        totals: dict[int, float] = {}
        rows = slice(starts[n], starts[n + 1])
        for other, chance in zip(map(chains.__getitem__, j[rows].tolist()), chances[rows].tolist(), strict=True):
            totals[other] = totals.get(other, 0.0) + chance
        own = chains[n]
        for other in sorted(totals, key=totals.__getitem__, reverse=True):
            if totals[other] <= bar[n] or other == own or join(own, other):
                break
    for title, holder in title_holders(mentions.parse, mentions.candidates, mentions.traits):
        join_if_nameless(title, holder)
    for you, listener in _listeners(mentions, chains):
        if settled[you] < 0:
            join_if_nameless(you, listener)
    roots = list(chains.roots().values())
    links = _likeliest_links(np.array(roots, np.intp), i, j, chances)
    links |= {n: (other, None) for n, other in guessed.items()}
    return Linked(roots, links | {n: (other, 1.0) for n, other in sure.items()})


def _likeliest_links(roots: Indices, i: Indices, j: Indices, chances: Floats) -> dict[int, tuple[int, float | None]]:
    kept = roots[i] == roots[j]
    i, j, chances = i[kept], j[kept], chances[kept]
    # Only what the structure settles is certain.
    totals, best = np.minimum(np.bincount(i, chances, len(roots)), 0.999).round(3), ranks(i, chances) == 0
    return dict(zip(i[best].tolist(), zip(j[best].tolist(), totals[i[best]].tolist(), strict=True), strict=True))
