"""Derives the name frequencies that ship in `lexicon/data` from the US Census's and the Spanish INE's lists."""

import csv
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from samewho.lexicon.name_frequencies import STEPS_PER_DECADE
from samewho.lexicon.name_words import CONNECTORS, fold

# The people of Spain in the years of the INE's lists, whose surname file leaves the rare ones out.
SPAIN = 47_000_000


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


def _section(title: str, shares: Mapping[str, float]) -> Iterable[str]:
    """A line for each step of rarity: the section, the step, then its words."""
    steps: dict[int, list[str]] = {}
    for word, share in shares.items():
        if share > 0 and len(word) > 1 and word.isalpha():
            steps.setdefault(round(-math.log10(share) * STEPS_PER_DECADE), []).append(word)
    return (f"{title} {step} {' '.join(sorted(steps[step]))}\n" for step in sorted(steps))


def _larger(a: Mapping[str, float], b: Mapping[str, float]) -> dict[str, float]:
    return {word: max(a.get(word, 0.0), b.get(word, 0.0)) for word in a.keys() | b.keys()}


def derive_frequencies(data: Path) -> str:
    """The text of `name_frequencies.txt`."""
    us, spain = data / "lexicons" / "census_us", data / "lexicons" / "names_es"
    lines = ["# Format 1. Derived from the 1990 US Census name files and from Spain's INE (ine.es).\n"]
    for gender, ine_file in (("female", "mujeres.csv"), ("male", "hombres.csv")):
        american = {word: share / 2 for word, share in _census(us / f"dist.{gender}.first").items()}
        lines += _section(gender, _larger(american, _given_shares(_ine(spain / ine_file))))
    surnames = _larger(_census(us / "dist.all.last"), _surname_shares(_ine(spain / "apellidos.csv")))
    lines += _section("surname", surnames)
    return "".join(lines)
