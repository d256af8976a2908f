"""The tagger, the parser and the entity recogniser, each from the vectors of one piece of text."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from samewho.language.forward import transitions
from samewho.language.forward.layers import PANEL, Floats, Linear
from samewho.language.forward.saved import read_json, read_layers, read_msgpack, require
from samewho.language.forward.transitions import Flags, Ints
from samewho.language.forward.words import SYMBOLS

# The score of a class that training never saw: it is chosen only when nothing else is valid.
_UNSEEN = -1e30
# Joins an arc's label to that of its true head, where training lifted the arc to make the tree projective.
_LIFTED = "||"


class Tagger:
    """A tagger, or a morphologizer, whose labels also give the part of speech."""

    def __init__(self, folder: Path) -> None:
        settings = read_json(folder / "cfg")
        (layer,) = read_layers(folder / "model")["softmax"]
        self.scores = Linear(layer["W"], layer["b"].copy())
        if "labels_morph" in settings:
            names = {number: name for name, number in SYMBOLS.items()}
            self.tags = [features or "_" for features in settings["labels_morph"].values()]
            self.pos = [names[settings["labels_pos"].get(label, 0)] for label in settings["labels_morph"]]
        else:
            self.tags, self.pos = settings["labels"], [""] * len(settings["labels"])

    def __call__(self, vectors: Floats) -> tuple[list[str], list[str]]:
        best = self.scores(vectors).argmax(axis=1).tolist()
        return [self.tags[label] for label in best], [self.pos[label] for label in best]


def _actions(file: Path) -> list[tuple[int, str]]:
    """The move and label of each class: by move, and then from the commonest label down."""
    counts = json.loads(read_msgpack(file)["moves"])
    ranked = [(-int(move), count, label) for move, labels in counts.items() for label, count in labels.items()]
    trained = sorted((entry for entry in ranked if entry[1] >= 0), reverse=True)
    # Labels that were added later have falling negative counts. They come last, each with all its moves.
    added = [entry for entry in ranked if entry[1] < 0]
    ages = {label: count for _, count, label in sorted(added, key=lambda entry: entry[1])}
    added.sort(key=lambda entry: (ages[entry[2]], entry[2], entry[0]), reverse=True)
    return [(-move, label) for move, _, label in trained + added]


class _TransitionModel:
    def __init__(self, folder: Path, layers: dict[str, list[dict[str, Any]]]) -> None:
        require(read_json(folder / "cfg"), {"beam_width": 1}, folder.name)
        actions = _actions(folder / "moves")
        self.moves = np.array([move for move, _ in actions], np.int64)
        self.labels = [label for _, label in actions]

        (lower,), (upper, narrow) = layers["precomputable_affine"], layers["linear"]
        self.slots, width, pieces, inputs = lower["W"].shape
        require(upper["W"].shape, (len(actions), width), f"the shape of {folder.name}'s last layer")
        self.narrow = Linear(narrow["W"], narrow["b"].copy())
        # The hidden layer's bias goes in with the first slot, whether that is filled or empty.
        bias = np.zeros((self.slots, pieces, width), np.float32)
        bias[0] = lower["b"].T
        self.lower = Linear(lower["W"].transpose(0, 2, 1, 3).reshape(-1, inputs), bias.ravel())
        self.empty = (lower["pad"][0].transpose(0, 2, 1) + bias).ravel()
        spare = -len(actions) % (2 * PANEL)  # Whole vectors of scores are quicker than a ragged end.
        self.upper = np.pad(upper["W"].T, ((0, 0), (0, spare))).copy()
        self.bias = np.pad(upper["b"], (0, spare))
        self.bias[list(layers["parser_model"][0].get("unseen_classes", ()))] = _UNSEEN

    def _arguments(self, vectors: Floats) -> tuple[Floats, Floats, Floats, Ints, Ints, Floats, Floats]:
        """What both transition systems begin with: the features, the weights and scratch space."""
        narrowed = self.narrow(vectors)
        features = self.lower(np.concatenate([narrowed, narrowed[:1]]))
        features[-1] = self.empty
        features = features.reshape(len(features), self.slots, -1)
        slots, hidden = np.empty(self.slots, np.int64), np.empty(features.shape[2], np.float32)
        return features, self.upper, self.bias, self.moves, slots, hidden, np.empty_like(self.bias)


class TreeParser(_TransitionModel):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, read_layers(folder / "model"))
        require((self.slots, "subtok" in self.labels), (8, False), "(the parser's slots, whether it joins tokens)")
        self.labels.append("ROOT")
        self.lifted = np.array([_LIFTED in label for label in self.labels])

    def __call__(self, vectors: Floats, blank: Flags) -> tuple[Ints, list[str], Flags]:
        """Each token's head and label, and whether it opens a sentence."""
        heads, arcs = np.empty((2, len(vectors)), np.int64)
        opens = np.zeros(len(vectors), np.bool_)
        state = np.full((8, len(vectors) + 3), -1, np.int64)
        transitions.arc_eager(*self._arguments(vectors), state, heads, arcs, opens)
        labels = [self.labels[arc] for arc in arcs.tolist()]
        if lifted := self.lifted[arcs].nonzero()[0].tolist():
            _deprojectivise(heads, labels, blank, lifted)
        return heads, labels, opens


def _deprojectivise(heads: Ints, labels: list[str], blank: Flags, lifted: list[int]) -> None:
    """Hangs each lifted token from the highest, then leftmost, word below its head that has the label it names."""
    children: list[list[int]] = [[] for _ in labels]
    for token, head in enumerate(heads.tolist()):
        if head != token and not blank[token]:
            children[head].append(token)
    for token in lifted:
        labels[token], wanted = labels[token].split(_LIFTED)
        siblings = children[heads[token]]
        below = [sibling for sibling in siblings if sibling != token]
        for word in below:
            if labels[word] == wanted:
                heads[token] = word
                # As in spaCy, later searches do not find a token that has moved.
                siblings[:] = [sibling for sibling in siblings if sibling != token]
                break
            below += children[word]


class Recogniser(_TransitionModel):
    def __init__(self, folder: Path, layers: dict[str, list[dict[str, Any]]]) -> None:
        super().__init__(folder, layers)
        require(self.slots, 3, "the number of the recogniser's slots")
        self.moves[(np.array(self.labels) == "") & (self.moves != transitions.OUT)] = transitions.NEVER
        self.label_numbers = np.array([self.labels.index(label) for label in self.labels], np.int64)

    def __call__(self, vectors: Floats, blank: Flags, opens: Flags) -> list[tuple[int, int, str]]:
        entities = np.empty((len(vectors), 3), np.int64)
        count = transitions.biluo(*self._arguments(vectors), self.label_numbers, opens, blank, entities)
        return [(start, end, self.labels[label]) for start, end, label in entities[:count].tolist()]
