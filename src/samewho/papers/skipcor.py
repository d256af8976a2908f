"""SkipCor (Žitnik, Šubelj and Bajec 2014): a linear-chain CRF for each skip, over sequences of mentions.

In the sequences of skip s, mention i follows mention i - s - 1, and is labelled C if the two corefer, else O. Arrays
here have a row for each mention and a column for each skip, so all the sequences are decoded at once.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import JaroWinkler, Postfix, Prefix
from rapidfuzz.process import cpdist

from samewho.chains.codes import Codes, Flags, Floats, Indices, bucket, code, encode, mix, stack
from samewho.chains.linking import blocks
from samewho.chains.mentions import Mentions
from samewho.chains.merging import Linked
from samewho.chains.models import BITS, Crfs
from samewho.chains.pairs import Column, Pairs, feature
from samewho.core.sets import DisjointSets
from samewho.papers import replicancia

T = TypeVar("T")

SKIPS = tuple(range(26))
# Features are hashed. Bucket 0 holds no feature and bucket 1 marks the start of a sequence.
NOTHING, START = 0, 1
# The paper's Table 2, where a function looks at a mention and the one before it in its sequence.
BIGRAMS = (
    *("starts_upper_twice", "string_match", "gender_match", "number_match", "is_appositive", "alias", "is_prefix"),
    *("is_suffix", "similarity_value", "is_pronoun", "same_sentence", "hearst_co_occurrence", "sentence_distance"),
    *("is_quoted", "substring_match", "starts_with", "ends_with", "mention_type", "relative_pronoun", "wordnet"),
    *("wordnet_synset", "entity_type", "length_difference", "is_demonstrative", "parse_tree_path", "speaker"),
    *("head_match", "word_overlap"),
)
# Those that only the paper's prose names.
PROSE_BIGRAMS = ("token_distance", "parse_tree_legs", "parent_match", "both_animate", "both_speak")
# A path from the root is cut to its last relations, since a longer one is too rare to learn from.
_LONGEST_PATH = 4

_rule = lru_cache(maxsize=1 << 15)(replicancia.rule)


def _texts(p: Pairs) -> tuple[list[str], list[str]]:
    return p.mentions.texts[p.i].tolist(), p.mentions.texts[p.j].tolist()


def _shares(p: Pairs, scorer: Callable[..., int]) -> Codes:
    """Whether the common beginning or end that `scorer` measures is all of the one mention, or of the other."""
    common, lengths = cpdist(*_texts(p), scorer=scorer), p.mentions.text_lengths
    return mix(common == lengths[p.i], common == lengths[p.j])


@feature
def substring_match(p: Pairs) -> Column:
    mine, theirs = _texts(p)
    inside = np.fromiter(map(str.__contains__, theirs, mine), np.bool_, len(mine))
    return mix(inside, np.fromiter(map(str.__contains__, mine, theirs), np.bool_, len(mine)), p.mentions.pronoun[p.i])


@feature
def is_prefix(p: Pairs) -> Column:
    return _shares(p, Prefix.similarity)


@feature
def is_suffix(p: Pairs) -> Column:
    return _shares(p, Postfix.similarity)


@feature
def similarity_value(p: Pairs) -> Column:
    return np.asarray(cpdist(*_texts(p), scorer=JaroWinkler.similarity) * 10, np.intp)


@feature
def alias(p: Pairs) -> Column:
    return p.on_names(_rule)


@feature
def parent_match(p: Pairs) -> Column:
    return p.same(p.mentions.dep)


@feature
def both_animate(p: Pairs) -> Column:
    return p.both(p.mentions.type == 1)


@feature
def both_speak(p: Pairs) -> Column:
    """Whether each is the subject of a verb of speech."""
    m = p.mentions
    return p.both(np.isin(m.tokens.word[m.governor], encode(sorted(m.parse.lexicon.speech_verbs))) & m.subject)


def agglomerate(count: int, links: Iterable[tuple[int, int]]) -> list[int]:
    """The paper's clustering: every link joins two chains. Each mention gets its chain's first mention."""
    chains = DisjointSets(range(count))
    for i, j in links:
        chains.merge(i, j)
    return list(chains.roots().values())


def skip_mention_sequences(mentions: Sequence[T], skip: int) -> list[Sequence[T]]:
    return [mentions[first :: skip + 1] for first in range(min(skip + 1, len(mentions)))]


def labels(chains: Sequence[object]) -> list[str]:
    """The label of each mention of a sequence, given its chain."""
    return ["C" if n and chain == chains[n - 1] else "O" for n, chain in enumerate(chains)]


class Sequences:
    """The feature functions that look at single mentions, at offsets along a sequence."""

    def __init__(self, mentions: Mentions, *, pairwise: bool = False, table_only: bool = False) -> None:
        self.mentions, self.pairwise, self.table_only = mentions, pairwise, table_only
        texts, tokens = mentions.texts.tolist(), mentions.tokens
        # The last item stands for a place outside the sequence.
        self.affixes = {
            f"{name}_value_{length}": encode([*(text[part] for text in texts), None])
            for length in (2, 3)
            for name, part in (("prefix", slice(length)), ("suffix", slice(-length, None)))
        }
        self.value, self.pos = np.append(mentions.text, 0), np.append(tokens.pos[mentions.head], 0)

    def unigrams(self, i: Indices, j: Indices) -> dict[str, Column]:
        m, tokens = self.mentions, self.mentions.tokens
        at = {offset: i + offset * (i - j) for offset in range(-5, 6)}
        for offset, place in at.items():
            # SkipCorPair's sequences hold two mentions and nothing else.
            place[(place < 0) | (place >= len(m)) | (self.pairwise and offset not in (-1, 0))] = -1
        features: dict[str, Column] = {
            "target_label_distribution": np.zeros(len(i)),
            "starts_upper": m.capitalised[i],
            "gender_value": m.gender[i],
            "parse_tree_mention_depth": bucket(tokens.depth[m.head[i]]),
        }
        parent = m.head[i]
        for height in (1, 2, 3):
            features[f"parse_tree_parent_value_{height}"] = tokens.dep[parent]
            parent = tokens.head[parent]
        features |= {f"{name} {o}": affix[at[o]] for name, affix in self.affixes.items() for o in at}
        features |= {f"consequent_value {o}": mix(self.value[at[o - 1]], self.value[at[o]]) for o in range(-4, 5)}
        return features | {f"offset_match {o}": self.pos[at[o - 1]] == self.pos[at[o]] for o in range(-2, 3)}

    def prose_unigrams(self, i: Indices) -> dict[str, Column]:
        m, tokens = self.mentions, self.mentions.tokens
        path, token = np.zeros(len(i), np.uint32), m.head[i]
        for _ in range(_LONGEST_PATH):
            path, token = mix(path, tokens.dep[token]), tokens.head[token]
        return {
            "pos_value": self.pos[i],
            "is_definite": m.form[i] == code("definite"),
            "is_last_mention": i == len(m) - 1,
            "word_sense": m.senses[i, 0],
            "parse_tree_root_path": path,
        }

    def buckets(self, pairs: Pairs, which: Indices) -> Codes:
        """Every feature of the chosen pairs, hashed."""
        i, j = pairs.i[which], pairs.j[which]
        features = self.unigrams(i, j) | {name: pairs[name][which] for name in BIGRAMS}
        if not self.table_only:
            features |= self.prose_unigrams(i) | {name: pairs[name][which] for name in PROSE_BIGRAMS}
            features["is_first_mention"] = j == 0
        return np.asarray(np.maximum(stack(features) >> (32 - BITS), START + 1))


def columns(skips: Sequence[int], i: Indices, j: Indices) -> tuple[Indices, Indices]:
    """The pairs that are neighbours in some sequence, and the column of each one's skip. Skips are in order."""
    column = np.minimum(np.searchsorted(skips, i - j - 1), len(skips) - 1)
    which = np.flatnonzero(np.asarray(skips)[column] == i - j - 1)
    return which, column[which]


class SkipCor(Crfs):
    @classmethod
    def of(cls, crfs: Crfs) -> "SkipCor":
        return cls(crfs.skips, crfs.weights, crfs.transitions, crfs.pairwise, crfs.table_only, crfs.scales)

    @property
    def start(self) -> Floats:
        return np.asarray(self.weights[START] * self.scales, np.float32)

    def link(self, mentions: Mentions) -> Linked:
        emissions = self.blank(len(mentions))
        sequences = Sequences(mentions, pairwise=self.pairwise, table_only=self.table_only)
        for pairs in blocks(mentions, self.skips):
            self.emit(sequences, pairs, emissions)
        links = self.links(emissions)
        return Linked(agglomerate(len(mentions), links), {i: (j, None) for i, j in reversed(links)})

    def blank(self, count: int) -> Floats:
        """The emissions of mentions that each start a sequence, to be overwritten for those that do not."""
        return np.tile(self.start, (count, 1))

    def emit(self, sequences: Sequences, pairs: Pairs, emissions: Floats) -> None:
        which, column = columns(self.skips, pairs.i, pairs.j)
        places = sequences.buckets(pairs, which) * np.uint32(len(self.skips)) + column.astype(np.uint32)[:, None]
        scales = np.broadcast_to(self.scales, len(self.skips))[column]
        emissions[pairs.i[which], column] = self.weights.take(places).sum(1) * scales

    def log_odds(self, emissions: Floats) -> Floats:
        """The marginal log-odds of C at each place, by the forward-backward algorithm."""
        return self._sweep(emissions, np.logaddexp)

    def viterbi(self, emissions: Floats) -> Flags:
        """Where the likeliest labelling has C: the same sweep, with the best path in place of the sum over paths."""
        return self._sweep(emissions, np.maximum) > 0

    def links(self, emissions: Floats) -> list[tuple[int, int]]:
        i, column = np.nonzero(self.viterbi(emissions))
        j = i - np.array(self.skips)[column] - 1
        return list(zip(i[j >= 0].tolist(), j[j >= 0].tolist(), strict=True))

    def _sweep(self, emissions: Floats, combine: Callable[[Floats, Floats], Floats]) -> Floats:
        count, width = emissions.shape
        if self.pairwise:
            return emissions + _message(self.start, self.transitions.transpose(1, 2, 0), combine)
        # The backward pass is a forward pass over the reversed text, so the two run side by side.
        own = np.hstack([emissions, emissions[::-1]])
        transitions = np.concatenate([self.transitions, self.transitions.transpose(0, 2, 1)]).transpose(1, 2, 0).copy()
        steps, lanes = np.tile(np.array(self.skips) + 1, 2), np.arange(2 * width)
        incoming: NDArray[np.float32] = np.zeros((count + steps.max()) * 2 * width, np.float32)
        onward = steps * 2 * width + lanes
        for t in range(count):
            here = t * 2 * width
            incoming[here:][onward] = _message(own[t] + incoming[here : here + 2 * width], transitions, combine)
        messages = incoming.reshape(-1, 2 * width)[:count]
        return emissions + messages[:, :width] + messages[::-1, width:]


def _message(log_odds: Floats, transitions: Floats, combine: Callable[[Floats, Floats], Floats]) -> Floats:
    """What the log-odds of C at one place add to those at the next."""
    both = combine(transitions[0], transitions[1] + log_odds)
    return np.asarray(both[1] - both[0])
