"""What open-class words mean: a compact table derived from WordNet, and the words that are usually in lower case."""

import gzip
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import numpy as np

from samewho.core import EntityType, Lang
from samewho.lexicon import LEXICONS

_DATA = files("samewho.lexicon") / "data"
# The kind of thing that each synset is, as an index into this tuple.
CLASSES: tuple[EntityType | None, ...] = (None, "PER", "ORG", "LOC")


@dataclass(frozen=True, slots=True)
class Noun:
    """A noun's dictionary form, its commonest synsets, and the lineage of the first, from itself up to the root."""

    lemma: str
    senses: tuple[int, ...] = ()
    lineage: tuple[int, ...] = ()
    # WordNet's lexicographer file, such as "person" or "time", by number; 0 when unknown.
    supersense: int = 0
    type: EntityType | None = None


@cache
def _synsets() -> tuple[memoryview, memoryview, memoryview]:
    with (_DATA / "synsets.npz").open("rb") as stream, np.load(stream) as arrays:
        return arrays["hypernym"].data, arrays["supersense"].data, arrays["class"].data


def data_lines(name: str) -> list[str]:
    return gzip.decompress((_DATA / name).read_bytes()).decode().splitlines()


@cache
def _senses(lang: Lang) -> dict[str, str]:
    return dict(line.split("\t") for line in data_lines(f"nouns_{lang}.tsv.gz"))


@cache
def common_words(lang: Lang) -> frozenset[str]:
    """Words that are seldom capitalised inside a sentence, so that a capital on them does not make a name."""
    return frozenset(data_lines(f"common_{lang}.txt.gz")) | LEXICONS[lang].stop_words


def _lemma(word: str, lang: Lang, plural: bool) -> str:
    listed = _senses(lang)
    forms = [word[: -len(end)] + stem for end, stem in LEXICONS[lang].plural_endings if plural and word.endswith(end)]
    return next((form for form in forms if form in listed), forms[0] if forms and word not in listed else word)


@lru_cache(maxsize=1 << 14)
def noun(word: str, lang: Lang, plural: bool = False) -> Noun:
    """Looks up a common noun, given in lower case, or the name of a well-known place, given with its capitals."""
    lemma, listed = _lemma(word, lang, plural), _senses(lang)
    # WordNet lists few Spanish feminines: "ministra" means what "ministro" does, and "directora" what "director" does.
    masculine = (lemma[:-1] + "o", lemma[:-1], lemma[:-1] + "e") if lang == "es" and lemma.endswith("a") else ()
    found = next((listed[form] for form in (lemma, *masculine) if form in listed), None)
    if found is None:
        return Noun(lemma)
    hypernym, supersense, classes = _synsets()
    senses = tuple(map(int, found.split()))
    lineage = [senses[0]]
    while hypernym[lineage[-1]]:
        lineage.append(hypernym[lineage[-1]])
    return Noun(lemma, senses, tuple(lineage), supersense[senses[0]], CLASSES[classes[senses[0]]])


def is_a_kind(name: str, lang: Lang) -> bool:
    """Whether a name is only a kind of body. Every country has its Government, its Senate and its Army."""
    return name.isalpha() and name.istitle() and noun(name.lower(), lang).type == "ORG"
