"""Candidates for mentions that the user supplies."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from samewho.core import Mention
from samewho.language.candidates import Candidate, text_order
from samewho.language.parse import Parse
from samewho.language.proper_names import ProperName
from samewho.lexicon import Pronoun


def given_candidates(
    parse: Parse, found: Sequence[Candidate], given: Sequence[Mention]
) -> tuple[list[Candidate], list[int]]:
    """A candidate for each mention that covers a token, in the order of the text, and the mention that each is for."""
    by_head = defaultdict(list)
    for candidate in found:
        by_head[candidate.head].append(candidate)
    made = []
    for origin, mention in enumerate(given):
        start, end = parse.tokens(mention.start, mention.end)
        if start < end:
            made.append((_candidate(parse, mention, start, end, by_head[parse.root(start, end)]), origin))
    made.sort(key=lambda pair: text_order(pair[0]))
    return [candidate for candidate, _ in made], [origin for _, origin in made]


def _candidate(parse: Parse, mention: Mention, start: int, end: int, found: Sequence[Candidate]) -> Candidate:
    """What was found at the span's head, cut to the span, or else what the span's own words suggest."""
    head = parse.root(start, end)
    zero = mention.kind == "zero"
    inside = [c for c in found if start <= c.core[0] and c.core[1] <= end and (c.kind == "zero") == zero]
    if inside:
        best = max(inside, key=lambda c: c.core[1] - c.core[0])
        name = best.name if best.name and start <= best.name.start and best.name.end <= end else None
        candidate = replace(best, start=start, end=end, name=name, nested=False)
        if best.name and not name:
            candidate = replace(candidate, kind="nominal")
    else:
        pronoun = Pronoun("personal") if zero else parse.lexicon.pronouns.get(" ".join(parse.lower[start:end]))
        kind = mention.kind if zero else "pronoun" if pronoun else "nominal"
        candidate = Candidate(head=head, start=start, end=end, core=(head, head + 1), kind=kind, pronoun=pronoun)
    capitals = [token for token in range(start, end) if parse.words[token] != parse.lower[token]]
    looks_named = head in capitals and (parse.pos[head] == "PROPN" or mention.type or not parse.opens_sentence(head))
    if candidate.kind == "nominal" and not candidate.coordinated and looks_named:
        first = next(t for t in capitals if t == head or parse.lower[t] not in parse.lexicon.stop_words)
        name = ProperName(first, capitals[-1] + 1, "", None)
        candidate = replace(candidate, kind="name", name=name, core=(name.start, name.end))
    if candidate.kind == "nominal" and mention._label:
        first = start + (end - start > 1 and parse.lower[start] in parse.lexicon.determiners)
        name = ProperName(first, end, "", None)
        candidate = replace(candidate, kind="name", name=name, core=(first, end), head=parse.root(first, end))
    if candidate.name and mention.type:
        candidate = replace(candidate, name=replace(candidate.name, type=mention.type, label="given"))
    return candidate
