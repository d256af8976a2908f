"""The names of a parse."""

from dataclasses import dataclass

from samewho.core import EntityType
from samewho.language.parse import Parse
from samewho.lexicon.name_words import TITLES, fold

_TYPES: dict[str, EntityType] = {"PER": "PER", "ORG": "ORG", "LOC": "LOC"}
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
    return [
        ProperName(start, end, label, _TYPES.get(label, "MISC"), titled=label == "PER" and _follows_title(parse, start))
        for start, end, label in parse.entities
        if end - start <= LONGEST_NAME and sum(map(str.isalpha, "".join(parse.words[start:end])))
    ]


def _follows_title(parse: Parse, start: int) -> bool:
    same_sentence = start > 0 and parse.sentences[start - 1] == parse.sentences[start]
    return same_sentence and fold(parse.words[start - 1]).rstrip(".") in TITLES
