"""The evidence on two summaries, in words."""

from collections.abc import Iterable, Iterator

import numpy as np

from samewho.core.summary import Member, Statistics, Summary
from samewho.entities.evidence import COPY, gather
from samewho.entities.occupations import occupations
from samewho.entities.similarity import VIEWS, bags
from samewho.lexicon.nouns import is_a_kind
from samewho.lexicon.terms import spellings, terms
from samewho.names import ambiguity, compare, shared_type

# Whether a reason speaks for one entity or against, and the reason.
Reason = tuple[bool, str]

_SHOWN = 6
# The logarithm of a name's bearers above which it is called common, and below which rare.
_COMMON, _RARE = 3.0, 1.5
# Documents whose cosine is below this have next to nothing in common.
_UNRELATED = 0.03


def reasons(a: Member, b: Member, statistics: Statistics, text: str) -> list[Reason]:
    """`text` is that of either document. Shared words are shown as it spells them."""
    return [*_names(a.summary, b.summary), *_attributes(a.summary, b.summary), *_contexts(a, b, statistics, text)]


def _quoted(phrases: Iterable[str]) -> str:
    return ", ".join(f'"{phrase}"' for phrase in list(phrases)[:_SHOWN])


def _names(a: Summary, b: Summary) -> Iterator[Reason]:
    found, both = compare(a.name, b.name, shared_type(a.type, b.type)), f'"{a.name}" and "{b.name}"'
    short, long = (b, a) if found.relation == "long" else (a, b)
    if found.relation in ("conflict", "different"):
        yield False, f"The names {both} {'conflict' if found.relation == 'conflict' else 'are different'}."
        return
    if a.name == b.name:
        yield True, f'Both are called "{a.name}".'
    elif found.relation in ("short", "long"):
        yield True, f'"{short.name}" can be short for "{long.name}".'
    else:
        yield True, f"{both} are variants of one name (rule: {found.rule})."
    bearers = ambiguity(short.name, short.type)
    if bearers < _RARE:
        yield True, f'"{short.name}" is a rare name.'
    elif bearers > _COMMON and not (a.link and b.link):
        yield False, f'"{short.name}" is a common name: perhaps {float(f"{10**bearers:.0e}"):,.0f} bear it.'


def _attributes(a: Summary, b: Summary) -> Iterator[Reason]:
    if a.link and b.link:
        first, second = (f"{link.name} ({link.id})" for link in (a.link, b.link))
        same = a.link.id == b.link.id
        yield same, f"Both match {first} in a knowledge base." if same else f"One matches {first}, the other {second}."
    if a.gender and b.gender and a.gender != b.gender:
        yield False, f"One is written of as {a.gender}, the other as {b.gender}."
    if a.team != b.team:
        yield False, "One is written of as a team, and the other is not."
    elif a.type != b.type:
        yield False, f"One was tagged {a.type}, the other {b.type}."
    if a.within and b.within and a.within != b.within:
        countries = f"The documents are about different countries: {a.within} and {b.within}."
        yield False, countries if is_a_kind(a.name, a.lang) else f"One is in {a.within}, the other in {b.within}."
    if occupations(a) and occupations(b) and not occupations(a) & occupations(b):
        yield False, f"Their lines of work differ: {_quoted(a.descriptions[:2])} against {_quoted(b.descriptions[:2])}."


def _contexts(a: Member, b: Member, statistics: Statistics, text: str) -> Iterator[Reason]:
    written = spellings(text)
    own = {*terms(a.summary.name), *terms(b.summary.name)}
    both = [[set(bag.split()) for bag in bags(member)] for member in (a, b)]
    shared = {view: x & y - own for view, x, y in zip(VIEWS, *both, strict=True)}
    rarest = {view: sorted(found, key=lambda t: (-statistics.idf(t), t)) for view, found in shared.items()}

    def spelt(found: Iterable[str]) -> str:
        return _quoted(written.get(term, term) for term in found)

    theirs = {other.name for other in b.neighbours}
    company = [other.name for other in a.neighbours if other.name in theirs and own.isdisjoint(terms(other.name))]
    if shared["role"]:
        yield True, f"Their descriptions share {spelt(rarest['role'])}."
    if company:
        yield True, f"Both documents also name {_quoted(company)}."
    if near := [term for term in rarest["near"] if term not in shared["role"]]:
        yield True, f"The sentences about them share {spelt(near)}."
    cosine = gather([a, b], statistics, np.array([0]), np.array([1])).cosines[VIEWS.index("document"), 0, 0]
    if a.summary.document == b.summary.document:
        yield False, "Their document treats them as two."
    elif cosine > COPY:
        yield True, "The documents are copies of one text."
    elif cosine < _UNRELATED:
        yield False, "The documents have almost no words in common."
    elif words := [term for term in rarest["document"] if term not in shared["near"] | shared["names"]]:
        yield True, f"Elsewhere the documents share {spelt(words)}."
