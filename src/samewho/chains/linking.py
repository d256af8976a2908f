"""Decides which candidates are mentions, and which of them corefer."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from samewho.chains.antecedents import neighbours, plausible_antecedents
from samewho.chains.codes import Floats, Indices, code, stack
from samewho.chains.context import context_rows, shortlist
from samewho.chains.mentions import Mentions
from samewho.chains.merging import agglomerate, merge_best_first
from samewho.chains.network import Network, Rows, probabilities
from samewho.chains.pairs import RANKED, Pairs
from samewho.chains.skipcor import Sequences, SkipCor, columns

# A description goes on to be linked if it is this likely to be in a chain. That keeps 98% of those that are.
DETECTED = 0.08
# A mention is linked if a chain is this many times as likely as none. Chosen on the development splits.
LINK_ODDS = 0.4
# The ranker's share in the last word. The scorer was taught by weaker rankers, and trusts this one too little.
FIRST_LOOK = 0.5
# Pairs are built for this many mentions at a time, which bounds the memory that a long document takes.
BLOCK = 1000
_SURELY_O = -20.0


def detect(mentions: Mentions, detector: Network) -> Indices:
    """Names, pronouns and people always stay: they matter even where they are mentioned once."""
    likely = detector.choose(mentions.nodes, Rows.yes_or_no(len(mentions)))[0] > DETECTED
    return np.flatnonzero(likely | mentions.pronoun | (mentions.kind == code("name")) | (mentions.type == 1))


def blocks(mentions: Mentions, i: Indices, j: Indices) -> Iterator[Pairs]:
    cuts = np.searchsorted(i, np.arange(BLOCK, len(mentions), BLOCK))
    for some_i, some_j in zip(np.split(i, cuts), np.split(j, cuts), strict=True):
        yield Pairs(mentions, some_i, some_j)


def link_as_published(mentions: Mentions, skipcor: SkipCor) -> list[int]:
    emissions, sequences = skipcor.blank(len(mentions)), Sequences(mentions, pairwise=skipcor.pairwise)
    for pairs in blocks(mentions, *neighbours(mentions, skipcor.skips)):
        skipcor.emit(sequences, pairs, emissions)
    return agglomerate(len(mentions), skipcor.links(emissions))


@dataclass(frozen=True, slots=True)
class FirstLook:
    """Each mention's likeliest antecedents, with their chances, that of none, and the CRFs' log-odds."""

    rows: Rows
    chances: Floats
    none: Floats
    log_odds: Floats

    def in_context(self, mentions: Mentions) -> Rows:
        return context_rows(mentions, self.rows, self.chances, self.none, self.log_odds)


def ranker_rows(pairs: Pairs) -> Rows:
    return Rows.plain(pairs.i, pairs.j, stack(pairs.columns(RANKED)))


def first_look(mentions: Mentions, ranker: Network, skipcor: SkipCor) -> FirstLook:
    encoded = ranker.encode(mentions.nodes)
    none_scores, none = ranker.none(encoded), np.ones(len(mentions), np.float32)
    sequences = Sequences(mentions, pairwise=skipcor.pairwise)
    # Only the shortlist is worth the CRFs' many features. Their marginals are given that every other label is O.
    emissions = np.full((len(mentions), len(skipcor.skips)), _SURELY_O, np.float32)
    parts = []
    for pairs in blocks(mentions, *plausible_antecedents(mentions)):
        rows = ranker_rows(pairs)
        chances, alone = probabilities(rows.first, ranker.score(encoded, rows), none_scores)
        none[rows.first] = alone[rows.first]
        best = shortlist(rows, chances)
        skipcor.emit(sequences, pairs.take(best), emissions)
        parts.append((rows.first[best], rows.second[best], rows.codes[best], chances[best]))
    i, j, codes, chances = map(np.concatenate, zip(*parts, strict=True))
    log_odds = np.full(len(i), np.nan, np.float32)
    which, column = columns(skipcor.skips, i, j)
    log_odds[which] = skipcor.log_odds(emissions)[i[which], column]
    return FirstLook(Rows.plain(i, j, codes), chances, none, log_odds)


def link(mentions: Mentions, look: FirstLook, scorer: Network) -> list[int]:
    """The first mention of each mention's chain."""
    second = scorer.choose(mentions.nodes, look.in_context(mentions))
    pooled = [
        np.log(a + 1e-9) * (1 - FIRST_LOOK) + np.log(b + 1e-9) * FIRST_LOOK
        for a, b in zip(second, (look.chances, look.none), strict=True)
    ]
    chances, none = probabilities(look.rows.first, pooled[0], pooled[1])
    return merge_best_first(mentions, look.rows, chances, LINK_ODDS * none)
