"""Text as people write it: other names, other case, wrapped lines and slips of OCR."""

import csv
import gzip
import json
import random
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from recipes.encoder.examples import Example, Token
from recipes.encoder.labelling import Name
from samewho.core import Lang
from samewho.language.tokens import Gap
from samewho.lexicon import LEXICONS
from samewho.lexicon.name_frequencies import given_name_gender

# The share of examples that get each change.
OTHER_PEOPLE, OTHER_THINGS = 0.25, 0.1
LOWER_CASE, NAMES_IN_CAPITALS, HEADLINE = 0.1, 0.04, 0.25
# The Spanish base model was pretrained on cased text, so it leans on capitals more.
CAPITALS: dict[Lang, float] = {"en": 0.06, "es": 0.16}
WRAPPED, PARAGRAPHS, OCR, NO_ACCENTS = 0.15, 0.4, 0.04, 0.04
_SLIPS = {"m": "rn", "l": "1", "i": "l", "o": "0", "e": "c", "h": "b", "n": "u", "S": "5", "I": "l", "O": "0"}
_SURNAME_FIRST = ("CN", "KR", "TW", "VN", "KH")
_HEADINGS: dict[Lang, Sequence[str]] = {
    "en": ("Present:", "Attendees", "Distribution List", "Apologies", "Members", "Copy to:", "Clients", "Name", ""),
    "es": ("Asistentes:", "Relación de Socios", "Con copia a:", "Firmantes", "Clientes", "Nombre", ""),
}


def _is_latin(name: str) -> bool:
    return all(ord(letter) < 0x250 for letter in name) and not any(mark in name for mark in '(),"/:')


class NamePool:
    """Names from the knowledge base, and the commonest names of each country."""

    def __init__(self, data: Path) -> None:
        self.people: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self.things: dict[str, list[str]] = defaultdict(list)
        with gzip.open(data / "kb/entities.jsonl.gz", "rt", encoding="utf-8") as lines:
            for entity in map(json.loads, lines):
                name, kind = entity["label"], entity.get("type")
                given, _, surname = name.partition(" ")
                if not (_is_latin(name) and name[0].isupper() and len(name) < 45 and not name.startswith("The ")):
                    continue
                if kind == "PER" and surname and " of " not in name and len(name) < 26:
                    self.people[entity.get("gender", "")].append((given, surname))
                elif kind in ("ORG", "LOC"):
                    self.things[kind] += [name] * (1 + min(entity.get("degree", 0), 30))
        self.surnames: dict[str, list[str]] = defaultdict(list)
        for row in _rows(data / "lexicons/names_world/common-surnames-by-country.csv"):
            self.surnames[row["Country"]].append(row["Romanized Name"])
        self.given: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for row in _rows(data / "lexicons/names_world/common-forenames-by-country.csv"):
            if row["Country"] in self.surnames:
                self.given["female" if row["Gender"] == "F" else "male"].append((row["Romanized Name"], row["Country"]))

    def person(self, gender: str, chance: random.Random) -> tuple[str, str]:
        """The first part of a name, and the rest."""
        if chance.random() < 0.5:
            return chance.choice(self.people[gender])
        given, country = chance.choice(self.given[gender])
        surname = chance.choice(self.surnames[country])
        return (surname, given) if country in _SURNAME_FIRST else (given, surname)


def _rows(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as lines:
        yield from (row for row in csv.DictReader(lines) if row["Romanized Name"] and _is_latin(row["Romanized Name"]))


def name_list(lang: Lang, pool: NamePool, chance: random.Random) -> tuple[str, list[Name]]:
    """A list or a table with no sentence in it."""
    labels = chance.choice([["PER"], ["PER"], ["ORG"], ["PER", "ORG"], ["PER", "LOC"], ["PER", "ORG", "LOC"]])
    between, after = chance.choice([", ", "\t", " - ", "    ", "; ", " | "]), chance.choice(["\n", "\n", "\n\n", "; "])
    bullet, inverted = chance.choice(["", "", "", "- ", "• "]), len(labels) == 1 and chance.random() < 0.3
    text, names = chance.choice(_HEADINGS[lang]) + "\n", []
    for _ in range(chance.randint(2, 6)):
        text += bullet
        for n, label in enumerate(labels):
            given, surname = pool.person(chance.choice(["female", "male"]), chance)
            person = f"{surname}, {given}" if inverted else f"{given} {surname}"
            name = person if label == "PER" else chance.choice(pool.things[label])
            names.append((len(text), len(text) + len(name), label))
            text += name + (between if n + 1 < len(labels) else after)
    return text, names


def _other_people(example: Example, pool: NamePool, chance: random.Random) -> dict[tuple[int, int], str]:
    """A word is changed in the same way all through the text, and a given name keeps its gender."""
    people = [range(start, end) for start, end, label in example.names() if label == "PER"]
    new: dict[str, str] = {}
    for words in ([example.tokens[n].word for n in span] for span in people):
        if len(words) > 1 and all(map(str.istitle, words)) and words[-1].isalpha():
            gender = given_name_gender(words[0])
            given, surname = pool.person(gender or "male", chance)
            new = {**({words[0]: given} if gender else {}), words[-1]: surname, **new}
    return {(n, n + 1): new[word] for span in people for n in span if (word := example.tokens[n].word) in new}


def _other_things(example: Example, pool: NamePool, chance: random.Random) -> dict[tuple[int, int], str]:
    """Only a name that is in no chain, since its short forms and descriptions would no longer fit."""
    alone = [(a, b, label) for a, b, label in example.names() if not any(t.chain for t in example.tokens[a:b])]
    return {
        (a, b): chance.choice(pool.things[label])
        for a, b, label in alone
        if label in ("ORG", "LOC") and chance.random() < 0.5
    }


def _headline(example: Example, chance: random.Random) -> None:
    tokens, small = example.tokens, LEXICONS[example.lang].stop_words
    short = [(start, end) for start, end in pairwise(example.sentence_starts()) if 3 < end - start < 22]
    if not short:
        return
    start, end = short[0] if short[0][0] == 0 else chance.choice(short)
    shouted = chance.random() < (0.25 if example.lang == "en" else 0.7)
    for token in tokens[start:end]:
        if shouted:
            token.word = token.word.upper()
        elif token.word.islower() and token.gap != Gap.NOTHING and (token.word not in small or len(token.word) > 3):
            token.word = token.word.capitalize()
    for token in (tokens[start], *tokens[end : end + 1]):
        token.gap = Gap.PARAGRAPH


def _wrap(tokens: Sequence[Token], chance: random.Random) -> None:
    width, column, fused = chance.randint(30, 90), 0, chance.random() < 0.3
    for token in tokens[1:]:
        column += len(token.word) + 1
        if token.gap == Gap.PARAGRAPH:
            # The layout cannot always tell a paragraph's end from a wrapped line.
            token.gap, column = Gap.LINE if fused and token.opens else token.gap, 0
        elif token.gap == Gap.SPACE and column > width:
            token.gap, column = Gap.LINE, 0


def _slip(word: str, chance: random.Random) -> str:
    at = chance.randrange(len(word))
    return word[:at] + _SLIPS.get(word[at], word[at]) + word[at + 1 :]


def varied(example: Example, pool: NamePool, chance: random.Random) -> Example:
    changes = _other_people(example, pool, chance) if chance.random() < OTHER_PEOPLE else {}
    changes |= _other_things(example, pool, chance) if chance.random() < OTHER_THINGS else {}
    example = example.with_words(changes)
    tokens = example.tokens
    if example.lang == "es" and chance.random() < PARAGRAPHS:
        # AnCora has lost its paragraphs.
        for token in tokens:
            token.gap = Gap.PARAGRAPH if token.opens and chance.random() < 0.5 else token.gap
    if chance.random() < HEADLINE:
        _headline(example, chance)
    if chance.random() < WRAPPED:
        _wrap(tokens, chance)
    case, ocr, plain = chance.random(), chance.random() < OCR, chance.random() < NO_ACCENTS
    shouted = chance.choice([("PER",), ("ORG",), ("PER", "ORG", "LOC")]) if chance.random() < NAMES_IN_CAPITALS else ()
    for token in tokens:
        if ocr and chance.random() < 0.1:
            token.word = _slip(token.word, chance)
        if plain:
            token.word = unicodedata.normalize("NFD", token.word).replace("\u0301", "") or token.word
        if case < LOWER_CASE:
            token.word = token.word.lower()
        elif case < LOWER_CASE + CAPITALS[example.lang] or token.label in shouted:
            token.word = token.word.upper()
    return example
