"""The turns of a transcript, such as "[00:12] Ana Ruiz: I agree", and who speaks each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from samewho.language.candidates import Candidate
from samewho.language.parse import Parse
from samewho.language.quotes import BY_LABEL, Quote
from samewho.lexicon.nouns import noun

# With its time stamp, and an office or a party in brackets, a label has at most this many tokens.
_LONGEST_LABEL = 20
# With fewer labels a text is no transcript, and a label speaks for its own paragraph only, as in a headline.
_LEAST_TURNS = 3
_UNNAMED = frozenset({"q", "a", "p", "r", "question", "answer", "pregunta", "respuesta"})
_OF_TIME = frozenset({"am", "pm", "a.m.", "p.m."})
_DASHES = frozenset({"-", "–", "—"})


def find_turns(parse: Parse, candidates: Sequence[Candidate]) -> list[Quote]:
    """The words after each label. A label such as "Q" gives no speaker."""
    by_head = {c.head: n for n, c in enumerate(candidates) if not (c.nested or c.coordinated or c.pronoun)}
    openings = [token for token, own in enumerate(parse.paragraphs) if not token or own != parse.paragraphs[token - 1]]
    labelled = [
        (first, Quote(start, last, speaker, BY_LABEL))
        for first, last in pairwise([*openings, len(parse)])
        for start, speaker in _label(parse, first, last, candidates, by_head)
    ]
    if len(labelled) < _LEAST_TURNS:
        return [replace(turn, chance=0.0) for _, turn in labelled]
    ends = [*(first for first, _ in labelled[1:]), labelled[-1][1].end]
    return [replace(turn, end=end) for (_, turn), end in zip(labelled, ends, strict=True)]


def _label(
    parse: Parse, first: int, last: int, candidates: Sequence[Candidate], by_head: dict[int, int]
) -> Iterator[tuple[int, int]]:
    """Where a paragraph's speech begins, and its speaker, if it opens with a label."""
    words, near = parse.words, range(first + 1, min(first + _LONGEST_LABEL, last))
    # A parliament's record writes "Ana Ruiz (PPE). - Señor Presidente".
    mark = next((t for t in near if words[t] == ":" or (words[t] in _DASHES and words[t - 1] == ".")), None)
    if mark is None:
        return
    label = [t for t in range(first, mark) if words[t][0].isalpha() and parse.lower[t] not in _OF_TIME]
    if len(label) == 1 and parse.lower[label[0]] in _UNNAMED:
        yield mark + 1, -1
        return
    phrases = [by_head[token] for token in label if token in by_head]
    people = [n for n in phrases if (name := candidates[n].name) and name.type == "PER"]
    named = {t for n in phrases if (name := candidates[n].name) for t in range(name.start, name.end)}
    if any(parse.pos[t] in ("VERB", "AUX") and t not in named for t in label):
        return
    roles = [n for n in phrases if len(label) < 4 and noun(parse.lower[candidates[n].head], parse.lang).type == "PER"]
    for speaker in (people or roles)[:1]:
        yield mark + 1, speaker
