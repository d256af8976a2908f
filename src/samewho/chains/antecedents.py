"""Which earlier mentions are worth scoring: those within the skips' reach, and a few further back that look related."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np

from samewho.chains.codes import Indices, code
from samewho.chains.mentions import Mentions
from samewho.chains.traits import Traits
from samewho.lexicon.name_words import CONNECTORS

# Pairs are built for this many mentions at a time, which bounds the memory that a long document takes.
BLOCK = 500
# The paper's skips, 0 to 25.
WINDOW = 26
# Beyond the window: the latest mentions for each key, and the most for one mention.
PER_KEY = 3
FAR = 14
# So few mentions back, nearly anything can be an antecedent.
NEAR = 10
# The encoder looks so many mentions back, and suggests each antecedent that it gives this probability.
LOOKING_BACK, SUGGESTED = 128, 0.04


def in_blocks(mentions: Mentions) -> list[Indices]:
    return np.split(np.arange(len(mentions)), range(BLOCK, len(mentions), BLOCK))


def neighbours(mentions: Indices, skips: Sequence[int]) -> tuple[Indices, Indices]:
    """Pairs (mention, antecedent) with one of these numbers of mentions between them, sorted by mention."""
    i = np.repeat(mentions, len(skips))
    j = i - np.tile(np.array(skips, np.intp) + 1, len(mentions))
    return i[j >= 0], j[j >= 0]


def plausible_antecedents(mentions: Mentions) -> Iterator[tuple[Indices, Indices]]:
    """The pairs that the ranker scores, sorted by mention, a block at a time. Each mention has a bounded number."""
    count, far = max(len(mentions), 1), _far(mentions)
    more_i, more_j = suggested_antecedents(mentions, SUGGESTED)
    for block in in_blocks(mentions):
        (i, j), distant = neighbours(block, range(WINDOW)), list(islice(far, len(block)))
        # An "I" may refer to its speaker, even to one who is named after the quotation.
        quoted = block[(mentions.person[block] == 1) & (mentions.speaker[block] >= 0)]
        i = np.concatenate([i, block.repeat(np.fromiter(map(len, distant), np.intp)), quoted])
        j = np.concatenate([j, np.fromiter(chain.from_iterable(distant), np.intp), mentions.speaker[quoted]])
        kept, more = _plausible(mentions, i, j), np.isin(more_i, block)
        pairs = np.sort(np.concatenate([i[kept] * count + j[kept], more_i[more] * count + more_j[more]]))
        i, j = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], count)
        # A speaker takes no antecedent in their own quotation, or the two could choose each other.
        circular = (mentions.speaker[j] == i) & (mentions.person[j] == 1)
        yield i[~circular], j[~circular]


def suggested_antecedents(mentions: Mentions, least: float) -> tuple[Indices, Indices]:
    """The pairs (mention, antecedent) to which the encoder gives at least this probability."""
    pointers, anchors = mentions.parse.pointers, mentions.anchor
    found = [np.empty((2, 0), np.intp)]
    for start in range(0, len(mentions) if pointers else 0, LOOKING_BACK // 2):
        assert pointers is not None
        first, end = max(start - LOOKING_BACK, 0), start + LOOKING_BACK // 2
        odds = np.exp(np.minimum(pointers.odds_table(anchors[start:end], anchors[first:end], mentions.tokens.word), 40))
        found.append(
            np.array(np.nonzero(odds > least * (1 + odds.sum(1, keepdims=True)))) + np.array([[start], [first]])
        )
    pairs = np.hstack(found)
    return pairs.max(0), pairs.min(0)


def _keys(traits: Traits) -> tuple[list[str], list[str]]:
    """The keys that a mention is filed under, and those that it looks up, the most telling first."""
    if not traits.words:
        pronoun = f"{traits.person} {traits.number} {traits.gender}"
        return [pronoun], [pronoun, *(["PER"] if traits.type == "PER" or traits.form.startswith("zero") else [])]
    own = [f"={traits.base}", traits.noun.lemma]
    if not traits.name:
        return own, [*own, *([traits.type] if traits.type and traits.form in ("definite", "demonstrative") else [])]
    words = [word for word in traits.name.lower().replace(".", "").split() if word not in CONNECTORS]
    own += [*words[::-1][:4], *(["".join(word[0] for word in words)] if len(words) > 1 else [])]
    return [*own, traits.type or ""], own


def _far(mentions: Mentions) -> Iterator[list[int]]:
    """Each mention's antecedents beyond the window."""
    filed: dict[str, list[int]] = defaultdict(list)
    for i, traits in enumerate(mentions.traits):
        own, wanted = _keys(traits)
        found: dict[int, None] = {}
        for key in wanted if i > WINDOW else ():
            if (earlier := filed.get(key)) and (end := bisect_left(earlier, i - WINDOW)):
                found.update(dict.fromkeys([*reversed(earlier[max(end - PER_KEY, 0) : end]), earlier[0]]))
        yield list(found)[:FAR]
        for key in set(own):
            filed[key].append(i)


def _plausible(mentions: Mentions, i: Indices, j: Indices) -> Indices:
    """About half of the pairs, which hold an antecedent for nearly every mention."""
    m, distance = mentions, i - j
    related = (m.words[i] & m.words[j] > 0) | (m.stem[i] == m.stem[j])
    alike = (m.type[i] == m.type[j]) & (m.type[i] > 0)
    known = (m.form == code("definite")) | (m.form == code("demonstrative")) | (m.form == code("possessed"))
    name = m.kind == code("name")
    agree = (m.number[i] == m.number[j]) | (m.number[i] == 0) | (m.type[j] > 1)
    by_sense = (
        known[i] & agree & ((m.supersense[i] == m.supersense[j]) | alike | name[j] | (known[j] & (distance <= NEAR)))
    )
    by_name = name[i] & ((alike & (distance <= NEAR)) | (name[j] & (m.acronym[i] | m.acronym[j])))
    phrase = (
        related | by_sense | by_name | (distance <= 3) | ((m.form[i] == code("demonstrative")) & (distance <= NEAR))
    )
    pronoun = (distance <= NEAR) | m.pronoun[j] | (agree & (name[j] | m.subject[j] | (m.type[j] > 0)))
    return np.flatnonzero(np.where(m.pronoun[i], pronoun, phrase) | (distance > WINDOW))
