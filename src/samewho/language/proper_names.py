"""The names of a parse."""

from collections import Counter
from dataclasses import dataclass

from samewho.core import EntityType
from samewho.language.parse import Parse
from samewho.lexicon.name_frequencies import given_name_share
from samewho.lexicon.name_words import LEGAL_FORMS, TITLES, fold
from samewho.lexicon.nouns import common_words

_TYPES: dict[str, EntityType] = {"PER": "PER", "ORG": "ORG", "LOC": "LOC"}
# Legal forms that also end the names of people and places.
_ALSO_WORDS = frozenset({"se", "sa", "spa", "ab", "oy", "co", "sad", "asa", "cos", "ev", "nv"})
# No name has more tokens; a longer run is a list or a heading.
LONGEST_NAME = 20


@dataclass(frozen=True, slots=True)
class ProperName:
    """The tokens [start, end) of a name, without titles or articles. `label` is the tagger's own, or empty."""

    start: int
    end: int
    label: str
    type: EntityType | None
    titled: bool = False


def find_names(parse: Parse) -> list[ProperName]:
    """Names that do not overlap, in order."""
    # The words of names, where they do not owe their capital to their place.
    sure = Counter(
        parse.words[t] for start, end, _ in parse.entities for t in range(start, end) if not parse.opens_sentence(t)
    )
    return [
        _name(parse, start + (label == "PER" and _has_a_stray_opener(parse, start, end, sure)), end, label)
        for start, end, label in parse.entities
        if end - start <= LONGEST_NAME and any(map(str.isalpha, "".join(parse.words[start:end])))
    ]


def _has_a_stray_opener(parse: Parse, start: int, end: int, sure: Counter[str]) -> bool:
    """As in the headline "Registra Meade su candidatura", where other names have the second word and none the first."""
    first = parse.words[start]
    if end - start < 2 or first in sure or not parse.opens_sentence(start) or sure[parse.words[start + 1]] < 2:
        return False
    return first.lower() in common_words(parse.lang) and not given_name_share(first)


def _name(parse: Parse, start: int, end: int, label: str) -> ProperName:
    last = parse.lower[end - 1].replace(".", "")
    if end - start > 1 and last in LEGAL_FORMS and last not in _ALSO_WORDS:
        label = "ORG"
    titled = label == "PER" and _follows_title(parse, start)
    return ProperName(start, end, label, _TYPES.get(label, "MISC"), titled)


def _follows_title(parse: Parse, start: int) -> bool:
    same_sentence = start > 0 and parse.sentences[start - 1] == parse.sentences[start]
    return same_sentence and fold(parse.words[start - 1]).rstrip(".") in TITLES
