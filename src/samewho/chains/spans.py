"""Settles the span of each mention that is reported."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from samewho.chains.codes import Indices, code
from samewho.chains.edges import edge_rows
from samewho.chains.mentions import Mentions
from samewho.chains.network import Encoded, Network, probabilities, ranks
from samewho.core import Span

# A phrase is extended only as far as it is this likely to reach. Spanish phrases run on through long modifiers whose
# attachment is often in doubt, and a span that is too long takes in others' words. Chosen on the development splits.
SURE_OF_EDGE = {"en": 0.5, "es": 0.85}
# The encoder's share in the choice of an edge. Chosen on the development splits.
ENCODERS_SHARE = 0.5
# The options of so many phrases are held at once.
_AT_A_TIME = 1000
_MODIFIERS = frozenset({"compound", "appos", "attr", "flat", "dep"})


def worth_reporting(mentions: Mentions, chains: Sequence[int]) -> Indices:
    """Every mention that corefers with another; of the rest, names and what stands for a person, a body or a place."""
    sizes, deps = Counter(chains), mentions.parse.deps
    kept = []
    for n, (candidate, traits) in enumerate(zip(mentions.candidates, mentions.traits, strict=True)):
        if candidate.nested:
            alone = traits.type == "LOC" or bool(candidate.name and candidate.name.label == "ORG")
        else:
            alone = bool(candidate.name) or (traits.type is not None and deps[candidate.head] not in _MODIFIERS)
        if alone or sizes[chains[n]] > 1:
            kept.append(n)
    return np.array(kept, np.intp)


def _edges(mentions: Mentions, phrases: Indices, edges: Network, encoded: Encoded, *, right: bool) -> Indices:
    rows, options = edge_rows(mentions, phrases, right=right)
    scores = edges.score(encoded, rows)
    if pointers := mentions.parse.pointers:
        encoders = pointers.edge_chances(mentions.anchor[phrases][rows.first], options - right, right=right)
        scores = (1 - ENCODERS_SHARE) * scores + ENCODERS_SHARE * encoders
    chances = probabilities(rows.first, scores, np.full(len(phrases), -np.inf, np.float32))[0]
    # The chance that the phrase reaches at least as far as each option. Options run from left to right.
    before = np.cumsum(chances, dtype=np.float64) - rows.first
    reaches = 1 - before + chances if right else before
    outward = np.where(reaches > SURE_OF_EDGE[mentions.parse.lang], reaches, 2).astype(np.float32)
    return np.asarray(options[ranks(rows.first, -outward) == 0])


def choose_edges(mentions: Mentions, which: Indices, edges: Network) -> tuple[Indices, Indices]:
    """The first token of each mention in `which`, and the token after its last."""
    starts, ends = mentions.start[which], mentions.end[which]
    fixed = mentions.pronoun[which] | np.array([mentions.candidates[n].nested for n in which.tolist()], np.bool_)
    # No phrase lies around a name in the header of an e-mail.
    fixed |= mentions.tokens.pos[mentions.governor[which]] == code("X") if mentions.parse.messages else False
    phrases = np.flatnonzero(~fixed)
    for some in np.split(phrases, range(_AT_A_TIME, len(phrases), _AT_A_TIME)):
        encoded = edges.encode(mentions.nodes.take(which[some]))
        starts[some] = _edges(mentions, which[some], edges, encoded, right=False)
        ends[some] = _edges(mentions, which[some], edges, encoded, right=True)
    for place, n in enumerate(which.tolist()):
        # A description of a person takes in the name that follows it: "his father, Emeric Tallis".
        name, traits = mentions.candidates[n].name, mentions.traits[n]
        if name and 0 <= name.start - ends[place] <= 1 and traits.noun.type == "PER" == name.type:
            ends[place] = name.end
    return starts, ends


def settle(
    mentions: Mentions, chains: Sequence[int], which: Indices, starts: Indices, ends: Indices
) -> dict[int, Span]:
    """Token spans that are all different, and that nest where they meet."""
    sizes, candidates = Counter(chains), mentions.candidates
    spans: dict[int, Span] = dict(zip(which.tolist(), zip(starts.tolist(), ends.tolist(), strict=True), strict=True))
    # In "the capital, Dhaka" the whole phrase carries the name, so the name alone is no second mention.
    carried = {
        name
        for n, (start, end) in spans.items()
        if (name := candidates[n].name) and not candidates[n].named and start <= name.start and name.end <= end
    }
    taken: dict[tuple[Span, bool], int] = {}
    for n in sorted(spans, key=lambda n: (sizes[chains[n]] == 1, candidates[n].core[0] - candidates[n].core[1])):
        candidate = candidates[n]
        if not (sizes[chains[n]] == 1 and candidate.named and candidate.name in carried):
            free = [span for span in (spans[n], candidate.core) if (span, candidate.kind == "zero") not in taken]
            taken.update({(span, candidate.kind == "zero"): n for span in free[:1]})
    settled: dict[int, Span] = {}
    open_ends: list[int] = []
    for ((start, end), zero), n in sorted(taken.items(), key=lambda item: (item[0][0][0], -item[0][0][1])):
        while open_ends and open_ends[-1] <= start:
            open_ends.pop()
        if open_ends and candidates[n].core[1] <= open_ends[-1] < end and ((start, open_ends[-1]), zero) not in taken:
            end = open_ends[-1]
            taken[(start, end), zero] = n
        open_ends.append(end)
        settled[n] = start, end
    return settled
