"""Who is who in an e-mail: "I" is its sender and "you" its sole addressee, and a quoted message has its own."""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from samewho.chains.codes import Indices
from samewho.core.summary import Passage
from samewho.language.candidates import Candidate
from samewho.language.correspondents import Correspondent
from samewho.language.header_fields import Line
from samewho.language.parse import Parse
from samewho.language.quotes import Quote
from samewho.language.threads import Message
from samewho.lexicon.name_words import fold
from samewho.names import has_many_bearers, normal_form, relation

# "Good morning, Dr" has so many tokens.
_LONGEST_GREETING = 4
# A name that stands alone is compared with no more than so many of those who got the message.
_MOST_GREETED = 20


class Correspondence:
    def __init__(self, parse: Parse, candidates: Sequence[Candidate]) -> None:
        self._parse, self._candidates = parse, candidates
        # The candidate of each name, by its first token.
        self._named = {c.core[0]: n for n, c in enumerate(candidates) if c.named and not (c.nested or c.coordinated)}
        # A message is one turn, or several where another's lines come between.
        self.turns: list[Quote] = []
        self._messages: list[Message] = []
        lines = sorted((line, n) for n, message in enumerate(parse.messages) for line in message.body)
        for n, group in groupby(lines, lambda pair: pair[1]):
            run, message = [line for line, _ in group], parse.messages[n]
            self.turns.append(Quote(*parse.tokens(run[0].start, run[-1].end), self._candidate(message.sender)))
            self._messages.append(message)

    def _candidate(self, person: Correspondent | None) -> int:
        return self._named.get(self._parse.tokens(person.start, person.end)[0], -1) if person else -1

    def _name(self, n: int) -> str:
        return self._parse.text(*self._candidates[n].core)

    def antecedents(self, quote: Indices) -> Iterator[tuple[int, int]]:
        """Candidates with their sure antecedents. One that surely has none comes with itself."""
        yield from self._correspondents()
        for message in self._parse.messages:
            yield from self._greetings(message)
        firsts: dict[tuple[Message, int], int] = {}
        for n, (candidate, turn) in enumerate(zip(self._candidates, quote.tolist(), strict=True)):
            pronoun = candidate.pronoun
            if pronoun and pronoun.person < 3 and pronoun.number != "plural" and 0 <= turn < len(self.turns):
                message = self._messages[turn]
                known = self._candidate(message.sender if pronoun.person == 1 else message.sole_addressee)
                yield n, known if known >= 0 else firsts.setdefault((message, pronoun.person), n)

    def _correspondents(self) -> Iterator[tuple[int, int]]:
        """Each is the first with its address, or else with its name, unless another address makes that a namesake."""
        by_address: dict[str, int] = {}
        by_name: dict[str, tuple[int, str]] = {}
        for person in sorted({p for m in self._parse.messages for p in m.correspondents}, key=lambda p: p.start):
            if (n := self._candidate(person)) < 0:
                continue
            name = self._name(n)
            first, address = by_name.setdefault(normal_form(name), (n, person.address))
            if address and person.address not in ("", address) and has_many_bearers(name):
                first = n
            yield n, by_address.setdefault(person.address, first) if person.address else first

    def _greetings(self, message: Message) -> Iterator[tuple[int, int]]:
        """The name that opens a message is of someone who got it, and a name on a line by itself is the sender's."""
        parse = self._parse
        greeted = [*message.addressees, *message.copied][:_MOST_GREETED]
        for place, line in enumerate(message.body):
            first, last = parse.tokens(line.start, line.end)
            opening = range(first, min(last, first + 1 + (_LONGEST_GREETING if place == 0 else 1)))
            n = next((self._named[token] for token in opening if token in self._named), None)
            if n is None or not (name := self._candidates[n].name) or name.type != "PER":
                continue
            around = "".join([*parse.words[first : name.start], *parse.words[name.end : last]])
            set_off = name.end == last or (not parse.words[name.end][0].isalnum() and parse.tags[name.end] != "POS")
            if place == 0 and set_off and not any(pos == "VERB" for pos in parse.pos[first + 1 : name.start]):
                people = greeted
            else:
                people = [message.sender] if message.sender and not any(map(str.isalnum, around)) else []
            bearers = [
                own for own in map(self._candidate, people) if own >= 0 and _calls(self._name(n), self._name(own))
            ]
            if len(bearers) == 1:
                yield n, bearers[0]


def _calls(short: str, name: str) -> bool:
    """Might one who writes under this name or address be called so: Maggie for Margaret Oduya, or T. for Tom?"""
    words, letters = fold(name).replace(",", " ").split(), "".join(filter(str.isalpha, fold(short)))
    if "@" in name:
        local = name.partition("@")[0]
        return bool(letters) and (local.startswith(letters[0]) or any(word in local for word in fold(short).split()))
    if len(letters) <= len(words) and set(letters) <= {word[0] for word in words}:
        return True
    if len(letters) > 2 and any(word.startswith(letters) for word in words):
        return True
    surname = name.partition(",")[0] if "," in name else name.split()[-1]
    return any(relation(each, name, "PER") not in ("different", "conflict") for each in (short, f"{short} {surname}"))


class Paragraphs:
    """Those of an e-mail's messages, each with a digest that neither marks of quotation nor wrapping change."""

    def __init__(self, messages: Sequence[Message]) -> None:
        self._passages = sorted(
            _passage(lines, quoted=message.quoted)
            for message in messages
            for lines in filter(None, [message.header, *_between_blanks(message.body)])
        )

    def holding(self, offsets: Iterable[int]) -> tuple[Passage, ...]:
        found = ((at, bisect_right(self._passages, at, key=lambda passage: passage.start) - 1) for at in offsets)
        return tuple(sorted({self._passages[n] for at, n in found if n >= 0 and at < self._passages[n].end}))


def _between_blanks(lines: Sequence[Line]) -> list[list[Line]]:
    paragraphs: list[list[Line]] = []
    for line in lines:
        # Marks of quotation and a line's end take far fewer characters than another's line between would.
        if not paragraphs or line.after_blank or line.start - paragraphs[-1][-1].end > 4 + 2 * line.depth:
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def _passage(lines: Sequence[Line], *, quoted: bool) -> Passage:
    words = re.findall(r"\w+", " ".join(line.text for line in lines))
    return Passage(
        lines[0].start, lines[-1].end, hashlib.blake2b(" ".join(words).encode(), digest_size=6).hexdigest(), quoted
    )
