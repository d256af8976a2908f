"""Turns a labelled document into the choices that each network learns from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samewho.chains.antecedents import plausible_antecedents
from samewho.chains.codes import Flags, Indices, encode
from samewho.chains.edges import edge_rows
from samewho.chains.linking import ranker_rows
from samewho.chains.mentions import Mentions
from samewho.chains.network import Nodes, Rows
from samewho.chains.pairs import Pairs
from samewho.chains.schemes import Scheme
from samewho.core import Mention
from samewho.core.labelled import Labelled, LabelledMention
from samewho.language.candidates import find_candidates
from samewho.language.given import given_candidates
from samewho.language.parse import Parse
from samewho.training.alignment import align
from samewho.training.descent import Example


@dataclass(frozen=True)
class Aligned:
    """A document's candidates, each with its labelled mention if it has one."""

    document: str
    scheme: Scheme
    mentions: Mentions
    gold: Sequence[LabelledMention | None]

    @classmethod
    def of(cls, parse: Parse, document: Labelled, scheme: Scheme, *, use_vectors: bool) -> "Aligned":
        candidates, gold = find_candidates(parse), document.mentions
        if scheme == Scheme.GIVEN:
            given = [Mention(start=g.start, end=g.end, kind="zero" if g.zero else "nominal") for g in gold]
            candidates, origins = given_candidates(parse, candidates, given)
            matched = {n: gold[origin] for n, origin in enumerate(origins)}
        else:
            matched = align(parse, candidates, gold)
        # What one labelled pronoun teaches holds for our own scheme.
        shown = Scheme.MAIN if scheme == Scheme.ONE_PRONOUN else scheme
        mentions = Mentions(parse, candidates, shown, use_vectors=use_vectors)
        return cls(document.id, scheme, mentions, [matched.get(n) for n in range(len(candidates))])

    def take(self, which: Indices) -> "Aligned":
        return Aligned(self.document, self.scheme, self.mentions.take(which), [self.gold[n] for n in which.tolist()])

    @property
    def chains(self) -> Indices:
        """A number for each labelled chain, and a negative one of its own for each other candidate."""
        numbers: dict[str, int] = {}
        found = (-1 - n if g is None else numbers.setdefault(g.chain, len(numbers)) for n, g in enumerate(self.gold))
        return np.fromiter(found, np.intp)

    @property
    def chained(self) -> Flags:
        _, which, sizes = np.unique(self.chains, return_inverse=True, return_counts=True)
        return np.asarray(sizes[which] > 1)


def _example(nodes: Nodes, rows: Rows, right: Flags) -> Example:
    return Example(nodes, rows, right, np.zeros(len(nodes.codes), np.bool_))


def detection(aligned: Aligned) -> Example:
    return _example(aligned.mentions.nodes, Rows.yes_or_no(len(aligned.gold)), aligned.chained)


def edge(aligned: Aligned, *, right: bool) -> Example:
    parse = aligned.mentions.parse
    known = [(n, g) for n, g in enumerate(aligned.gold) if g and not aligned.mentions.pronoun[n]]
    which = np.array([n for n, _ in known], np.intp)
    wanted = np.array([parse.tokens(g.start, g.end)[right] for _, g in known], np.intp)
    rows, edges = edge_rows(aligned.mentions, which, right=right)
    return _example(aligned.mentions.nodes.take(which), rows, edges == wanted[rows.first])


def answers(aligned: Aligned, i: Indices, j: Indices) -> tuple[Flags, Flags, Flags]:
    """Which pairs are right, which are known to be right or wrong, and which nodes may also choose none."""
    chains, mentions = aligned.chains, aligned.mentions
    or_none = np.zeros(len(chains), np.bool_)
    if aligned.scheme != Scheme.ONE_PRONOUN:
        right = chains[i] == chains[j]
        # A mention whose chain is out of reach teaches nothing.
        lost = np.bincount(i, right, len(chains)) == 0
        lost[np.unique(chains, return_index=True)[1]] = False
        known = ~lost[i]
        if aligned.scheme == Scheme.SOME_PHRASES:
            # These corpora also chain predicates and appositives, which we do not.
            labelled = (chains >= 0) & ~np.isin(mentions.dep, encode(["attr", "appos", "oprd"]))
            known &= labelled[i] & labelled[j]
        return right, known, or_none
    words = [frozenset(traits.name.split()) for traits in mentions.traits]
    pronouns = [n for n, g in enumerate(aligned.gold) if g and mentions.pronoun[n]]
    names = [n for n, g in enumerate(aligned.gold) if g and words[n]]
    named = [n for n in names if pronouns and chains[n] == chains[pronouns[0]]]
    if not pronouns:
        return np.zeros(len(i), np.bool_), np.zeros(len(i), np.bool_), or_none
    pronoun, wanted = pronouns[0], words[named[0]] if named else frozenset()
    same = np.array([bool(w and wanted) and (w <= wanted or w >= wanted) for w in words])
    same[[n for n in names if n not in named]] = False
    # The pronoun chooses among phrases; what other pronouns refer to is unknown.
    asked = (i == pronoun) & ~mentions.pronoun[j]
    if same[:pronoun].any():
        right = same[j]
    else:
        right, or_none[pronoun] = ~np.isin(j, names) & (not named), True
    # A labelled name that first appears after the pronoun chooses between it and none.
    first = [n for n in names if n > pronoun and not any(words[n] & earlier for earlier in words[:n])]
    ahead = np.isin(i, first) & (j == pronoun)
    return np.where(ahead, same[i], right & asked), asked | ahead, or_none


def link(aligned: Aligned) -> Example:
    mentions = aligned.mentions
    i, j = map(np.concatenate, zip(*plausible_antecedents(mentions), strict=True))
    right, known, or_none = answers(aligned, i, j)
    return Example(mentions.nodes, ranker_rows(Pairs(mentions, i[known], j[known])), right[known], or_none)
