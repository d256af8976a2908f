"""The stretches of a text that its marks set apart as speech: quotation marks, and the dashes of a dialogue."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from samewho.language.parse import Parse

_OPENING = {"“": '"', "„": '"', "``": '"', "«": "«", "‘": "'", "`": "'"}
_CLOSING = {"”": '"', "''": '"', "»": "«", "’": "'"}
_BEFORE_AN_OPENING = frozenset("([—–-:/")
_STOPS = frozenset({".", "!", "?", "…", "...", ":"})
_DASHES = frozenset({"—", "―", "–", "-", "--"})


class Marked(NamedTuple):
    """The tokens [start, end) between the marks. By convention, a speech that goes on below is not `closed`."""

    start: int
    end: int
    closed: bool = True
    opened: bool = True
    dashed: bool = False


def marked_stretches(parse: Parse) -> list[Marked]:
    """In order, and none inside another."""
    firsts = [token for token, own in enumerate(parse.paragraphs) if not token or own != parse.paragraphs[token - 1]]
    paragraphs = list(pairwise([*firsts, len(parse)]))
    # Lists have dashes too, so a dash marks dialogue only in a text where a narrator follows it somewhere.
    dashes = {parse.words[first] for first, last in paragraphs if _is_narrated(parse, first, last)}
    found: list[Marked] = []
    for first, last in paragraphs:
        long_dash = parse.lang == "es" and parse.words[first] in ("—", "―") and parse.words[last - 1] in _STOPS
        if long_dash or parse.words[first] in dashes:
            found += _dialogue(parse, first, last)
        else:
            left_open = bool(found) and not found[-1].closed and found[-1].end == first
            found += _quoted(parse, first, last, left_open=left_open)
    return [each for each in found if each.start < each.end]


def _spaced(parse: Parse, token: int) -> bool:
    """Whether a space, or an end of the text, comes before this token."""
    return token in (0, len(parse)) or parse.ends[token - 1] < parse.starts[token]


def _mark(parse: Parse, token: int, first: int) -> tuple[str, bool | None]:
    """Its family, and whether it opens. That is None for a straight mark whose spaces do not tell."""
    word = parse.words[token]
    if word in _OPENING or (word == "»" and token == first):
        return _OPENING.get(word, "«"), True
    if word in _CLOSING:
        return _CLOSING[word], False
    if word not in ('"', "'"):
        return "", None
    before, after = _spaced(parse, token), _spaced(parse, token + 1)
    if token == first or (not after and (before or parse.words[token - 1] in _BEFORE_AN_OPENING)):
        return word, parse.words[token + 1 : token + 2] not in ([","], ["."])
    return word, None if (before and parse.words[token + 1 : token + 2] not in ([","], ["."])) or (
        not after and parse.words[token + 1][0].isalpha()
    ) else False


def _quoted(parse: Parse, first: int, last: int, *, left_open: bool) -> Iterator[Marked]:
    start, family, depth = -1, "", 0
    for token in range(first, last):
        own, opens = _mark(parse, token, first)
        if not own or (own == "'" and not opens and parse.tags[token] == "POS"):
            continue
        if start < 0:
            if opens is False and left_open and own != "'":
                yield Marked(first, token, opened=False)
            elif opens or (opens is None and own != "'"):
                start, family, depth = token + 1, own, 0
            left_open = False
        elif family == "'" and own != "'" and opens and not _is_closed(parse, token, last, first):
            start, family = token + 1, own
        elif own != family:
            continue
        elif opens and parse.words[token - 1] in _STOPS - {":"}:
            # Paragraphs that were run together keep their repeated marks.
            yield Marked(start, token, closed=False)
            start, depth = token + 1, 0
        elif opens or depth:
            depth += 1 if opens else -1
        else:
            yield Marked(start, token)
            start = -1
    if start >= 0 and (family != "'" or start == first + 1):
        yield Marked(start, last, closed=False)


def _is_closed(parse: Parse, start: int, last: int, first: int) -> bool:
    """Whether a single mark closes later. If not, the one that seemed to open was an apostrophe: the '90s."""
    return any(
        _mark(parse, token, first) == ("'", False) and parse.tags[token] != "POS" for token in range(start, last)
    )


def _asides(parse: Parse, first: int, last: int) -> list[int]:
    """The dashes after the opening one. A hyphen inside a word is none."""
    return [
        token
        for token in range(first + 1, last)
        if parse.words[token] in _DASHES
        and (
            parse.words[token] != "-"
            or _spaced(parse, token)
            or _spaced(parse, token + 1)
            or not all(word[0].isalnum() for word in parse.words[token - 1 : token + 2 : 2])
        )
    ]


def _is_narrated(parse: Parse, first: int, last: int) -> bool:
    if parse.words[first] not in _DASHES:
        return False
    asides, verbs = _asides(parse, first, last), parse.lexicon.speech_verbs
    return bool(asides) and any(word in verbs for word in parse.lower[asides[0] + 1 : min(asides[0] + 4, last)])


def _dialogue(parse: Parse, first: int, last: int) -> Iterator[Marked]:
    """The dashes take turns to leave the speech and to return to it."""
    for start, end in list(pairwise([first, *_asides(parse, first, last), last]))[::2]:
        words = next((token for token in range(start + 1, end) if parse.words[token] not in ".,;:"), end)
        yield Marked(words, end, opened=words == start + 1, dashed=True)
