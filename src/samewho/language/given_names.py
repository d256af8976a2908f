"""Lays the names that came with a record over those that the encoder found."""

from collections.abc import Iterator, Sequence

from samewho.core import Span
from samewho.core.given_names import GivenName
from samewho.language.parse import Parse
from samewho.lexicon.name_frequencies import given_name_share
from samewho.lexicon.name_words import fold

_Placed = tuple[int, int, GivenName]


def lay_names(parse: Parse, text: str, names: Sequence[GivenName]) -> dict[Span, str]:
    """Returns the user's own label for the offsets of each name that has one.

    A span always holds. Bare words yield to a longer name that was found around them: Paris, in Paris Hilton.
    """
    found = {token: entity for entity in parse.entities for token in range(*entity[:2])}
    spans = [(*_trimmed(parse, *parse.tokens(*name.span)), name) for name in names if name.span]
    bare = [
        (start, end, name)
        for start, end, name in _occurrences(parse, text, [name for name in names if not name.span])
        if not ((around := found.get(start)) and around[1] >= end and around[1] - around[0] > end - start)
    ]
    taken: set[int] = set()
    laid: list[tuple[int, int, str]] = []
    labels: dict[Span, str] = {}
    for start, end, name in (each for some in (spans, bare) for each in sorted(some, key=lambda p: p[0] - p[1])):
        if start < end and taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            own = next((found[token][2] for token in range(start, end) if token in found), None)
            personal = end - start > 1 and given_name_share(parse.words[start])
            laid.append((start, end, name.type or own or ("PER" if personal else "MISC")))
            labels |= {(parse.starts[start], parse.ends[end - 1]): name.label} if name.label else {}
    parse.entities = sorted([*laid, *(each for each in parse.entities if taken.isdisjoint(range(*each[:2])))])
    parse.given = {start for start, _, _ in laid}
    return labels


def _trimmed(parse: Parse, start: int, end: int) -> tuple[int, int]:
    """spaCy's names take in "the" and "'s"."""
    if end - start > 1:
        start += parse.words[start] == "the"
    return start, end - (end - start > 1 and parse.tags[end - 1] == "POS")


def _occurrences(parse: Parse, text: str, names: Sequence[GivenName]) -> Iterator[_Placed]:
    """Whole tokens, whatever the spaces between. A name with a capital is found in lower case only if it has to be."""
    by_key: dict[str, GivenName] = {}
    for name in sorted(names, key=lambda name: name.type is None):
        by_key.setdefault("".join(fold(name.text).split()), name)
    openings = {key[:length] for key in by_key for length in range(1, len(key) + 1)}
    written = [text[start:end] for start, end in zip(parse.starts, parse.ends, strict=True)] if names else []
    places: dict[GivenName, list[tuple[int, int, str]]] = {}
    for start in range(len(written)):
        key = ""
        for end in range(start + 1, len(written) + 1):
            if (key := key + fold(written[end - 1])) not in openings or parse.paragraphs[end - 1] != parse.paragraphs[
                start
            ]:
                break
            if key in by_key:
                places.setdefault(by_key[key], []).append((start, end, "".join(written[start:end])))
    for name, own in places.items():
        exact = "".join(name.text.split())
        capitalised = not exact.islower() and any(not words.islower() for _, _, words in own)
        for start, end, words in own:
            if words == exact or (
                not (words.islower() and capitalised) and words.lower() not in parse.lexicon.stop_words
            ):
                yield start, end, name
