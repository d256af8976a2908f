"""Decides which candidates are mentions, and which of them corefer."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from samewho.chains.antecedents import in_blocks, neighbours, plausible_antecedents, suggested_antecedents
from samewho.chains.codes import Floats, Indices, code, stack
from samewho.chains.mentions import Mentions
from samewho.chains.merging import Linked, merge_best_first
from samewho.chains.network import Network, Rows, probabilities
from samewho.chains.pairs import RANKED, Pairs

# A description goes on to be linked if it is this likely to be in a chain. That keeps 98% of those that are.
DETECTED = 0.08
# A mention is linked if a chain is this many times as likely as none. Chosen on the development splits.
LINK_ODDS = 0.6
# A link that is less likely than this is not worth weighing.
HOPELESS = 2e-3
# The pooling has a row of weights for each kind of mention: a name, a description, a pronoun of the third person,
# one of the first or second, and a dropped subject. Its columns are those of `Opinions.values`.
KINDS, OPINIONS = 5, 4
RANKER_ALONE = np.tile(np.eye(1, OPINIONS, dtype=np.float32), (KINDS, 1))
# The encoder learnt from stretches of up to about this many tokens, and knows less of a link that is longer.
_ENCODERS_REACH = 350


def detect(mentions: Mentions, detector: Network) -> Indices:
    """Names, pronouns and people always stay: they matter even where they are mentioned once."""
    kept = detector.chances(mentions.nodes) > DETECTED
    kept |= mentions.pronoun | (mentions.kind == code("name")) | (mentions.type == 1) | (mentions.settled >= 0)
    kept[mentions.settled[mentions.settled >= 0]] = True
    kept[np.concatenate(suggested_antecedents(mentions, least=2 * DETECTED))] = True
    return np.flatnonzero(kept)


def link_likely(mentions: Mentions, detector: Network, link: Callable[[Mentions], Linked]) -> Linked:
    """For a method that learnt from labelled mentions, which seldom stand alone: it sees those likely to corefer."""
    likely = np.flatnonzero(detector.chances(mentions.nodes) > 0.5)
    if len(likely) < 2:
        return Linked(list(range(len(mentions))), {})
    linked, chains = link(mentions.take(likely)), np.arange(len(mentions))
    chains[likely] = likely[linked.chains]
    return Linked(
        chains.tolist(), {int(likely[i]): (int(likely[j]), chance) for i, (j, chance) in linked.links.items()}
    )


def blocks(mentions: Mentions, skips: Sequence[int]) -> Iterator[Pairs]:
    """The pairs with one of these numbers of mentions between them."""
    for block in in_blocks(mentions):
        yield Pairs(mentions, *neighbours(block, skips))


def ranker_rows(pairs: Pairs) -> Rows:
    return Rows.plain(pairs.i, pairs.j, stack(pairs.columns(RANKED)))


class Opinions(NamedTuple):
    """What the ranker and the encoder think of each pair of a mention `i` and an antecedent `j`."""

    i: Indices
    j: Indices
    # The kind of each mention `i`.
    kinds: Indices
    # The log-odds against no antecedent: the ranker's, the encoder's within its reach and beyond it; and then 1.
    values: Floats

    def pooled(self, pooling: Floats) -> Floats:
        return np.asarray((self.values * pooling[self.kinds]).sum(1))


def _rankers_odds(pairs: Pairs, ranker: Network) -> Floats:
    """Only the mentions in these pairs are encoded."""
    used = np.zeros(len(pairs.mentions), np.bool_)
    used[pairs.i] = used[pairs.j] = True
    places, encoded = used.cumsum() - 1, ranker.encode(pairs.mentions.nodes.take(np.flatnonzero(used)))
    rows = Rows.plain(places[pairs.i], places[pairs.j], ranker_rows(pairs).codes)
    return np.asarray(ranker.score(encoded, rows) - ranker.none(encoded)[rows.first])


def opinions(mentions: Mentions, ranker: Network) -> Iterator[Opinions]:
    """For a block of mentions at a time."""
    m = mentions
    kinds = np.select([m.zero, m.person < 3, m.pronoun, m.kind == code("nominal")], [4, 3, 2, 1], 0)
    for i, j in plausible_antecedents(m):
        values = np.zeros((len(i), OPINIONS), np.float32)
        values[:, 0], values[:, 3] = _rankers_odds(Pairs(m, i, j), ranker), 1
        if m.parse.pointers:
            beyond = abs(m.anchor[i] - m.anchor[j]) > _ENCODERS_REACH
            values[np.arange(len(i)), 1 + beyond] = m.parse.pointers.pair_odds(m.anchor[i], m.anchor[j], m.tokens.word)
        yield Opinions(i, j, kinds[i], values)


def link(mentions: Mentions, ranker: Network, pooling: Floats) -> Linked:
    return merge_best_first(mentions, *_likely_links(mentions, ranker, pooling))


def _likely_links(mentions: Mentions, ranker: Network, pooling: Floats) -> tuple[Indices, Indices, Floats, Floats]:
    """Pairs with their chances, and the bar that each mention's link must pass."""
    none, parts = np.ones(len(mentions), np.float32), []
    for found in opinions(mentions, ranker):
        scores = found.pooled(pooling if mentions.parse.pointers else RANKER_ALONE)
        chances, alone = probabilities(found.i, scores, np.zeros_like(none))
        none *= alone
        likely = chances > HOPELESS
        parts.append((found.i[likely], found.j[likely], chances[likely]))
    i, j, chances = map(np.concatenate, zip(*parts, strict=True))
    return i, j, chances, LINK_ODDS * none
