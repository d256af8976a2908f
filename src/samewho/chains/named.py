"""Gathers what the text says of each chain that has a name."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from samewho.chains import teams
from samewho.chains.correspondence import Paragraphs
from samewho.chains.mentions import Mentions
from samewho.core import EntityType, Gender, Span
from samewho.core.summary import Chain
from samewho.language.candidates import Candidate
from samewho.language.parse import Parse
from samewho.language.proper_names import ProperName
from samewho.lexicon.addresses import ADDRESS, is_shared
from samewho.lexicon.name_things import COMMON_ABBREVIATIONS
from samewho.lexicon.name_words import TITLES, fold
from samewho.names import compare

MOST_DESCRIPTIONS = 8
LONGEST_DESCRIPTION = 9
_CLAUSE_OPENERS = frozenset({"PUNCT", "PRON", "SCONJ", "AUX"})
_NUMERAL = re.compile(r"(?=..)X{0,2}(?:I[XV]|V?I{0,3})")
_HONORIFICS = frozenset({"mr", "mrs", "ms", "miss", "sr", "sra", "srta", "senor", "senora", "don", "dona", "dr", "sir"})


def name_within(parse: Parse, candidate: Candidate, span: Span) -> ProperName | None:
    name = candidate.name
    if not (name and span[0] <= name.start and name.end <= span[1]):
        return None
    word = parse.words[name.start].removesuffix("s") if name.end == name.start + 1 else ""
    state = name.type == "LOC" and parse.words[name.start - 1] == ","  # Tulsa, OK
    return None if (word in COMMON_ABBREVIATIONS and not state) or _NUMERAL.fullmatch(word) else name


class NamedChains:
    def __init__(self, mentions: Mentions, spans: Mapping[int, Span]) -> None:
        self.mentions, self.parse, self.spans = mentions, mentions.parse, spans
        self.sport = teams.is_of_sport(self.parse)
        self.by_start = {c.core[0]: n for n, c in enumerate(mentions.candidates) if c.named and not c.nested}
        self.paragraphs = Paragraphs(self.parse.messages)
        people = (person for message in self.parse.messages for person in message.correspondents)
        self.correspondents = {self.parse.tokens(person.start, person.end)[0]: person for person in people}

    def chain(self, number: int, start: int, members: Sequence[int]) -> Chain | None:
        candidates, traits = self.mentions.candidates, self.mentions.traits
        named = [(n, name) for n in members if (name := name_within(self.parse, candidates[n], self.spans[n]))]
        if not named:
            return None
        types: Counter[EntityType] = Counter(traits[n].type or "MISC" for n, _ in named)
        # Any Spanish noun has a gender, so "lo" or "la" says too little of a person to whom it was linked.
        sexed = self.parse.lang == "en"
        gendered = [traits[n].gender for n in members if traits[n].type == "PER" or (sexed and candidates[n].pronoun)]
        kind = types.most_common(1)[0][0]
        genders: Counter[Gender] = Counter(gender for gender in gendered if gender and kind == "PER")
        descriptions = dict.fromkeys(found for n in members for found in self._descriptions(n) if found)
        adjective = all(name.label == "NORP" for _, name in named)
        team = self.sport and kind != "PER" and not adjective and self._is_a_team(named, kind)
        listed = [self._spelling(name) for _, name in named if name.start in self.correspondents]
        addresses = {self._address(name) for _, name in named if kind == "PER"}
        return Chain(
            number=number,
            start=start,
            names=dict(Counter(traits[n].name for n, _ in named)),
            type="ORG" if team else kind,
            team=team,
            disputed=len({traits[n].type for n, _ in named} - {None}) > 1,
            gender=next((gender for gender, count in genders.items() if 2 * count > genders.total()), None),
            mention_count=len(members),
            sentences=tuple(sorted({self.parse.sentences[candidates[n].head] for n in members})),
            descriptions=tuple(descriptions)[:MOST_DESCRIPTIONS],
            also=tuple(dict.fromkeys(alias for _, name in named if (alias := self._bracketed(name)))),
            within=next(filter(None, (self._within(name) for _, name in named if kind != "PER")), ""),
            adjective=adjective,
            told_apart=any(traits[n].told_apart for n, _ in named),
            header_name=max((name for name in listed if " " in name), key=len, default=""),
            addresses=tuple(sorted(addresses - {""})),
            passages=self.paragraphs.holding(self.parse.starts[candidates[n].head] for n in members),
        )

    def _address(self, name: ProperName) -> str:
        """From a header or, in any text, from brackets after the name."""
        if person := self.correspondents.get(name.start):
            return person.address
        match self.parse.words[name.end : name.end + 3]:
            case ["<" | "(", address, ">" | ")"] if ADDRESS.fullmatch(address) and not is_shared(address):
                return address.lower()
        return ""

    def _is_a_team(self, named: Sequence[tuple[int, ProperName]], kind: EntityType) -> bool:
        placed = kind == "LOC" or any(teams.is_a_place(self._spelling(name)) for _, name in named)
        return placed and teams.plays(self.parse, (self.mentions.candidates[n] for n, _ in named))

    def _spelling(self, name: ProperName) -> str:
        return self.parse.text(name.start, name.end)

    def _following(self, name: ProperName, mark: str) -> int | None:
        """The mention whose name follows this one after a punctuation mark."""
        after = name.end + (self.parse.words[name.end : name.end + 1] in (['"'], ["”"]))
        return self.by_start.get(after + 1) if self.parse.words[after : after + 1] == [mark] else None

    def _bracketed(self, name: ProperName) -> str:
        n = self._following(name, "(")
        if n is None or self.parse.words[(end := self.mentions.candidates[n].core[1]) : end + 1] not in (
            [")"],
            [";"],
            [","],
        ):
            return ""
        own, alias = self._spelling(name), self.mentions.traits[n].name
        # An acronym is often of the name in another language, so only its first letter can be checked.
        acronym = alias.isupper() and len(alias) > 2 and " " in own and name.type != "PER" and alias[0] in own
        return alias if acronym or compare(own, alias).relation not in ("different", "conflict") else ""

    def _within(self, name: ProperName) -> str:
        n = self._following(name, ",") or self._following(name, "(")
        if n is None or self.mentions.traits[n].type != "LOC":
            return ""
        after = self.mentions.candidates[n].core[1]
        listed = self.parse.lower[after : after + 1] in (["and"], ["or"], ["y"], ["e"], ["o"])
        listed |= self.parse.words[after : after + 1] == [","] and after + 1 in self.by_start
        before = name.start - 1
        listed |= self.parse.words[before] == "," and before > 0 and self.parse.pos[before - 1] == "PROPN"
        return "" if listed else self.mentions.traits[n].name

    def _descriptions(self, n: int) -> Iterator[str]:
        parse, candidate = self.parse, self.mentions.candidates[n]
        head, name = candidate.head, candidate.name
        lefts, rights = parse.subtrees
        if candidate.nested or candidate.coordinated:
            return
        if name and candidate.start < name.start:
            yield _description(parse, candidate.start, name.start)
        elif not candidate.named and not candidate.pronoun:
            yield _description(parse, candidate.start, candidate.end)
        elif name and name.start and fold(parse.words[name.start - 1]).rstrip(".") in TITLES:
            yield _description(parse, name.start - 1, name.start)
        for child in (child for token in range(*candidate.core) for child in parse.children[token]):
            if parse.deps[child] == "appos" and child >= candidate.core[1] and parse.pos[child] in ("NOUN", "PROPN"):
                role = parse.pos[child] == "NOUN" or fold(parse.words[child]) in TITLES
                yield _description(parse, lefts[child], rights[child]) if role else ""
        if self.mentions.subject[n] and (governor := int(self.mentions.governor[n])) >= 0:
            for child in parse.children[governor]:
                if parse.deps[child] == "attr" and parse.pos[child] in ("NOUN", "PROPN"):
                    yield _description(parse, lefts[child], rights[child])
                elif parse.deps[child] == "cop" and parse.pos[governor] == "NOUN" and head <= child < governor:
                    yield _description(parse, child + 1, rights[governor])


def _description(parse: Parse, start: int, end: int) -> str:
    """The phrase without its determiner and its clauses; nothing if no noun is left."""
    while start < end and (
        parse.pos[start] in ("PUNCT", "DET", "ADP") or parse.lower[start] in parse.lexicon.stop_words
    ):
        start += 1
    end = min(end, start + LONGEST_DESCRIPTION)
    end = next((t for t in range(start, end) if parse.pos[t] in _CLAUSE_OPENERS and parse.words[t] != "-"), end)
    while end > start and (
        parse.pos[end - 1] not in ("NOUN", "PROPN", "ADJ", "NUM") or parse.lower[end - 1] in ("mr", "sir", "-")
    ):
        end -= 1
    nouns = [t for t in range(start, end) if parse.pos[t] in ("NOUN", "PROPN")]
    return parse.text(start, end) if any(fold(parse.words[t]).rstrip(".") not in _HONORIFICS for t in nouns) else ""
