"""How common given names and surnames are, in the United States or in Spain, whichever has the larger share."""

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
    table: dict[str, float] = {}
    text = (files("samewho.lexicon") / "data" / "name_frequencies.txt").read_text(encoding="utf-8")
    for line in text.splitlines():
        if line.startswith(section):
            _, step, *words = line.split()
            table.update(dict.fromkeys(words, 10 ** (-int(step) / STEPS_PER_DECADE)))
    return table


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
