"""A story of sport calls its teams by their towns and countries: "Wales beat England"."""

from collections.abc import Iterable

from samewho.language.candidates import Candidate
from samewho.language.parse import Parse
from samewho.lexicon.name_frequencies import shares
from samewho.lexicon.name_words import fold
from samewho.lexicon.nouns import noun
from samewho.lexicon.stories import topic

# A story is of sport above this, which takes about three of its words.
_SPORT = 0.9
_PLAYING = frozenset({"for", "against", "with", "over", "by", "v", "vs", "contra", "ante", "con", "al", "frente"})
_LYING = frozenset({"in", "from", "at", "en", "desde"})
_ACTING = frozenset({"nsubj", "nsubjpass", "dobj", "obj", "poss"})


def is_of_sport(parse: Parse) -> bool:
    return topic(parse.terms).sport > _SPORT


def is_a_place(name: str) -> bool:
    return noun(name, "en").type == "LOC" or (fold(name) in shares("place") and fold(name) not in shares("ordinary"))


def plays(parse: Parse, mentions: Iterable[Candidate]) -> bool:
    """Whether a place wins, is beaten or is played for more often than things happen in it."""
    acting = lying = 0
    for head in (mention.head for mention in mentions if mention.named and not mention.nested):
        while parse.deps[head] == "conj" and parse.heads[head] != head:
            head = parse.heads[head]
        dep, above = parse.deps[head], parse.heads[head]
        marks = [above] if dep == "pobj" else []
        marks += [child for child in parse.children[head] if parse.deps[child] == "case" and child < head]
        preposition = parse.lower[marks[0]] if marks else ""
        player = dep == "compound" and noun(parse.lower[above], parse.lang, parse.tags[above] == "NNS").type == "PER"
        acting += preposition in _PLAYING or dep in _ACTING or player
        lying += preposition in _LYING
    return acting > lying
