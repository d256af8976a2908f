"""Names inside longer names: a text about Andy Warhol also names him in "the Andy Warhol Foundation"."""

from collections.abc import Iterator, Mapping

from samewho.core.summary import Chain
from samewho.language.parse import Parse
from samewho.language.proper_names import ProperName
from samewho.lexicon.demonyms import is_demonym, place_codes
from samewho.lexicon.grammar import words
from samewho.lexicon.name_frequencies import given_name_share
from samewho.lexicon.name_things import BODIES, DIRECTIONS
from samewho.lexicon.name_words import fold
from samewho.lexicon.nouns import common_words, noun
from samewho.names import is_plain_short_form, looks_personal
from samewho.names.thing_name import meaning

_PUBLIC = (
    BODIES | DIRECTIONS | words("agency army authority bureau court festival force navy police senate service state")
)
_LONGEST_PLACE = 3


def _place_of_a_body(parse: Parse, name: ProperName, chain: Chain) -> tuple[str, ...]:
    """The words of the place that opens or ends "Texas Forest Service" or "University of Georgia"."""
    own = parse.words[name.start : name.end]
    # South Africa is no body of Africa's.
    if chain.type == "PER" or fold(" ".join(own)) in place_codes():
        return ()
    if _PUBLIC.isdisjoint(meaning(fold(word)) for word in own):
        return ()
    for size in range(min(_LONGEST_PLACE, len(own) - 1), 0, -1):
        for part in (own[:size], own[-size:]):
            text = " ".join(part)
            region = fold(text).replace(".", "") in place_codes() and not is_demonym(text, parse.lang)
            plain = text.lower() in common_words(parse.lang) or given_name_share(text) or not text.istitle()
            plain = plain or fold(text) in _PUBLIC
            if region or (noun(text, "en").type == "LOC" and not plain):
                return tuple(part)
    return ()


def inner_names(parse: Parse, names: Mapping[ProperName, Chain]) -> Iterator[tuple[int, int, Chain]]:
    """The tokens of each longest part of a name that the document uses by itself for something else, and that chain.

    A well-known place in the name of a public body need not stand by itself.
    """
    common, found = common_words(parse.lang), {(name.start, name.end) for name in names}
    alone = {
        tuple(parse.words[name.start : name.end]): chain
        for name, chain in names.items()
        if not chain.adjective and (name.end > name.start + 1 or parse.lower[name.start] not in common)
    }
    for name, outer in names.items():
        if place := _place_of_a_body(parse, name, outer):
            alone.setdefault(place, Chain(number=0, start=0, names={}, type="LOC"))
    firsts = {own[0] for own in alone}
    for name, outer in names.items():
        start = name.start
        while start < name.end:
            ends = range(name.end - (start == name.start), start, -1) if parse.words[start] in firsts else ()
            end = next((end for end in ends if tuple(parse.words[start:end]) in alone), None)
            if end is None:
                start += 1
                continue
            chain, whole = alone[tuple(parse.words[start:end])], parse.text(name.start, name.end)
            personal = outer.type == "PER" and (looks_personal(whole) or outer.gender)
            same = chain is outer or is_plain_short_form(parse.text(start, end), whole)
            if not (same or personal or (start, end) in found):
                found.add((start, end))
                yield start, end, chain
            start = end
