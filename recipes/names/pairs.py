"""Labelled names: the files of pairs with their two halves, and the proper names of AnCora's documents."""

import random
import re
import zlib
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from recipes.datasets import read_rows
from recipes.names.index import NameIndex
from samewho.names.words import split as words

FILES = ("opensanctions_name_bench", "wikidata_pairs", "ror_pairs")
_TYPES = {"person": "PER", "organization": "ORG", "location": "LOC", "other": "MISC"}
# So many labels each meet the nearest of so many: the size of a corpus for which the lookalikes are weighted, too.
_ASKED, _POOL = 2500, 12_000
_STRANGERS_AN_ACRONYM = 10
_BRACKET = re.compile(r"\((\w+)-\w*-(\d+)[^()]*(\))?|(\w+)\)")


class LabelledPair(NamedTuple):
    a: str
    b: str
    same: bool
    type: str | None
    held_out: bool = False


def labelled_pairs(data: Path, file: str) -> list[LabelledPair]:
    """A hash of the first entity, or else of the first name, decides the half, so an entity's pairs stay together."""
    header, *rows = (data / "names" / f"{file}.tsv").read_text(encoding="utf-8").rstrip("\n").split("\n")
    column = header.split("\t").index("id_a") if "id_a" in header else 0
    return [
        LabelledPair(row[0], row[1], row[2] == "1", row[3], zlib.crc32(row[column].encode()) % 2 == 1)
        for row in (line.split("\t") for line in rows)
    ]


def held_out_names(data: Path) -> set[str]:
    return {name for file in FILES for pair in labelled_pairs(data, file) if pair.held_out for name in pair[:2]}


def _labels(data: Path, type: str) -> list[str]:
    labels = {entity["label"] for entity in read_rows(data / "kb" / "entities.jsonl.gz") if entity["type"] == type}
    return sorted(labels - held_out_names(data))


def lookalikes(data: Path, type: str) -> Iterator[LabelledPair]:
    """Different entities of the knowledge base that the index brings together: the false friends of a large corpus."""
    index = NameIndex((label, type) for label in _labels(data, type))
    return (LabelledPair(index[a][0], index[b][0], False, type) for a, b in index.pairs())


def nearest_strangers(data: Path, type: str) -> list[LabelledPair]:
    """Entities with the nearest spelling among other entities. The files' own negatives all share a whole word."""
    pool = random.Random(0).sample(_labels(data, type), _POOL)
    texts = [" ".join(words(label)) for label in pool]
    alike = process.cdist(texts[:_ASKED], texts, scorer=fuzz.ratio, dtype=np.uint8)
    alike[alike == 100] = 0
    return [LabelledPair(pool[a], pool[b], False, type) for a, b in enumerate(alike.argmax(axis=1))]


def stray_acronyms(pairs: list[LabelledPair]) -> list[LabelledPair]:
    """Acronyms beside organisations drawn at random. The files' own negatives hold no acronyms."""
    things, rng = [pair for pair in pairs if pair.type == "ORG"], random.Random(0)
    acronyms = sorted({name for pair in things for name in pair[:2] if name.isupper() and name.isalpha()})
    return [LabelledPair(acronym, rng.choice(things).a, False, "ORG") for acronym in acronyms * _STRANGERS_AN_ACRONYM]


class GoldName(NamedTuple):
    text: str
    type: str
    entity: str | None  # None where the name heads no annotated mention


def gold_names(path: Path) -> list[GoldName]:
    """The proper names of an AnCora document, each with the entity of the narrowest mention that it heads."""
    tokens = [line.split("\t") for line in path.read_text(encoding="utf-8").split("\n") if line[:1].isdigit()]
    notes = [dict(note.partition("=")[::2] for note in token[9].split("|")) for token in tokens]
    heads: dict[int, str] = {}
    for place, note in enumerate(notes):
        for entity, head, _, _ in _BRACKET.findall(note.get("Entity", "")):
            if entity:
                heads[place + int(head) - 1] = entity
    names = []
    for start, note in enumerate(notes):
        opens, _, kind = note.get("NER", "").partition("-")
        if opens == "B" and kind in _TYPES:
            end = start + 1
            while end < len(notes) and notes[end].get("NER", "").startswith("I-"):
                end += 1
            text = "".join(tokens[n][1] + ("" if "SpaceAfter" in notes[n] else " ") for n in range(start, end))
            found = next((heads[n] for n in range(start, end) if n in heads), None)
            names.append(GoldName(text.strip(), _TYPES[kind], found))
    return names


def ancora_documents(data: Path, split: str) -> Iterator[list[GoldName]]:
    return map(gold_names, sorted((data / "corpora" / "ancora_es" / "coref" / split).glob("*.conllu")))


def ancora_pairs(data: Path, split: str) -> Iterator[LabelledPair]:
    """Every two different names of one type in a document. They are the same if some mentions of them corefer."""
    for document in ancora_documents(data, split):
        entities: dict[tuple[str, str], set[str]] = {}
        for name in document:
            if name.entity:
                entities.setdefault((name.text, name.type), set()).add(name.entity)
        for a, b in combinations(entities, 2):
            if a[1] == b[1]:
                yield LabelledPair(a[0], b[0], bool(entities[a] & entities[b]), a[1])
