"""Derives the commonest names of each region, in `lexicon/data/name_regions.txt`.

python -m recipes.names.regions DATA
"""

import csv
import re
import sys
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import samewho.lexicon
from recipes.datasets import read_rows
from recipes.names.statistics import section
from samewho.lexicon import name_frequencies
from samewho.lexicon.name_words import fold
from samewho.names.person_name import part, read_person

_CREDIT = "# Format 1. Derived from the Popular Names by Country dataset, Wikidata, and model-written lists.\n"
# Where a list has no counts, its first name has this share, and its tenth half as much, as in the US Census.
_FIRST_GIVEN, _FIRST_SURNAME, _HALVED_AT = 0.02, 0.01, 10
# Its surnames are listed with counts alone.
_CHINA = 1_410_000_000
# The share of a name that is known to be popular, but not how much.
_POPULAR = 0.002
# In the knowledge base, a word belongs to a region if it stands beside so many of its names, in half of its uses.
_LEAST_COMPANIONS = 3

Shares = dict[str, float]


def _ranked(words: Iterable[str], first: float) -> Iterator[tuple[str, float]]:
    return ((word, first / (1 + rank / _HALVED_AT)) for rank, word in enumerate(words))


def _published(data: Path) -> Iterator[tuple[str, str, float]]:
    """A country, a word, and its share there."""
    for kind in ("surnames", "forenames"):
        path = data / "lexicons" / "names_world" / f"common-{kind}-by-country.csv"
        with path.open(encoding="utf-8-sig", newline="") as lines:
            for row in csv.DictReader(lines):
                country = row["Country"]
                if kind == "forenames":
                    share = _POPULAR
                elif row["Percent"]:
                    share = float(row["Percent"])
                elif row["Count"] and country == "CN":
                    share = int(row["Count"]) / _CHINA
                else:
                    share = _FIRST_SURNAME / (1 + int(row["Rank"] or row["Index"]) / _HALVED_AT)
                yield from ((country, word, share) for word in re.split(r"\s*/\s*", fold(row["Romanized Name"])))


def _companions(people: list[list[str]], shares: Shares) -> Iterator[str]:
    """Only words that are unfamiliar in English and Spanish tell a region."""
    beside, uses, regional = defaultdict[str, set[str]](set), Counter[str](), Counter[str]()
    for words in people:
        for word in words:
            others = {other for other in words if other != word and other in shares and not part(other).known}
            beside[word] |= others
            uses[word] += 1
            regional[word] += bool(others)
    telling = (word for word in uses if len(beside[word]) >= _LEAST_COMPANIONS and 2 * regional[word] >= uses[word])
    return (word for word in telling if word not in name_frequencies.shares("ordinary"))


def derive(data: Path) -> str:
    regions = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    published = list(_published(data))
    labels = (row["label"] for row in read_rows(data / "kb" / "entities.jsonl.gz") if row["type"] == "PER")
    people = [[each.text for each in read_person(label).parts] for label in labels]
    lines = [_CREDIT]
    for name, region in regions.items():
        found = [(word, share) for country, word, share in published if country in region["countries"].split()]
        found += _ranked(region["given"].split(), _FIRST_GIVEN)
        found += _ranked(region.get("surnames", "").split(), _FIRST_SURNAME)
        found += region.get("shares", {}).items()
        shares = dict(sorted(found, key=lambda pair: pair[1]))
        lines += section(name, dict.fromkeys(_companions(people, shares), _POPULAR) | shares)
    return "".join(lines)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    path = Path(samewho.lexicon.__file__).parent / "data" / "name_regions.txt"
    path.write_text(derive(Path(sys.argv[1])), encoding="utf-8", newline="\n")
