"""From the encoder's scores for one window to its names, sentences and trees."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from samewho.language.outputs import DISTANCES, NAME_CLASSES, NAME_LABELS, Pointer, distance_classes
from samewho.language.pointers import BACK, ONWARD, UNLIKELY
from samewho.language.subwords import WINDOW

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

_NEVER = np.float32(-1e4)
_CLASSES = np.arange(NAME_CLASSES)
_INSIDE = (_CLASSES > 0) & (_CLASSES % 2 == 0)
# [before, after]: a name's later word follows a word of a name with the same label.
_WHOLE = ~_INSIDE | ((_CLASSES[:, None] + 1) // 2 == _CLASSES // 2)
# The same, and then the rule after a joining word: if that is in a name, the name goes on.
_MAY_FOLLOW = np.stack([_WHOLE, _WHOLE & (_INSIDE | (_CLASSES[:, None] == 0))])
JOINING = frozenset({"of", "for", "and", "the", "de", "del", "y", "&", "-", "(", ",", "/"})


def name_classes(scores: Floats, breaks: Flags, joining: Flags) -> Indices:
    """The best classes that make whole names, by Viterbi's algorithm.

    No name goes on over a token in `breaks`, and none ends with one in `joining`.
    """
    scores = np.where(breaks[:, None] & _INSIDE, _NEVER, scores)
    scores[-1, 1:] += _NEVER * joining[-1]
    classes: Indices = scores.argmax(1)
    rules = joining[:-1].astype(np.intp)
    if _MAY_FOLLOW[rules, classes[:-1], classes[1:]].all():
        return classes
    barred, best, steps = np.where(_MAY_FOLLOW, 0, _NEVER), scores[0], []
    for row, rule in zip(scores[1:], rules, strict=True):
        ways = best[:, None] + barred[rule]
        steps.append(ways.argmax(0))
        best = ways.max(0) + row
    classes[-1] = best.argmax()
    for token in range(len(steps) - 1, -1, -1):
        classes[token] = steps[token][classes[token + 1]]
    return classes


def inside_names(classes: Indices) -> Flags:
    """The tokens that go on with a name."""
    return np.asarray(_INSIDE[classes])


def names(classes: Indices) -> Iterator[tuple[int, int, str]]:
    ends = np.append(np.flatnonzero(~_INSIDE[classes]), len(classes))
    for start in np.flatnonzero(classes % 2).tolist():
        yield start, int(ends[ends.searchsorted(start, "right")]), NAME_LABELS[classes[start] // 2]


@cache
def _distances() -> Indices:
    """For each two tokens, where the first one's liking for that distance is, among those of all tokens in a row."""
    places = np.arange(WINDOW)
    return distance_classes("head", places[:, None], places) + DISTANCES * places[:, None]


def head_scores(out: Mapping[str, Floats], sentences: Indices) -> Floats:
    """Each token's score for each token of its sentence."""
    count = len(sentences)
    scores = out["head query"] @ out["head key"].T
    scores += out["head distance"].ravel().take(_distances()[:count, :count])
    np.putmask(scores, sentences[:, None] != sentences, _NEVER)
    return scores


def tree(scores: Floats, opens: Flags) -> Indices:
    """Each token's head, with one root a sentence, which is its own head.

    Each token takes its best head. Then, while there is a cycle, the token in one that loses least is hung elsewhere.
    """
    places, own = np.arange(len(scores)), scores.diagonal().copy()
    scores = scores.copy()
    np.fill_diagonal(scores, _NEVER)
    heads: Indices = scores.argmax(1)
    as_root = own - scores[places, heads]
    for start, end in pairwise([0, *np.flatnonzero(opens)[1:].tolist(), len(scores)]):
        root = start + as_root[start:end].argmax()
        heads[root] = root
    while True:
        top = heads
        for _ in range(len(heads).bit_length()):
            top = top[top]
        rooted = heads[top] == top
        if rooted.all():
            return heads
        circling = np.unique(top[~rooted])
        change = np.where(rooted, scores[circling], 2 * _NEVER) - scores[circling, heads[circling], None]
        token, head = np.unravel_index(change.argmax(), change.shape)
        heads[circling[token]] = head


def edge_chances(out: Mapping[str, Floats], pointer: Pointer, sentences: Indices) -> Floats:
    """For each token, the log-probability that its phrase's last token is 0, 1, 2... on, or its first so far back."""
    count, steps = len(sentences), np.arange(ONWARD) if pointer == "last" else -np.arange(BACK)
    places = np.arange(count)[:, None]
    targets = places + steps
    band = (out[f"{pointer} query"] @ out[f"{pointer} key"].T).take(targets + count * places, mode="clip")
    band += out[f"{pointer} distance"][:, distance_classes(pointer, np.array(0), steps)]
    outside = (targets < 0) | (targets >= count) | (sentences.take(targets, mode="clip") != sentences[:, None])
    np.putmask(band, outside, _NEVER)
    band -= band.max(1, keepdims=True)
    return np.asarray(np.maximum(band - np.log(np.exp(band).sum(1, keepdims=True)), UNLIKELY))
