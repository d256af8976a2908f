"""Derives the word frequencies that ship in `lexicon/data`: of people's names, and of words in the names of things."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from recipes.datasets import read_rows
from recipes.names.pairs import FILES, held_out_names, labelled_pairs
from samewho.lexicon.name_frequencies import STEPS_PER_DECADE
from samewho.lexicon.name_words import CONNECTORS, fold
from samewho.names.thing_name import meaning
from samewho.names.words import split

# The people of Spain in the years of the INE's lists, whose surname file leaves the rare ones out.
SPAIN = 47_000_000
# A word seen fewer times than this is left out.
_LEAST = 3
# es_cess_esp is left out because it holds part of AnCora's test split.
_NEWS = ("bbc2225", "es_fakenews_corpus", "ntrex_en_es_parallel", "reuters21578", "wikinews_en_2019_2020")
_INSIDE_SENTENCE = re.compile(r"(?<=[a-záéíóú,] )[^\W\d_]+")


def _census(path: Path) -> dict[str, float]:
    """Shares of people. The file rounds rare names to 0.000%, so theirs is the slope of the cumulative column."""
    rows = [line.split() for line in path.read_text(encoding="ascii").splitlines()]
    shares = {}
    for rank, (name, percent, _, _) in enumerate(rows):
        low, high = max(rank - 500, 0), min(rank + 500, len(rows) - 1)
        slope = (float(rows[high][2]) - float(rows[low][2])) / max(high - low, 1)
        shares[name.lower()] = (float(percent) if float(percent) >= 0.005 or rank < 500 else slope) / 100
    return shares


def _ine(path: Path) -> Counter[str]:
    """People by name."""
    counts: Counter[str] = Counter()
    with path.open(encoding="utf-8", newline="") as lines:
        for name, count, *_ in list(csv.reader(lines))[1:]:
            if count.isdigit():
                counts[fold(name)] += int(count)
    return counts


def _given_shares(counts: Counter[str]) -> dict[str, float]:
    """Shares of all people by first word, since "José María" is a man and "María José" a woman."""
    shares: Counter[str] = Counter()
    for name, count in counts.items():
        shares[name.split()[0]] += count
    return {word: count / SPAIN for word, count in shares.items()}


def _surname_shares(counts: Counter[str]) -> dict[str, float]:
    shares: Counter[str] = Counter()
    for name, count in counts.items():
        for word in set(name.split()) - CONNECTORS:
            shares[word] += count
    return {word: count / SPAIN for word, count in shares.items()}


def section(title: str, shares: Mapping[str, float]) -> Iterable[str]:
    """A line for each step of rarity: the section, the step, then its words."""
    steps: dict[int, list[str]] = {}
    for word, share in shares.items():
        if share > 0 and len(word) > 1 and word.isalpha():
            steps.setdefault(round(-math.log10(share) * STEPS_PER_DECADE), []).append(word)
    return (f"{title} {step} {' '.join(sorted(steps[step]))}\n" for step in sorted(steps))


def _larger(a: Mapping[str, float], b: Mapping[str, float]) -> dict[str, float]:
    return {word: max(a.get(word, 0.0), b.get(word, 0.0)) for word in a.keys() | b.keys()}


def derive_people(data: Path) -> str:
    """Given names by gender, and surnames."""
    us, spain = data / "lexicons" / "census_us", data / "lexicons" / "names_es"
    lines: list[str] = []
    for gender, ine_file in (("female", "mujeres.csv"), ("male", "hombres.csv")):
        american = {word: share / 2 for word, share in _census(us / f"dist.{gender}.first").items()}
        lines += section(gender, _larger(american, _given_shares(_ine(spain / ine_file))))
    surnames = _larger(_census(us / "dist.all.last"), _surname_shares(_ine(spain / "apellidos.csv")))
    lines += section("surname", surnames)
    return "".join(lines)


def _shares(counts: Counter[str], total: int, least: int) -> dict[str, float]:
    return {word: count / total for word, count in counts.items() if count >= least}


def derive_ordinary_words(data: Path) -> str:
    """Words that the news writes in lower case at least a fifth of the time, away from the start of a sentence."""
    written: Counter[str] = Counter()
    for name in _NEWS:
        for record in read_rows(data / "bulk" / f"{name}.jsonl.gz"):
            written.update(_INSIDE_SENTENCE.findall(record["text"]))
    lower: Counter[str] = Counter()
    every: Counter[str] = Counter()
    for word, count in written.items():
        every[fold(word)] += count
        lower[fold(word)] += count * word.islower()
    ordinary = Counter({word: count for word, count in lower.items() if count * 5 >= every[word]})
    return "".join(section("ordinary", _shares(ordinary, every.total(), _LEAST)))


def derive_places(data: Path) -> str:
    """The words that are, alone, the name of a place."""
    places: Counter[str] = Counter()
    for entity in read_rows(data / "kb" / "entities.jsonl.gz"):
        if entity["type"] == "LOC":
            names = map(split, [entity["label"], *entity.get("aliases_es", [])[:1]])
            places.update({words[0] for words in names if len(words) == 1 and len(words[0]) > 3})
    return "".join(section("place", _shares(places, places.total(), 1)))


def derive_thing_words(data: Path) -> str:
    """The share of organisations' names that hold each word. No name of a held-out pair is counted."""
    names = set()
    for entity in read_rows(data / "kb" / "entities.jsonl.gz"):
        if entity["type"] == "ORG":
            names.update([entity["label"], *entity.get("aliases_es", [])[:1]])
    pairs = [pair for file in FILES for pair in labelled_pairs(data, file) if pair.type == "ORG"]
    names.update(pair.a for pair in pairs if not pair.held_out)
    names -= held_out_names(data)
    counts = Counter(word for name in names for word in set(map(meaning, split(name))))
    return "".join(section("thing", _shares(counts, len(names), _LEAST)))
