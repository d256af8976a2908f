"""How an entity is shown. Its documents vote on each part, so that one bad link changes nothing."""

import re
from collections import Counter
from collections.abc import Sequence

from samewho.core import Entity, EntityType
from samewho.core.summary import Link, Summary
from samewho.entities.known_for import known_for
from samewho.lexicon.name_frequencies import given_name_share
from samewho.names import is_plain_short_form, looks_personal, normal_form, relation

# A digit between two letters is a scanner's slip.
_SLIP = re.compile(r"[a-z]\d[a-z]")
# A typed name is likelier to be right than one that OCR read, but a typed surname does not outvote a full name.
_TYPED_WEIGHT = 3
# Among this many documents, what only one says is an accident.
_MANY = 5
# A name is written out if at least one document in this many does so.
_SELDOM = 20
# Summaries have a match in a knowledge base if this share of them do.
_LINKED = 0.25


def agreed_link(summaries: Sequence[Summary]) -> Link | None:
    """The match in a knowledge base with the most confidence behind it."""
    links = [summary.link for summary in summaries if summary.link]
    votes: dict[str, float] = {}
    for link in links:
        votes[link.id] = votes.get(link.id, 0.0) + link.confidence
    enough = len(links) >= _LINKED * len(summaries)
    return max(links, key=lambda link: (votes[link.id], link.id), default=None) if enough else None


def profile(id: str, summaries: Sequence[Summary]) -> Entity:
    # Where a person has assigned mentions, a summary may hold only pronouns.
    named = [summary for summary in summaries if summary.names] or summaries
    spellings, link = _aliases(named), agreed_link(named)
    name = display_name(named, spellings, link)
    label = next((label for label, _ in Counter(each.label for each in named if each.label).most_common(1)), None)
    type = "MISC" if label else (link and link.type) or _type(name, named)
    addresses = Counter(address for summary in summaries for address in summary.addresses)
    return Entity(
        id=id,
        name=name,
        type=type,
        label=label,
        aliases=tuple(sorted(spellings, key=lambda name: (-spellings[name], name))),
        keyphrases=known_for(summaries, type),
        addresses=tuple(sorted(addresses, key=lambda address: (-addresses[address], address))),
        kb_id=link.id if link else None,
        description=(link and link.description) or None,
        document_count=len({summary.document for summary in summaries}),
        mention_count=sum(summary.mention_count for summary in summaries),
    )


def _aliases(summaries: Sequence[Summary]) -> Counter[str]:
    """Each spelling's mentions. Among many documents, one alone cannot add a name that is no form of its own."""
    spellings: Counter[str] = Counter()
    documents = Counter(name for summary in summaries for name in summary.names)
    for summary in summaries:
        for name, count in summary.names.items():
            stray = len(summaries) >= _MANY and documents[name] == 1 and not summary.addresses
            if not (stray and relation(name, summary.name) in ("different", "conflict", "long")):
                spellings[name] += count
    return spellings


def _type(name: str, summaries: Sequence[Summary]) -> EntityType:
    """The commonest where it is no adjective, unless a person's name was ever tagged so."""
    votes: Counter[EntityType] = Counter()
    for summary in [each for each in summaries if not each.adjective] or summaries:
        # Each document has one vote, and its mentions settle a tie.
        votes[summary.type] += 100 + min(sum(summary.names.values()), 20)
    [(usual, _)] = votes.most_common(1)
    personal = "PER" in votes and looks_personal(name) and given_name_share(name.split()[0])
    return (
        "PER"
        if personal and usual != "LOC" and (len(summaries) < _MANY or _MANY * votes["PER"] > votes[usual])
        else usual
    )


def display_name(summaries: Sequence[Summary], spellings: Counter[str], link: Link | None) -> str:
    """The name that most documents give as the full one, in its commonest spelling that reads well."""
    if link and all(summary.adjective for summary in summaries) and summaries[0].lang == "en":
        return link.name
    votes: Counter[str] = Counter()
    bearers: dict[str, list[Summary]] = {}
    for summary in summaries:
        # A document that gives a surname or an acronym alone does not say that there is no fuller name.
        full = " " in summary.name or not (summary.type == "PER" or summary.name.isupper())
        vote = 0 if summary.adjective or "@" in summary.name else 4 if full and not _SLIP.search(summary.name) else 1
        votes[form := normal_form(summary.name)] += vote if summary.by_ocr else _TYPED_WEIGHT * vote
        bearers.setdefault(form, []).append(summary)
    usual, *others = (bearers[form] for form, _ in votes.most_common())
    least = 1 if link else len(usual) / _SELDOM
    chosen = next((each for each in others if len(each) >= least and _writes_out(each, usual, summaries)), usual)
    names = {summary.name for summary in chosen}
    if all("," in name for name in names) and any(summary.type == "PER" for summary in summaries):
        in_order = {normal_form(name, "PER") for name in names}
        names |= {name for name in spellings if normal_form(name, "PER") in in_order}
    return max(names, key=lambda name: ("," not in name, not name.isupper(), spellings[name], name))


def _writes_out(fuller: Sequence[Summary], usual: Sequence[Summary], everyone: Sequence[Summary]) -> bool:
    """Whether a thing's rarer name spells out the usual one, or adds its kind: United Nations, Labour Party."""
    short, long = usual[0].name, fuller[0].name
    if usual[0].type == "PER" or usual[0].team:
        return False
    if relation(short, long, "MISC") != "short" or not is_plain_short_form(short, long):
        return False
    if short.isupper() and short not in long.split():
        return len(fuller) > 1 or len(everyone) < _MANY or short in fuller[0].names
    return len(fuller) > 1 and fuller[0].type != "LOC"
