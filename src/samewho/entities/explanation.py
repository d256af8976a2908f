"""The evidence on two summaries, in words."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np

from samewho.core.summary import Member, Statistics, Summary
from samewho.entities.evidence import COPY, gather
from samewho.entities.occupations import occupations
from samewho.entities.similarity import MOST_SENTENCES, VIEWS, bags
from samewho.lexicon.nouns import is_a_kind
from samewho.lexicon.terms import spellings, terms
from samewho.names import ambiguity, compare, is_known_to_be_rare, shared_type

# Whether a reason speaks for one entity or against, and the reason.
Reason = tuple[bool, str]

_SHOWN = 6
# The logarithm of a name's bearers above which it is called common.
_COMMON = 3.0
# Documents whose cosine is below this have next to nothing in common.
_UNRELATED = 0.03


def reasons(a: Member, b: Member, statistics: Statistics, texts: tuple[str, str]) -> list[Reason]:
    """`texts` are those of the two documents. Shared words are shown as they spell them."""
    one, two = a.summary, b.summary
    if one.link and two.link and one.link.id == two.link.id:
        # Such summaries are one entity from the start, so nothing else was weighed.
        return [(True, f"Both match {one.link.name} ({one.link.id}) in a knowledge base.")]
    if shared := sorted(set(one.addresses) & set(two.addresses)):
        return [(True, f"Both have the address {shared[0]}."), *(each for each in _names(one, two) if each[0])]
    written = spellings(texts[0]), spellings(texts[1])
    return [
        *_names(one, two),
        *_attributes(one, two),
        *_labels(a, b, written[1]),
        *_labels(b, a, written[0]),
        *_contexts(a, b, statistics, written),
    ]


def _quoted(phrases: Iterable[str]) -> str:
    return ", ".join(f'"{phrase}"' for phrase in list(phrases)[:_SHOWN])


def _names(a: Summary, b: Summary) -> Iterator[Reason]:
    found, both = compare(a.name, b.name, shared_type(a.type, b.type)), f'"{a.name}" and "{b.name}"'
    short, long = (b, a) if found.relation == "long" else (a, b)
    # In two languages, one may be a translation of the other.
    if found.relation == "different" and a.lang != b.lang and "PER" not in (a.type, b.type):
        return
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
    if is_known_to_be_rare(short.name, short.type):
        yield True, f'"{short.name}" is a rare name.'
    elif bearers > _COMMON and not (a.link and b.link):
        yield False, f'"{short.name}" is a common name: perhaps {float(f"{10**bearers:.0e}"):,.0f} bear it.'


def _attributes(a: Summary, b: Summary) -> Iterator[Reason]:
    if a.link and b.link:
        yield False, f"One matches {a.link.name} ({a.link.id}), the other {b.link.name} ({b.link.id})."
    elif link := a.link or b.link:
        yield False, f"Only one matches {link.name} ({link.id}) in a knowledge base."
    if a.addresses and b.addresses:
        yield False, f"One has the address {a.addresses[0]}, the other {b.addresses[0]}."
    if a.gender and b.gender and a.gender != b.gender:
        yield False, f"One is written of as {a.gender}, the other as {b.gender}."
    if a.team != b.team:
        yield False, "One is written of as a team, and the other is not."
    elif (a.type == "PER") != (b.type == "PER"):
        yield False, "One was taken for a person, and the other was not."
    if a.within and b.within:
        yield from _places(a, b)
    # The senses of two languages' nouns do not line up: a "consejera delegada" is a chief executive, and no adviser.
    if a.lang == b.lang and occupations(a) and occupations(b) and not occupations(a) & occupations(b):
        yield False, f"Their lines of work differ: {_quoted(a.descriptions[:2])} against {_quoted(b.descriptions[:2])}."


def _places(a: Summary, b: Summary) -> Iterator[Reason]:
    """For a kind of body, such as "the Senate", the place is the country that its document is about."""
    kinds, same = is_a_kind(a.name, a.lang) and is_a_kind(b.name, b.lang), a.within.lower() == b.within.lower()
    if same:
        yield True, f"Both documents are about one country: {a.within}." if kinds else f"Both are in {a.within}."
    elif kinds:
        yield False, f"The documents are about different countries: {a.within} and {b.within}."


def _near(member: Member) -> set[str]:
    """The terms of the sentences that mention it. Clustering adds a knowledge base's labels, which no sentence has."""
    return {term for n in member.summary.sentences[:MOST_SENTENCES] for term in member.sentences[n].split()}


def _own_terms(a: Member, b: Member) -> set[str]:
    return {*terms(a.summary.name), *terms(b.summary.name)}


def _labels(linked: Member, other: Member, written: Mapping[str, str]) -> Iterator[Reason]:
    """`written` has the spellings of the other's document."""
    if link := linked.summary.link:
        shared = set(terms(" ".join(link.labels))) & _near(other) - _near(linked) - _own_terms(linked, other)
        if words := [written[term] for term in sorted(shared) if term in written]:
            yield True, f"The knowledge base's entry for {link.name} and the other's sentences share {_quoted(words)}."


def _contexts(a: Member, b: Member, statistics: Statistics, written: Sequence[Mapping[str, str]]) -> Iterator[Reason]:
    own = _own_terms(a, b)

    def shared(terms_of: Callable[[Member], Iterable[str]]) -> set[str]:
        found = set(terms_of(a)) & set(terms_of(b)) - own
        return {term for term in found if all(term in spelling for spelling in written)}

    def spelt(found: Iterable[str]) -> str:
        return _quoted(written[0][term] for term in sorted(found, key=lambda term: (-statistics.idf(term), term)))

    role, near = shared(lambda member: terms(" ".join(member.summary.descriptions))), shared(_near)
    names = shared(lambda member: bags(member)[VIEWS.index("names")].split())
    elsewhere = shared(lambda member: bags(member)[VIEWS.index("document")].split()) - role - near - names
    theirs = {other.name for other in b.neighbours}
    company = [other.name for other in a.neighbours if other.name in theirs and own.isdisjoint(terms(other.name))]
    if role:
        yield True, f"Their descriptions share {spelt(role)}."
    if company:
        yield True, f"Both documents also name {_quoted(dict.fromkeys(company))}."
    if near - role:
        yield True, f"The sentences about them share {spelt(near - role)}."
    cosine = gather([a, b], statistics, np.array([0]), np.array([1])).cosines[VIEWS.index("document"), 0, 0]
    if a.summary.document == b.summary.document:
        yield False, "Their document treats them as two."
    elif cosine > COPY:
        yield True, "The documents are copies of one text."
    elif cosine >= _UNRELATED and elsewhere:
        yield True, f"Elsewhere the documents share {spelt(elsewhere)}."
    elif cosine < _UNRELATED and a.summary.lang == b.summary.lang:
        yield False, "The documents have almost no words in common."
