"""Derives the word tables of `samewho.lexicon.nouns` from WordNet and from running text."""

import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from samewho.core import EntityType, Lang
from samewho.lexicon.nouns import CLASSES

SENSES_KEPT = 3
# A word is common if it is in lower case this often inside sentences.
LOWER_CASE_SHARE = 0.6
# WordNet 3.0 offsets of person, social group, location, land, body of water, building and facility.
_ROOTS: dict[int, EntityType] = {
    7846: "PER",
    7950920: "ORG",
    27167: "LOC",
    9334396: "LOC",
    9225146: "LOC",
    2913152: "LOC",
    3315023: "LOC",
}
_INSIDE_SENTENCE = re.compile(r"(?<=[a-zá-ú,] )[^\W\d_]{2,}")


@dataclass(frozen=True, slots=True)
class _Synset:
    supersense: int
    hypernym: int
    instance: bool
    lemmas: list[str]


def _rows(path: Path) -> Iterable[list[str]]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return (line.partition(" | ")[0].split() for line in lines if not line.startswith((" ", "#")))


def _read_synsets(wordnet: Path) -> dict[int, _Synset]:
    synsets = {}
    for row in _rows(wordnet / "data.noun"):
        end = 4 + 2 * int(row[3], 16)
        above = [i for i in range(end, len(row)) if row[i] in ("@", "@i")]
        lemmas = [lemma.replace("_", " ") for lemma in row[4:end:2]]
        synsets[int(row[0])] = _Synset(int(row[1]), int(row[above[0] + 1]) if above else 0, "@i" in row, lemmas)
    return synsets


def _lineage(offset: int, synsets: Mapping[int, _Synset]) -> list[int]:
    return [offset, *_lineage(synsets[offset].hypernym, synsets)] if offset else []


def _class(offset: int, synsets: Mapping[int, _Synset]) -> EntityType | None:
    return next((_ROOTS[above] for above in _lineage(offset, synsets) if above in _ROOTS), None)


def _wanted(lemma: str, offset: int, synsets: Mapping[int, _Synset]) -> bool:
    if synsets[offset].instance:
        return lemma[0].isupper() and _class(offset, synsets) in ("LOC", "ORG")
    return lemma.islower() and " " not in lemma


def _write(path: Path, lines: Iterable[str]) -> None:
    path.write_bytes(gzip.compress("\n".join(sorted(lines)).encode(), mtime=0))


def derive_nouns(wordnet: Path, spanish_wordnet: Path, out: Path) -> None:
    """Keeps each noun's commonest senses. Spanish senses are unordered, so they borrow the English counts."""
    synsets = _read_synsets(wordnet)
    senses: dict[Lang, dict[str, list[int]]] = {"en": defaultdict(list), "es": defaultdict(list)}
    counts = {
        (key.partition("%")[0], int(sense)): int(count)
        for key, sense, count in _rows(wordnet / "cntlist.rev")
        if "%1" in key
    }
    uses: Counter[int] = Counter()
    for row in _rows(wordnet / "index.noun"):
        for rank, offset in enumerate(map(int, row[-int(row[2]) :]), 1):
            uses[offset] += counts.get((row[0], rank), 0)
            for lemma in synsets[offset].lemmas:
                if lemma.lower() == row[0].replace("_", " ") and _wanted(lemma, offset, synsets):
                    senses["en"][lemma].append(offset)
    for key, _, *parts in _rows(spanish_wordnet):
        lemma = " ".join(parts)
        if key.endswith("-n") and _wanted(lemma, int(key[:-2]), synsets):
            senses["es"][lemma].append(int(key[:-2]))
    for offsets in senses["es"].values():
        offsets.sort(key=lambda offset: -uses[offset])

    used = {offset for table in senses.values() for offsets in table.values() for offset in offsets[:SENSES_KEPT]}
    kept = sorted({above for offset in used for above in _lineage(offset, synsets)})
    number = {offset: n for n, offset in enumerate([0, *kept])}
    columns = {
        "hypernym": [number[synsets[offset].hypernym] for offset in kept],
        "supersense": [synsets[offset].supersense for offset in kept],
        "class": [CLASSES.index(_class(offset, synsets)) for offset in kept],
    }
    arrays = {name: np.array([0, *column], np.int32) for name, column in columns.items()}
    np.savez_compressed(out / "synsets.npz", allow_pickle=False, **arrays)
    for lang, table in senses.items():
        lines = (f"{w}\t{' '.join(str(number[o]) for o in offsets[:SENSES_KEPT])}" for w, offsets in table.items())
        _write(out / f"nouns_{lang}.tsv.gz", lines)


def derive_common_words(texts: Iterable[str], lang: Lang, out: Path) -> None:
    lower: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for text in texts:
        found = _INSIDE_SENTENCE.findall(text)
        total.update(map(str.lower, found))
        lower.update(filter(str.islower, found))
    common = (word for word, count in lower.items() if count > 1 and count >= LOWER_CASE_SHARE * total[word])
    _write(out / f"common_{lang}.txt.gz", common)
