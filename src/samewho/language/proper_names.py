"""The names of a parse."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from samewho.core import EntityType
from samewho.language.parse import Parse
from samewho.lexicon.name_frequencies import given_name_share, surname_share
from samewho.lexicon.name_words import ARTICLES, LEGAL_FORMS, TITLES, fold
from samewho.lexicon.nouns import common_words

_TYPES: dict[str, EntityType] = {"PER": "PER", "ORG": "ORG", "LOC": "LOC"}
# Legal forms that also end the names of people and places.
_ALSO_WORDS = frozenset({"se", "sa", "spa", "ab", "oy", "co", "sad", "asa", "cos", "ev", "nv"})
_ARTICLES = frozenset(form for word in ARTICLES for form in (word, word.title()))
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
    found = []
    for start, end, label in _with_pairs_parted(parse):
        if start in parse.given:
            found.append(ProperName(start, end, label, _TYPES.get(label, "MISC"), _follows_title(parse, start)))
            continue
        # In a list, the tagger may take in the mark after a name.
        end -= end - start > 1 and parse.words[end - 1] in (";", ":")
        start += label == "PER" and _has_a_stray_opener(parse, start, end, sure)
        whole = "".join(parse.words[start:end])
        lettered = any(map(str.isalpha, whole)) and whole not in _ARTICLES
        if (
            lettered
            and end - start <= LONGEST_NAME
            and not (label == "PER" and _is_a_plain_word(parse, start, end, sure))
        ):
            found.append(_name(parse, start, end, label))
    return found


def _with_pairs_parted(parse: Parse) -> Iterator[tuple[int, int, str]]:
    """In "the Boeing-Air Force deal" a dash joins two names that the document also uses alone."""
    alone = {tuple(parse.words[start:end]): label for start, end, label in parse.entities}
    for start, end, label in parse.entities:
        dashes = (t for t in range(start + 1, end - 1) if label != "PER" and parse.words[t] in ("-", "–", "/"))
        for dash in islice(dashes, 0 if start in parse.given else LONGEST_NAME):
            left, right = alone.get(tuple(parse.words[start:dash])), alone.get(tuple(parse.words[dash + 1 : end]))
            if left and right:
                yield from ((start, dash, left), (dash + 1, end, right))
                break
        else:
            yield start, end, label


def _is_a_plain_word(parse: Parse, start: int, end: int, sure: Counter[str]) -> bool:
    """It is nobody's name, and has its capital for opening a sentence or a list: "Desventajas: Estrés"."""
    word, after_colon = parse.words[start], start > 0 and parse.words[start - 1] == ":"
    if end - start > 1 or not (after_colon or parse.opens_sentence(start)) or sure[word] > after_colon:
        return False
    speaker = parse.words[end : end + 1] == [":"]
    return word.lower() in common_words(parse.lang) and not (speaker or given_name_share(word) or surname_share(word))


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
