"""Matches a corpus's mentions with the candidates found in its raw text."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from samewho.core.labelled import LabelledMention
from samewho.language.candidates import Candidate, clause
from samewho.language.parse import Parse


def align(parse: Parse, candidates: Sequence[Candidate], gold: Sequence[LabelledMention]) -> dict[int, LabelledMention]:
    """The labelled mention of each candidate that has one, one to one, the best fits first."""
    by_head = defaultdict(list)
    for n, candidate in enumerate(candidates):
        by_head[clause(parse, candidate.head) if candidate.kind == "zero" else candidate.head].append(n)
    fits = []
    for g, mention in enumerate(gold):
        start, end = parse.tokens(mention.start, mention.end)
        heads = {*range(start, end), *([clause(parse, start)] if mention.zero and start < end else [])}
        for n in (n for head in heads for n in by_head.get(head, ())):
            if (fit := _fit(parse, candidates[n], mention, start, end)) > 0:
                fits.append((-fit, g, n))
    aligned: dict[int, LabelledMention] = {}
    taken = set()
    for _, g, n in sorted(fits):
        if g not in taken and n not in aligned:
            aligned[n] = gold[g]
            taken.add(g)
    return aligned


def _fit(parse: Parse, candidate: Candidate, mention: LabelledMention, start: int, end: int) -> float:
    if mention.zero or candidate.kind == "zero":
        return mention.zero and candidate.kind == "zero"
    if candidate.pronoun and end - start > 2:
        return 0
    if candidate.coordinated and candidate.core[1] > end:
        return 0
    overlap = (min(end, candidate.end) - max(start, candidate.start)) / (
        max(end, candidate.end) - min(start, candidate.start)
    )
    highest = parse.heads[candidate.head] == candidate.head or not start <= parse.heads[candidate.head] < end
    head = -1 if mention.head is None else bisect_left(parse.starts, mention.head)
    same_head = candidate.core[0] <= head < candidate.core[1]
    cut = candidate.core[0] < start or candidate.core[1] > end
    if not (highest or same_head or overlap > 0.5):
        return 0
    return overlap + 0.5 * highest + 0.5 * same_head - 0.4 * cut
