"""What kind of thing a description says its subject is: "a programming language", or "a genus of large snakes"."""

import re
from functools import lru_cache

from samewho.core import Lang
from samewho.lexicon import LEXICONS
from samewho.lexicon.nouns import noun
from samewho.lexicon.word_classes import word_classes

# WordNet's lexicographer files, by number, in groups that one thing seldom straddles.
_FILES = {"living": (5, 20), "food": (13,), "made": (6, 9, 10), "group": (14,), "place": (15,), "natural": (17,)}
_FILES |= {"person": (18,), "substance": (27,), "event": (4, 11)}
_KIND_OF = {file: kind for kind, files in _FILES.items() for file in files}
# WordNet files the nouns that head its files apart from them, and these are extractors' usual labels.
_HEADS = {"animal": "living", "organism": "living", "food": "food", "location": "place", "substance": "substance"}
# A newspaper is a firm and a product, a country a place and a people, and a manufacturer a person to WordNet.
_BOTH = "living-food food-made food-substance made-group made-place made-substance made-event group-place group-person "
_BOTH += "group-event place-natural natural-substance made-person"
_STRADDLED = {frozenset(pair.split("-")) for pair in _BOTH.split()}
_OPENING = re.compile(r"(?:(?P<subject>.{0,120}?)\b(?:is|was|are|were|refers to|es|era|fue|son) )?(?P<rest>.{0,160})")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W_]+)*|[,;.(]")
# These only lead to the noun that says what it is.
_CLASSIFIERS = frozenset("genus family species kind type breed variety group tipo género familia especie".split())
_LEADING = frozenset("a an the un una el la los las of de and y".split())


def kinds_conflict(a: str, b: str) -> bool:
    return bool(a and b) and a != b and frozenset((a, b)) not in _STRADDLED


@lru_cache(maxsize=1 << 12)
def kind_of(word: str, lang: Lang) -> str:
    if (word := word.lower()) in _HEADS:
        return _HEADS[word]
    return _KIND_OF.get(((noun(word, lang).senses and noun(word, lang)) or noun(word, lang, True)).supersense, "")


def genus(description: str, name: str, lang: Lang) -> str:
    """The head of the phrase that defines it. Empty if the description opens with something else."""
    opening = _OPENING.match(description)
    assert opening is not None
    subject, rest, own = opening["subject"] or "", opening["rest"], name.casefold().split()[-1]
    defined = own in subject.casefold() or subject.lower().strip() in ("it", "he", "she", "this")
    if not defined:
        rest = description[:160]
    words, head = _WORD.findall(rest), ""
    # "The court fined Apple" is about Apple, and defines something else.
    if not defined and own in description.casefold():
        return ""
    for n, word in enumerate(words):
        lower = word.lower()
        if lower in _LEADING and (not head or head in _CLASSIFIERS):
            head = ""
            continue
        classes = word_classes(lower, lang)
        is_a_verb = classes[:1] in (["past"], ["nonfinite"], ["third"]) and words[n + 1 : n + 2] != [] and head
        following = words[n + 1].lower() if words[n + 1 :] else "."
        ends = lower in LEXICONS[lang].stop_words or not lower[0].isalpha()
        if (ends and (head or word != ",")) or (
            is_a_verb and (following in LEXICONS[lang].stop_words or lower.endswith("ed"))
        ):
            break
        if (word == lower or not n) and classes[:1] != ["adjective"] and kind_of(lower, lang):
            head = lower
            if lang == "es" and head not in _CLASSIFIERS:
                break
    return head
