"""What to call each chain."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from samewho.core import Document, EntityType, Mention
from samewho.lexicon.name_words import ARTICLES, GENERATIONS, POSTNOMINALS, TITLES, fold

_ARTICLE_BEFORE = re.compile(r"(?<!\w)(the|el|la|los|las|del|al)\s+\Z", re.IGNORECASE)
_JOINT = re.compile(r",\s+|,?\s+(?:and|y|e)\s+")
# A longer list of names is no help to a reader in place of "they".
MOST_LISTED = 4


@dataclass(frozen=True, slots=True)
class Referent:
    """`name` begins with its article, in lower case, if it takes one."""

    name: str
    type: EntityType | None
    plural: bool = False


def referents(document: Document, names: Mapping[str, str]) -> dict[int, Referent]:
    """The chains that have a name, and those of a list of names, such as "Ana and Luis"."""
    chains: dict[int, list[Mention]] = defaultdict(list)
    for mention in document.mentions:
        chains[mention.chain].append(mention)
    named = {n: found for n, chain in chains.items() if (found := _named(document.text, chain, names))}
    by_start = sorted((m for m in document.mentions if m.name_span and m.chain in named), key=lambda m: m.end)
    # The shortest mention that starts at each place wins.
    parts = {mention.start: mention for mention in reversed(by_start)}
    lists = ((m.chain, _listed(document.text, m, parts, named)) for m in document.mentions if m.chain not in named)
    return {chain: found for chain, found in lists if found} | named


def _named(text: str, chain: Sequence[Mention], names: Mapping[str, str]) -> Referent | None:
    spellings: Counter[str] = Counter()
    articles: dict[str, Counter[str]] = defaultdict(Counter)
    for mention in chain:
        if mention.name_span:
            spelling = " ".join(text[slice(*mention.name_span)].split())
            spellings[spelling] += 1
            articles[spelling][_article(text, mention, mention.name_span[0])] += 1
    own = max(spellings, key=lambda name: (_fullness(name), spellings[name], len(name)), default="")
    name = next((names[m.entity] for m in chain if m.entity is not None and m.entity in names), own)
    if not name:
        return None
    kind = next((mention.type for mention in chain if mention.type), None)
    seen = articles[name] or articles[own]
    # Headlines and modifiers drop an article that the name otherwise takes.
    article = max(filter(None, seen), key=seen.__getitem__, default="")
    if fold(name.split(" ")[0]) in ARTICLES or (kind == "PER" and seen[""]):
        article = ""
    name = " ".join([article, *(_upright(name) if kind == "PER" else name).split()]).lstrip()
    plural = name.split(" ")[0].lower() in ("los", "las") or (article == "the" and kind == "PER" and name[-1] == "s")
    return Referent(name, kind, plural)


def _fullness(name: str) -> tuple[bool, int, bool]:
    words = [word for word in name.split() if fold(word).rstrip(".") not in TITLES]
    return "," not in name or len(words) > 1, len(words) - ("," in name), not name.isupper()


def _article(text: str, mention: Mention, name_start: int) -> str:
    """The mention's own article, which may have fused with the preposition before it."""
    found = _ARTICLE_BEFORE.search(text, max(name_start - 12, 0), name_start)
    if found and found[1].lower() in ("del", "al"):
        return "el"
    return found[1].lower() if found and found.start() == mention.start else ""


def _upright(name: str) -> str:
    """ "Olabarri, Nerea" as it stands in a sentence."""
    surname, comma, given = name.partition(", ")
    suffix = fold(given).replace(".", "") in GENERATIONS | POSTNOMINALS
    return f"{given} {surname}" if comma and "," not in given and not suffix else name


def _listed(text: str, whole: Mention, parts: Mapping[int, Mention], named: Mapping[int, Referent]) -> Referent | None:
    pieces, place = [], whole.start
    for count in range(MOST_LISTED):
        if (part := parts.get(place)) is None:
            break
        pieces.append(named[part.chain].name)
        if part.end == whole.end and count and pieces[-2] != ", ":
            return Referent("".join(pieces), part.type, plural=True)
        if (joint := _JOINT.match(text, part.end, whole.end)) is None:
            break
        pieces.append(re.sub(r"\s+", " ", joint[0]))
        place = joint.end()
    return None
