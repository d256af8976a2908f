"""How common names are: in the United States or in Spain, whichever has the larger share, and in other regions."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from samewho.core import Gender
from samewho.lexicon.name_words import fold

# Shares are stored on a logarithmic scale, to within 6%.
STEPS_PER_DECADE = 20
# A name has a gender when it is this many times as common in one gender as in the other.
_GENDER_RATIO = 9


@cache
def shares(section: str) -> dict[str, float]:
    """The share of each folded word in a section.

    "female", "male" and "surname" are shares of people; "thing" of organisations' names; "place" of places' names; and
    "ordinary", which lists words that are no names, of running text.
    """
    return {word: share for _, words, share in _lines("name_frequencies.txt", section) for word in words}


@cache
def regional_shares() -> dict[str, dict[str, float]]:
    """For each folded word that is a common name in some regions, the share of each one's people who bear it."""
    table: dict[str, dict[str, float]] = {}
    for region, words, share in _lines("name_regions.txt"):
        for word in words:
            table.setdefault(word, {})[region] = share
    return table


def _lines(file: str, start: str = "") -> Iterator[tuple[str, list[str], float]]:
    for line in (files("samewho.lexicon") / "data" / file).read_text(encoding="utf-8").splitlines():
        if line.startswith(start) and not line.startswith("#"):
            section, step, *words = line.split()
            yield section, words, 10 ** (-int(step) / STEPS_PER_DECADE)


def given_name_gender(word: str) -> Gender | None:
    """The gender of those whose first name this is; None if it is unlisted or common in both."""
    word = fold(word)
    female, male = shares("female").get(word, 0.0), shares("male").get(word, 0.0)
    if female > _GENDER_RATIO * male:
        return "female"
    return "male" if male > _GENDER_RATIO * female else None


def given_name_share(word: str) -> float:
    """The share of people whose first name this is; 0.0 if it is unlisted."""
    word = fold(word)
    return shares("female").get(word, 0.0) + shares("male").get(word, 0.0)


def surname_share(word: str) -> float:
    """The share of people whose (first) surname this is; 0.0 if it is unlisted."""
    return shares("surname").get(fold(word).replace("'", ""), 0.0)
