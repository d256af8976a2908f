"""Feature functions on pairs of mentions. Each works on whole arrays: `i` is the mention and `j` its antecedent."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samewho.chains.codes import Codes, Flags, Indices, bucket, code, encode, mix
from samewho.chains.known_names import relation
from samewho.chains.mentions import Mentions, repeats

Column = NDArray[Any]
FEATURES: dict[str, Callable[["Pairs"], Column]] = {}
# Longer paths through a parse tree are too rare to learn from.
_LONGEST_PATH = 4


def feature(function: Callable[["Pairs"], Column]) -> Callable[["Pairs"], Column]:
    FEATURES[function.__name__] = function
    return function


class Pairs:
    def __init__(self, mentions: Mentions, i: Indices, j: Indices) -> None:
        self.mentions, self.i, self.j = mentions, i, j
        self._columns: dict[str, Column] = {}

    def __getitem__(self, name: str) -> Column:
        if name not in self._columns:
            self._columns[name] = FEATURES[name](self)
        return self._columns[name]

    def columns(self, names: Iterable[str]) -> dict[str, Column]:
        return {name: self[name] for name in names}

    def same(self, values: Column) -> Flags:
        return np.asarray(values.take(self.i) == values.take(self.j))

    def both(self, values: Column) -> Codes:
        return mix(values.take(self.i), values.take(self.j))

    def overlap(self, sets: NDArray[np.uint64]) -> Codes:
        """Whether two sets share something, and whether each has something that the other lacks."""
        mine, theirs = sets[self.i], sets[self.j]
        return mix(mine & theirs > 0, mine & ~theirs > 0, theirs & ~mine > 0)

    def on_names(self, function: Callable[[str, str], object], among: Flags | bool = True) -> Codes:
        """Applies a function once to each distinct pair of names; 0 where either mention has none."""
        names, number = self.mentions.names
        named = np.flatnonzero(number[self.i] * number[self.j] * among)
        distinct, which = np.unique(number[self.i[named]] * len(names) + number[self.j[named]], return_inverse=True)
        result = np.zeros(len(self.i), np.uint32)
        result[named] = encode(function(names[n // len(names)], names[n % len(names)]) for n in distinct.tolist())[
            which
        ]
        return result

    @cached_property
    def path(self) -> tuple[Codes, Codes]:
        """The relations on the way from one mention to the other through the tree, and the two legs' lengths."""
        m, tokens = self.mentions, self.mentions.tokens
        near = np.flatnonzero(self.same(m.sentence))
        a, b = m.head[self.i[near]], m.head[self.j[near]]
        route, ups, downs = np.zeros(len(near), np.uint32), np.zeros_like(a), np.zeros_like(a)
        for step in range(3 * _LONGEST_PATH):
            apart = a != b
            climbs = apart & (tokens.depth[a] >= tokens.depth[b])
            falls = apart ^ climbs
            if step < _LONGEST_PATH:
                route = np.where(apart, mix(route, climbs, tokens.dep[np.where(climbs, a, b)]), route)
            a, b = np.where(climbs, tokens.head[a], a), np.where(falls, tokens.head[b], b)
            ups, downs = ups + climbs, downs + falls
        routes, legs = np.zeros((2, len(self.i)), np.uint32)
        routes[near] = np.where(ups + downs <= _LONGEST_PATH, route, 1)
        legs[near] = mix(np.minimum(ups, 6) + 1, np.minimum(downs, 4))
        return routes, legs


@feature
def string_match(p: Pairs) -> Column:
    return mix(p.same(p.mentions.text), p["mention_type"])


@feature
def base_match(p: Pairs) -> Column:
    return mix(p.same(p.mentions.base), p.same(p.mentions.lemma), p["mention_type"])


@feature
def head_match(p: Pairs) -> Column:
    m = p.mentions
    return mix(p.same(m.lemma), p.same(m.number), np.where(m.pronoun[p.i], 0, p.both(m.form)))


@feature
def head_inside(p: Pairs) -> Column:
    """Whether each mention's head is among the other's words."""
    m = p.mentions
    bit = np.uint64(1) << (m.lemma % 64).astype(np.uint64)
    return mix(bit[p.i] & m.words[p.j] > 0, bit[p.j] & m.words[p.i] > 0, p["mention_type"])


@feature
def word_overlap(p: Pairs) -> Column:
    shared = np.minimum(np.bitwise_count(p.mentions.words[p.i] & p.mentions.words[p.j]), 4)
    return mix(p.overlap(p.mentions.words), p.same(p.mentions.lemma), shared)


@feature
def modifiers(p: Pairs) -> Column:
    return mix(p.overlap(p.mentions.modifiers), p.same(p.mentions.lemma), p.mentions.kind[p.i])


@feature
def numerals(p: Pairs) -> Column:
    return mix(p.overlap(p.mentions.numerals), p.same(p.mentions.lemma))


@feature
def possessor(p: Pairs) -> Column:
    m = p.mentions
    return mix(p.same(m.possessor), p.both(m.possessor != code("")), p.same(m.lemma))


@feature
def starts_with(p: Pairs) -> Column:
    return p.same(p.mentions.tokens.word[p.mentions.start])


@feature
def ends_with(p: Pairs) -> Column:
    return p.same(p.mentions.tokens.word[p.mentions.end - 1])


@feature
def stem_match(p: Pairs) -> Column:
    """The same first letters of the head, as in "Brazil" and "Brazilian"."""
    return mix(p.same(p.mentions.stem), p.same(p.mentions.lemma), p["mention_type"])


@feature
def length_difference(p: Pairs) -> Column:
    lengths = p.mentions.end - p.mentions.start
    return np.asarray(np.clip(lengths[p.i] - lengths[p.j], -6, 6) + 6)


@feature
def starts_upper_twice(p: Pairs) -> Column:
    return p.both(p.mentions.capitalised)


@feature
def name_relation(p: Pairs) -> Column:
    m = p.mentions
    alike = (m.words[p.i] & m.words[p.j] > 0) | p.same(m.stem) | m.acronym[p.i] | m.acronym[p.j]
    return mix(p.on_names(relation, alike), p.both(m.type == 1))


@feature
def mention_type(p: Pairs) -> Column:
    return p.both(p.mentions.kind)


@feature
def forms(p: Pairs) -> Column:
    return p.both(p.mentions.form)


@feature
def is_pronoun(p: Pairs) -> Column:
    return p.both(p.mentions.pronoun)


@feature
def is_demonstrative(p: Pairs) -> Column:
    return p.both(p.mentions.form == code("demonstrative"))


@feature
def relative_pronoun(p: Pairs) -> Column:
    m = p.mentions
    relative = (m.text == encode(m.parse.lexicon.relatives)[:, None]).any(0)
    return np.asarray(relative[p.i] & (m.tokens.head[m.governor[p.i]] == m.head[p.j]))


@feature
def gender_match(p: Pairs) -> Column:
    return mix(p.both(p.mentions.gender), p["is_pronoun"])


@feature
def number_match(p: Pairs) -> Column:
    return mix(p.both(p.mentions.number), p["is_pronoun"], p.both(p.mentions.person))


@feature
def entity_type(p: Pairs) -> Column:
    """Also animacy, since a person is a type."""
    return mix(p.both(p.mentions.type), p["mention_type"])


@feature
def word_and_type(p: Pairs) -> Column:
    """What a word tends to refer back to: "the firm" to an organisation, "she" to a woman."""
    m = p.mentions
    return mix(m.lemma[p.i], m.type[p.j], m.kind[p.j], np.where(m.pronoun[p.i], mix(m.gender, m.number)[p.j], 0))


@feature
def heads(p: Pairs) -> Column:
    return p.both(np.where(p.mentions.kind == code("name"), p.mentions.type, p.mentions.lemma))


def _meet(mine: Indices, i: Indices, theirs: Indices, j: Indices) -> Flags:
    """Whether two rows of synsets share one."""
    left, right = np.where(mine > 0, mine, -1).T.astype(np.int32).take(i, 1), theirs.T.astype(np.int32).take(j, 1)
    return np.asarray((left[:, None] == right[None]).any((0, 1)))


@feature
def wordnet_synset(p: Pairs) -> Column:
    shared = _meet(p.mentions.senses, p.i, p.mentions.senses, p.j)
    return mix(shared, p.same(p.mentions.lemma))


@feature
def wordnet(p: Pairs) -> Column:
    """Whether the mention is a hypernym of its antecedent, a hyponym or a sibling."""
    m = p.mentions
    hypernym, hyponym = _meet(m.senses, p.i, m.lineage, p.j), _meet(m.senses, p.j, m.lineage, p.i)
    siblings = p.same(m.lineage[:, 0]) & (m.lineage[p.i, 0] > 0)
    return mix(hypernym, hyponym, siblings, p.same(m.supersense), p["mention_type"])


@feature
def same_sentence(p: Pairs) -> Column:
    return p.same(p.mentions.sentence)


@feature
def sentence_distance(p: Pairs) -> Column:
    m = p.mentions
    return mix(bucket(abs(m.sentence[p.i] - m.sentence[p.j])), m.kind[p.i])


@feature
def paragraph_distance(p: Pairs) -> Column:
    m = p.mentions
    paragraph = m.tokens.paragraph[m.head]
    return mix(np.minimum(abs(paragraph[p.i] - paragraph[p.j]), 5), p.both(m.person), p.both(m.pronoun))


@feature
def mention_distance(p: Pairs) -> Column:
    return mix(bucket(p.i - p.j), p.mentions.kind[p.i])


@feature
def token_distance(p: Pairs) -> Column:
    return mix(bucket(p.mentions.start[p.i] - p.mentions.end[p.j]), p.mentions.pronoun[p.i])


@feature
def repeats_between(p: Pairs) -> Column:
    """How many mentions with the same head stand between two that share it."""
    before = repeats(p.mentions.lemma)[0]
    return mix(np.where(p.same(p.mentions.lemma), bucket(before[p.i] - before[p.j]), 0), p.mentions.kind[p.i])


@feature
def rivals_between(p: Pairs) -> Column:
    """How many mentions of the antecedent's type, gender and number come later, and how many subjects."""
    m = p.mentions
    _, group = np.unique(mix(m.type, m.gender, m.number, m.person), return_inverse=True)
    places = np.sort(group * len(m) + np.arange(len(m)))
    rivals = np.searchsorted(places, group[p.j] * len(m) + p.i) - np.searchsorted(places, group[p.j] * len(m) + p.j)
    subjects: Indices = np.cumsum(m.subject) - m.subject
    return mix(np.clip(rivals, 0, 4), np.clip(subjects[p.i] - subjects[p.j], 0, 4), m.subject[p.j], m.pronoun[p.i])


@feature
def nesting(p: Pairs) -> Column:
    m = p.mentions
    inside = (m.start[p.j] <= m.head[p.i]) & (m.head[p.i] < m.end[p.j])
    around = (m.start[p.i] <= m.head[p.j]) & (m.head[p.j] < m.end[p.i])
    return mix(inside, around, p.same(m.head), m.kind[p.i])


@feature
def is_appositive(p: Pairs) -> Column:
    m = p.mentions
    return mix((m.governor[p.i] == m.head[p.j]) & (m.dep[p.i] == code("appos")), p["mention_type"])


@cache
def _ends_of_patterns(patterns: frozenset[str]) -> Codes:
    return mix(*(encode(pattern.split()[end] for pattern in patterns) for end in (0, -1)))


@feature
def hearst_co_occurrence(p: Pairs) -> Column:
    """The words between two mentions that are close together, and whether they are one of Hearst's patterns."""
    m, word = p.mentions, p.mentions.tokens.word
    start = np.minimum(m.head[p.j] + 1, m.start[p.i])
    start = np.where(m.end[p.j] <= m.start[p.i], m.end[p.j], start)
    gap = m.start[p.i] - start
    first, last = word[start], word[m.start[p.i] - 1]
    hearst = (mix(first, last) == _ends_of_patterns(m.parse.lexicon.hearst_patterns)[:, None]).any(0)
    return np.where(gap > 3, 0, np.where(hearst & (gap > 0), 1, mix(gap + 1, np.where(gap > 0, first, 0))))


@feature
def roles(p: Pairs) -> Column:
    return mix(p.both(p.mentions.dep), p.mentions.pronoun[p.i])


@feature
def governors(p: Pairs) -> Column:
    m = p.mentions
    word = m.tokens.word[m.governor]
    return mix(p.same(m.governor), p.same(word), p.same(m.dep), p.both(m.speaks))


@feature
def context_match(p: Pairs) -> Column:
    m, word = p.mentions, p.mentions.tokens.word
    return mix(p.same(word[m.start - 1]), p.same(word[m.head + 1]), p.same(word[m.head - 1]), p.same(m.lemma))


@feature
def parse_tree_path(p: Pairs) -> Column:
    return mix(p.path[0], p.mentions.pronoun[p.i])


@feature
def parse_tree_legs(p: Pairs) -> Column:
    return mix(p.path[1], p.mentions.subject[p.j], p.mentions.kind[p.i])


@feature
def is_quoted(p: Pairs) -> Column:
    quote = p.mentions.quote
    return mix(p.both(quote >= 0), p.same(quote), p.both(p.mentions.person))


@feature
def speaker(p: Pairs) -> Column:
    """Whether either mention speaks the other, or one voice speaks both."""
    m = p.mentions
    speakers = m.speaker
    voice = np.where(speakers >= 0, m.base[speakers], 0)
    voiced = mix(p.both(speakers >= 0), p.same(voice), voice[p.i] == m.base[p.j])
    singular = m.number[p.i] != 2
    return mix(speakers[p.i] == p.j, speakers[p.j] == p.i, voiced, p.both(m.person), singular)


# The ranker's. SkipCor adds some that read every character of every pair.
RANKED = tuple(FEATURES)
