"""How wrong the encoder's outputs are for one example, task by task."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from recipes.encoder.examples import Example
from samewho.language.outputs import NAME_CLASSES, Pointer, distance_classes

# Names and links are what users see. The tree only helps to find the phrases.
WEIGHTS = {"name": 3.0, "link": 2.0, "opens": 1.0, "head": 0.6, "first": 0.5, "last": 0.7, "tag": 0.4, "relation": 0.3}
# A teacher's tags and trees count for less than a treebank's.
SILVER = 0.5
SYNTAX = ("opens", "head", "tag", "relation")
_NEVER = -1e4


def pointing(out: Mapping[str, Tensor], pointer: Pointer, rows: NDArray[np.intp]) -> Tensor:
    keys = out[f"{pointer} key"]
    classes = torch.from_numpy(distance_classes(pointer, rows[:, None], np.arange(len(keys))[None]))
    return out[f"{pointer} query"][rows] @ keys.T + out[f"{pointer} distance"][rows].gather(1, classes)


def _among(scores: Tensor, right: NDArray[np.bool_]) -> Tensor:
    """The negative logarithm of the probability of any right option, for each row."""
    return scores.logsumexp(1) - scores.masked_fill(torch.from_numpy(~right), _NEVER).logsumexp(1)


def _chosen(scores: Tensor, targets: NDArray[np.intp]) -> Tensor:
    known = torch.from_numpy(targets >= 0)
    return functional.cross_entropy(scores[known], torch.from_numpy(targets)[known], reduction="none")


def _numbers(values: Sequence[str], known: Sequence[str]) -> NDArray[np.intp]:
    places = {value: n for n, value in enumerate(known)}
    return np.array([places.get(value, -1) for value in values], np.intp)


def losses(
    example: Example, out: Mapping[str, Tensor], tags: Sequence[str], relations: Sequence[str]
) -> Iterator[tuple[str, Tensor]]:
    """For each task, the loss of each token whose answer is known."""
    tokens, places = example.tokens, np.arange(len(example.tokens))
    allowed = np.zeros((len(tokens), NAME_CLASSES), np.bool_)
    for n, token in enumerate(tokens):
        allowed[n, list(token.name)] = True
    yield "name", _among(out["name"][allowed.any(1)], allowed[allowed.any(1)])
    yield "tag", _chosen(out["tag"], _numbers([token.tag for token in tokens], tags))
    known = [n for n, token in enumerate(tokens) if token.opens is not None]
    opens = torch.tensor([float(bool(tokens[n].opens)) for n in known])
    yield "opens", functional.binary_cross_entropy_with_logits(out["opens"][known, 0], opens, reduction="none")

    sentence = np.searchsorted(example.sentence_starts(), places, "right")
    pointers: tuple[Pointer, ...] = ("head", "first", "last")
    for pointer in pointers:
        targets = np.array([-1 if (at := getattr(token, pointer)) is None else at for token in tokens])
        rows = np.flatnonzero((targets >= 0) & (sentence[targets] == sentence))
        barred = sentence[rows, None] != sentence
        if pointer != "head":
            barred |= places > rows[:, None] if pointer == "first" else places < rows[:, None]
        yield (
            pointer,
            _chosen(pointing(out, pointer, rows).masked_fill(torch.from_numpy(barred), _NEVER), targets[rows]),
        )
        if pointer == "head":
            scores = out["relation"][rows] + out["relation below"][targets[rows]]
            yield "relation", _chosen(scores, _numbers([tokens[n].relation for n in rows], relations))
    yield "link", _links(example, out)


def _links(example: Example, out: Mapping[str, Tensor]) -> Tensor:
    tokens, places = example.tokens, np.arange(len(example.tokens))
    rows = np.flatnonzero([token.asks for token in tokens])
    words = np.unique([token.word.lower() for token in tokens], return_inverse=True)[1]
    chains = np.unique([token.chain or f"alone {n}" for n, token in enumerate(tokens)], return_inverse=True)[1]
    offered = np.array([token.offered for token in tokens]) & (places < rows[:, None])
    scores = pointing(out, "link", rows) + out["antecedent"].T
    scores = scores + out["same word"][rows] * torch.from_numpy(words[rows, None] == words)
    scores = scores.masked_fill(torch.from_numpy(~offered), _NEVER)
    right = offered & (chains[rows, None] == chains)
    none = out["no antecedent"][rows, example.scheme, None]
    return _among(torch.cat([scores, none], 1), np.hstack([right, ~right.any(1, keepdims=True)]))
