"""Decides which candidates are mentions, and which of them corefer."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from samewho.chains.antecedents import plausible_antecedents, suggested_antecedents
from samewho.chains.codes import Floats, Indices, code, stack
from samewho.chains.mentions import Mentions
from samewho.chains.merging import Linked, merge_best_first
from samewho.chains.network import Network, Rows, probabilities
from samewho.chains.pairs import RANKED, Pairs

# A description goes on to be linked if it is this likely to be in a chain. That keeps 98% of those that are.
DETECTED = 0.08
# A mention is linked if a chain is this many times as likely as none. Chosen on the development splits.
LINK_ODDS = 0.6
# Pairs are built for this many mentions at a time, which bounds the memory that a long document takes.
BLOCK = 1000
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
    kept = detector.choose(mentions.nodes, Rows.yes_or_no(len(mentions)))[0] > DETECTED
    kept |= mentions.pronoun | (mentions.kind == code("name")) | (mentions.type == 1) | (mentions.settled >= 0)
    kept[mentions.settled[mentions.settled >= 0]] = True
    kept[np.concatenate(suggested_antecedents(mentions, least=2 * DETECTED))] = True
    return np.flatnonzero(kept)


def link_likely(mentions: Mentions, detector: Network, link: Callable[[Mentions], Linked]) -> Linked:
    """For a method that learnt from labelled mentions, which seldom stand alone: it sees those likely to corefer."""
    likely = np.flatnonzero(detector.choose(mentions.nodes, Rows.yes_or_no(len(mentions)))[0] > 0.5)
    if len(likely) < 2:
        return Linked(list(range(len(mentions))), {})
    linked, chains = link(mentions.take(likely)), np.arange(len(mentions))
    chains[likely] = likely[linked.chains]
    return Linked(
        chains.tolist(), {int(likely[i]): (int(likely[j]), chance) for i, (j, chance) in linked.links.items()}
    )


def blocks(mentions: Mentions, i: Indices, j: Indices) -> Iterator[Pairs]:
    cuts = np.searchsorted(i, np.arange(BLOCK, len(mentions), BLOCK))
    for some_i, some_j in zip(np.split(i, cuts), np.split(j, cuts), strict=True):
        yield Pairs(mentions, some_i, some_j)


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


def opinions(mentions: Mentions, ranker: Network) -> Opinions:
    m, encoded = mentions, ranker.encode(mentions.nodes)
    none, (i, j) = ranker.none(encoded), plausible_antecedents(m)
    values = np.zeros((len(i), OPINIONS), np.float32)
    values[:, 0] = np.concatenate([ranker.score(encoded, ranker_rows(pairs)) for pairs in blocks(m, i, j)]) - none[i]
    values[:, 3] = 1
    if m.parse.pointers:
        odds = [m.parse.pointers.pair_odds(m.anchor[p.i], m.anchor[p.j], m.tokens.word) for p in blocks(m, i, j)]
        values[np.arange(len(i)), 1 + (abs(m.anchor[i] - m.anchor[j]) > _ENCODERS_REACH)] = np.concatenate(odds)
    kinds = np.select([m.zero, m.person < 3, m.pronoun, m.kind == code("nominal")], [4, 3, 2, 1], 0)
    return Opinions(i, j, kinds[i], values)


def link(mentions: Mentions, ranker: Network, pooling: Floats) -> Linked:
    found = opinions(mentions, ranker)
    scores = found.pooled(pooling if mentions.parse.pointers else RANKER_ALONE)
    chances, none = probabilities(found.i, scores, np.zeros(len(mentions), np.float32))
    likely = chances > HOPELESS
    return merge_best_first(mentions, found.i[likely], found.j[likely], chances[likely], LINK_ODDS * none)
