"""Puts what an e-mail's headers say into its parse: each correspondent is a name, whatever the encoder took it for."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from samewho.language.correspondents import Correspondent
from samewho.language.integers import integers
from samewho.language.parse import Parse
from samewho.language.threads import Message, find_thread
from samewho.lexicon.addresses import name_in
from samewho.lexicon.name_frequencies import given_name_share
from samewho.lexicon.nouns import common_words

_INITIALS = re.compile(r"[-–—]*\s*((?:[^\W\d_]\.? ?){1,3})")


def mark_correspondents(parse: Parse, text: str) -> None:
    parse.messages = find_thread(text).messages
    if not parse.messages:
        return
    labels = {token: label for start, end, label in parse.entities for token in range(start, end)}
    people = dict.fromkeys(person for message in parse.messages for person in message.correspondents)
    names = [
        (*span, label) for p in people if (label := _label(parse, p, span := parse.tokens(p.start, p.end), labels))
    ]
    plain = [parse.tokens(*listing) for message in parse.messages for listing in message.listings]
    for first, last in (span for message in parse.messages for span in _initials(parse, message)):
        names.append((first, last, "PER"))
        plain.append((first, last))
    taken = {token for span in plain for token in range(*span)}
    parse.entities = sorted([*names, *(name for name in parse.entities if taken.isdisjoint(range(*name[:2])))])
    _flatten(parse, plain, names)
    for person in (person for person in people if not person.named):
        first, last = parse.tokens(person.start, person.end)
        parse.words[first] = (last == first + 1 and name_in(person.address)) or parse.words[first].lower()


def _label(parse: Parse, person: Correspondent, span: tuple[int, int], labels: dict[int, str]) -> str:
    """Empty for what is no name, such as "All Staff"."""
    words = [word for word in parse.words[slice(*span)] if word[0].isalpha()]
    tagged = {labels[token] for token in range(*span) if token in labels}
    if not words:
        return ""
    if not person.named or tagged == {"PER"}:
        return "PER"
    ordinary = [word.lower() in common_words(parse.lang) for word in words]
    given = words[-1] if "," in parse.words[slice(*span)] else words[0]
    if (given_name_share(given) or person.address) and not any(ordinary):
        return "PER"
    if not tagged and all(ordinary) and not given_name_share(given):
        return ""
    return "PER" if "PER" in tagged or not tagged else "ORG"


def _initials(parse: Parse, message: Message) -> Iterator[tuple[int, int]]:
    """The tokens of a line that is only the sender's initials, or the first of them."""
    if not message.sender:
        return
    name = parse.words[slice(*parse.tokens(message.sender.start, message.sender.end))]
    surname, _, given = " ".join(name).partition(",")
    own = "".join(word[0] for word in f"{given} {surname}".lower().split() if word[0].isalpha())
    for line in message.body[1:]:
        if (match := _INITIALS.fullmatch(line.text)) and own:
            letters = "".join(filter(str.isalpha, match[1])).lower()
            span = parse.tokens(line.start + match.start(1), line.end)
            alone = 0 < span[0] < span[1] and parse.paragraphs[span[0]] != parse.paragraphs[span[1] % len(parse)]
            if letters in (own, own[0], own[0] + own[-1]) and alone:
                yield span


def _flatten(parse: Parse, stretches: list[tuple[int, int]], names: list[tuple[int, int, str]]) -> None:
    """Each stretch becomes a sentence with no phrase in it but its names."""
    opens = [False, *(a != b for a, b in pairwise(parse.sentences))]
    roots = {}
    for first, last in (stretch for stretch in stretches if stretch[0] < stretch[1]):
        for token in range(first, last):
            opens[token], roots[token] = token == first > 0, first
            parse.pos[token], parse.tags[token], parse.deps[token], parse.heads[token] = "X", "", "dep", first
    for first, last, _ in names:
        for token in range(first, last):
            parse.pos[token], parse.tags[token] = "PROPN", "NNP" if parse.lang == "en" else ""
            if token > first:
                parse.deps[token], parse.heads[token] = "flat", first
    for token, head in enumerate(parse.heads):
        # What hung from a line of initials now stands alone.
        if token not in roots and head in roots:
            parse.heads[token] = token
        if parse.heads[token] == token:
            parse.deps[token] = "ROOT"
    parse.sentences = integers(accumulate(opens, initial=0))[1:]
