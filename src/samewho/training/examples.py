"""Turns a labelled document into the choices that each network learns from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from samewho.chains.antecedents import allowed, antecedents
from samewho.chains.codes import Flags, Indices, code, stack
from samewho.chains.edges import edge_rows
from samewho.chains.linking import FirstLook
from samewho.chains.mentions import Mentions
from samewho.chains.network import Nodes, Rows
from samewho.chains.pairs import FEATURES, Pairs
from samewho.chains.schemes import Scheme
from samewho.language.candidates import find_candidates
from samewho.language.given import given_candidates
from samewho.language.parse import Parse
from samewho.model import Mention
from samewho.model.labelled import Labelled, LabelledMention
from samewho.training.alignment import align
from samewho.training.descent import Example

# Of the wrong antecedents that are far off and share no word with a phrase, one in this many is kept.
EASY_SAMPLE = 6


@dataclass(frozen=True)
class Lesson:
    """A document's candidates, each with its labelled mention if it has one."""

    document: str
    scheme: Scheme
    mentions: Mentions
    gold: Sequence[LabelledMention | None]

    @classmethod
    def of(cls, parse: Parse, document: Labelled, scheme: Scheme, *, use_vectors: bool) -> "Lesson":
        candidates, gold = find_candidates(parse), document.mentions
        if scheme == Scheme.GIVEN:
            given = [Mention(start=g.start, end=g.end, kind="zero" if g.zero else "nominal") for g in gold]
            candidates, origins = given_candidates(parse, candidates, given)
            aligned = {n: gold[origin] for n, origin in enumerate(origins)}
        else:
            aligned = align(parse, candidates, gold)
        mentions = Mentions.of(parse, candidates, use_vectors=use_vectors)
        return cls(document.id, scheme, mentions, [aligned.get(n) for n in range(len(candidates))])

    def take(self, which: Indices) -> "Lesson":
        return Lesson(self.document, self.scheme, self.mentions.take(which), [self.gold[n] for n in which.tolist()])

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

    def nodes(self) -> Nodes:
        # What one labelled pronoun teaches holds for our own scheme.
        return self.mentions.nodes(Scheme.MAIN if self.scheme == Scheme.ONE_PRONOUN else self.scheme)


def _example(nodes: Nodes, rows: Rows, right: Flags) -> Example:
    return Example(nodes, rows, right, np.zeros(len(nodes.codes), np.bool_), np.zeros(len(right), np.float32))


def detection(lesson: Lesson) -> Example:
    return _example(lesson.nodes(), Rows.yes_or_no(len(lesson.gold)), lesson.chained)


def edge(lesson: Lesson, *, right: bool) -> Example:
    parse = lesson.mentions.parse
    known = [(n, g) for n, g in enumerate(lesson.gold) if g and not lesson.mentions.pronoun[n]]
    which = np.array([n for n, _ in known], np.intp)
    wanted = np.array([parse.tokens(g.start, g.end)[right] for _, g in known], np.intp)
    rows, edges = edge_rows(lesson.mentions, which, right=right)
    return _example(lesson.nodes().take(which), rows, edges == wanted[rows.first])


def answers(lesson: Lesson, rows: Rows, *, reach: bool = True) -> tuple[Flags, Flags, Flags]:
    """Which rows are right, which are known to be right or wrong, and which nodes may also choose none."""
    chains, mentions = lesson.chains, lesson.mentions
    or_none = np.zeros(len(chains), np.bool_)
    if lesson.scheme != Scheme.ONE_PRONOUN:
        right = chains[rows.first] == chains[rows.second]
        # A mention whose chain is out of reach teaches nothing.
        lost = np.bincount(rows.first, right, len(chains)) == 0
        lost[np.unique(chains, return_index=True)[1]] = False
        return right, ~(lost[rows.first] & reach), or_none
    words = [frozenset(traits.name.split()) for traits in mentions.traits]
    pronouns = [n for n, g in enumerate(lesson.gold) if g and mentions.pronoun[n]]
    names = [n for n, g in enumerate(lesson.gold) if g and words[n]]
    named = [n for n in names if pronouns and chains[n] == chains[pronouns[0]]]
    asked = np.isin(rows.first, pronouns) & ~mentions.pronoun[rows.second]
    if named and named[0] < pronouns[0]:
        wanted = words[named[0]]
        same = np.array([bool(w) and (w <= wanted or w >= wanted) for w in words])
        same[[n for n in names if n not in named]] = False
        return same[rows.second], asked, or_none
    or_none[pronouns] = True
    return ~np.isin(rows.second, names), asked & (not named), or_none


def link(lesson: Lesson, random: np.random.Generator) -> Example:
    mentions = lesson.mentions
    i, j = antecedents(mentions)
    usable = np.flatnonzero(allowed(mentions, i, j))
    bare = Rows.plain(i[usable], j[usable], np.empty((len(usable), 0), np.uint32))
    right, known, or_none = answers(lesson, bare)
    i, j = bare.first, bare.second
    unrelated = (mentions.words[i] & mentions.words[j] == 0) & (mentions.stem[i] != mentions.stem[j])
    anaphoric = np.isin(mentions.form[i], [code("definite"), code("demonstrative")]) & (mentions.type[i] > 0)
    easy = ~right & np.where(mentions.pronoun[i], i - j > 12, unrelated & (i - j > 2) & ~anaphoric)
    kept = np.flatnonzero(known & (~easy | (random.integers(EASY_SAMPLE, size=len(i)) == 0)))
    rows = Rows.plain(i[kept], j[kept], stack(Pairs(mentions, i[kept], j[kept]).columns(FEATURES)))
    offset = (easy[kept] * np.log(EASY_SAMPLE)).astype(np.float32)
    return replace(_example(lesson.nodes(), rows, right[kept]), or_none=or_none, offset=offset)


def second_look(lesson: Lesson, look: FirstLook) -> Example:
    rows = look.in_context(lesson.mentions)
    right, known, or_none = answers(lesson, rows, reach=False)
    return replace(_example(lesson.nodes(), rows.take(np.flatnonzero(known)), right[known]), or_none=or_none)
