"""Quoted speech, and who speaks it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from samewho.language.candidates import Candidate
from samewho.language.parse import Parse

_PAIRS = {'"': '"”', "“": '”"', "«": "»", "‘": "'", "'": "'"}
# How far from a quotation its verb of speech may stand, in tokens.
_REACH = 30


@dataclass(frozen=True, slots=True)
class Quote:
    """The tokens [start, end) that someone says. `speaker` is the position of a candidate, or -1."""

    start: int
    end: int
    speaker: int = -1


def find_quotes(parse: Parse, candidates: Sequence[Candidate]) -> list[Quote]:
    heads = {c.head: n for n, c in enumerate(candidates) if not (c.nested or c.coordinated or c.enclitic)}
    quotes: list[Quote] = []
    running = -1
    for _, group in groupby(range(len(parse)), parse.paragraphs.__getitem__):
        tokens = list(group)
        first, last = tokens[0], tokens[-1] + 1
        spans = list(_quoted(parse, first, last))
        if not spans:
            running = -1
            continue
        inside = {token for start, end in spans for token in range(start, end)}
        said = {
            token: subject
            for token in tokens
            if token not in inside and (subject := _subject_of_speech(parse, token, heads, inside)) >= 0
        }
        speaker = running if spans[0][0] == first + 1 else -1
        for start, end in spans:
            near = [token for token in range(start - _REACH, end + _REACH) if token in said]
            if near:
                speaker = said[min(near, key=lambda token: _remoteness(parse, token, start, end))]
            elif speaker < 0 and said:
                speaker = next(iter(said.values()))
            quotes.append(Quote(start, end, speaker))
        # A quotation that runs on to the next paragraph is left open, by convention.
        running = speaker if spans[-1][1] == last else -1
    return quotes


def _quoted(parse: Parse, first: int, last: int) -> Iterator[tuple[int, int]]:
    opened, closers = -1, ""
    for token in range(first, last):
        word = parse.words[token]
        if opened >= 0:
            if word in closers and parse.tags[token] != "POS":
                yield opened, token
                opened = -1
        elif word in _PAIRS and (word != "'" or token == first or parse.ends[token - 1] < parse.starts[token]):
            opened, closers = token + 1, _PAIRS[word]
    if 0 <= opened < last:
        yield opened, last


def _subject_of_speech(parse: Parse, verb: int, heads: dict[int, int], inside: set[int]) -> int:
    if parse.lower[verb] not in parse.lexicon.speech_verbs:
        return -1
    if verb in heads and parse.pos[verb] in ("VERB", "AUX"):
        return heads[verb]  # Its subject is dropped.
    for token in (verb, parse.heads[verb]):
        for dep in ("nsubj", "dobj", "obj"):  # The parser often takes "said Smith" for a verb and its object.
            for child in parse.children[token]:
                if parse.deps[child] == dep and child in heads and child not in inside:
                    return heads[child]
    return -1


def _remoteness(parse: Parse, verb: int, start: int, end: int) -> tuple[bool, int]:
    apart = parse.sentences[verb] not in (parse.sentences[start - 1], parse.sentences[end - 1])
    return apart, start - verb if verb < start else verb - end
