"""How an entity is shown: its name, its aliases and the phrases that tell it from its namesakes."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from samewho.core import Entity, EntityType
from samewho.core.summary import Link, Member, Statistics, Summary
from samewho.lexicon.name_frequencies import given_name_share
from samewho.lexicon.terms import terms_of_name
from samewho.names import looks_personal, normal_form

MOST_KEYPHRASES = 8
# A digit between two letters is a scanner's slip.
_SLIP = re.compile(r"[a-z]\d[a-z]")
# A typed name is likelier to be right than one that OCR read, but a typed surname does not outvote a full name.
_TYPED_WEIGHT = 3
# A description says more of who someone is than a name that occurs nearby.
_DESCRIPTION_WEIGHT = 3.0
# Among this many documents, what only one says is an accident.
_MANY = 5


def agreed_link(summaries: Iterable[Summary]) -> Link | None:
    """The match in a knowledge base with the most confidence behind it."""
    links = [summary.link for summary in summaries if summary.link]
    votes: dict[str, float] = {}
    for link in links:
        votes[link.id] = votes.get(link.id, 0.0) + link.confidence
    return max(links, key=lambda link: (votes[link.id], link.id), default=None)


def profile(id: str, summaries: Sequence[Summary], sample: Sequence[Member], statistics: Statistics) -> Entity:
    spellings: Counter[str] = Counter()
    types: Counter[EntityType] = Counter()
    for summary in summaries:
        spellings.update(summary.names)
        types[summary.type] += sum(summary.names.values())
    # Where a person has assigned mentions, a summary may hold only pronouns.
    named = [summary for summary in summaries if summary.names] or summaries
    link, name = agreed_link(summaries), display_name(named, spellings)
    addresses = Counter(address for summary in summaries for address in summary.addresses)
    return Entity(
        id=id,
        name=name,
        type=(link and link.type) or _type(name, types, named),
        aliases=tuple(sorted(spellings, key=lambda name: (-spellings[name], name))),
        keyphrases=keyphrases(sample, {term for name in spellings for term in terms_of_name(name)}, statistics),
        addresses=tuple(sorted(addresses, key=lambda address: (-addresses[address], address))),
        kb_id=link.id if link else None,
        description=(link and link.description) or None,
        document_count=len({summary.document for summary in summaries}),
        mention_count=sum(summary.mention_count for summary in summaries),
    )


def _type(name: str, votes: Counter[EntityType], summaries: Sequence[Summary]) -> EntityType:
    """The commonest, unless a person's name was ever tagged so, or many documents never call it he or she."""
    ranked: list[EntityType] = [type for type, _ in votes.most_common()]
    if "PER" in ranked and ranked[0] != "LOC" and looks_personal(name) and given_name_share(name.split()[0]):
        return "PER"
    if ranked[0] == "PER" and len(summaries) >= _MANY and not looks_personal(name):
        # Spanish seldom needs a pronoun.
        personal = sum(bool(summary.gender or summary.addresses) or summary.lang != "en" for summary in summaries)
        if personal < len(summaries) / _MANY:
            return ranked[1] if ranked[1:] else "MISC"
    return ranked[0]


def display_name(summaries: Sequence[Summary], spellings: Counter[str]) -> str:
    """The name that most documents give as the full one, in its commonest spelling that reads well."""
    votes: Counter[str] = Counter()
    for summary in summaries:
        # A document that gives a surname or an acronym alone does not say that there is no fuller name.
        full = " " in summary.name or not (summary.type == "PER" or summary.name.isupper())
        vote = 0 if summary.adjective or "@" in summary.name else 4 if full and not _SLIP.search(summary.name) else 1
        votes[normal_form(summary.name)] += vote if summary.by_ocr else _TYPED_WEIGHT * vote
    form = votes.most_common(1)[0][0]
    if any(summary.name.isupper() and normal_form(summary.name) == form for summary in summaries):
        # An acronym is spelt out, unless hardly anyone does so.
        spelt = (each for each, count in votes.most_common() if count >= votes[form] / _MANY and form not in each)
        form = next(spelt, form)
    names = {summary.name for summary in summaries if normal_form(summary.name) == form}
    if all("," in name for name in names) and any(summary.type == "PER" for summary in summaries):
        in_order = {normal_form(name, "PER") for name in names}
        names |= {name for name in spellings if normal_form(name, "PER") in in_order}
    return max(names, key=lambda name: ("," not in name, not name.isupper(), spellings[name], name))


def keyphrases(members: Sequence[Member], own: set[str], statistics: Statistics) -> tuple[str, ...]:
    scores: dict[tuple[str, ...], float] = {}
    shown: dict[tuple[str, ...], str] = {}
    uses: Counter[tuple[str, ...]] = Counter()
    for member in members:
        summary = member.summary
        phrases = {other.name: 1.0 for other in member.named_in(summary.sentences) if "@" not in other.name}
        # "Country" and "club" tell nothing, though "goalkeeper" does.
        described = [each for each in summary.descriptions if summary.type == "PER" or not each.isalpha()]
        for phrase, weight in (phrases | dict.fromkeys(described, _DESCRIPTION_WEIGHT)).items():
            key = terms_of_name(phrase)
            if telling := [statistics.idf(term) for term in key if term not in own]:
                scores[key] = scores.get(key, 0.0) + weight * (1 + max(telling)) ** 0.5
                shown.setdefault(key, phrase)
                uses[key] += 1
    chosen: list[tuple[str, ...]] = []
    for key in sorted(scores, key=lambda key: (len(members) >= _MANY and uses[key] == 1, -scores[key], key)):
        if len(chosen) < MOST_KEYPHRASES and not any(set(key) <= set(other) for other in chosen):
            chosen.append(key)
    return tuple(shown[key] for key in chosen)
