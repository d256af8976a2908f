"""Names inside longer names: a text about Andy Warhol also names him in "the Andy Warhol Foundation"."""

from collections.abc import Iterator, Mapping

from samewho.core.summary import Chain
from samewho.language.parse import Parse
from samewho.language.proper_names import ProperName
from samewho.lexicon.nouns import common_words
from samewho.names import is_plain_short_form, looks_personal


def inner_names(parse: Parse, names: Mapping[ProperName, Chain]) -> Iterator[tuple[int, int, Chain]]:
    """The tokens of each longest part of a name that the document uses by itself for something else, and that chain."""
    common, found = common_words(parse.lang), {(name.start, name.end) for name in names}
    alone = {
        tuple(parse.words[name.start : name.end]): chain
        for name, chain in names.items()
        if not chain.adjective and (name.end > name.start + 1 or parse.lower[name.start] not in common)
    }
    firsts = {words[0] for words in alone}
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
