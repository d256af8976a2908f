"""The tagger, the parser and the entity recogniser, each from the vectors of one piece of text."""

from pathlib import Path
from typing import Any

import numpy as np
import srsly  # type: ignore[import-untyped]
from spacy.pipeline._parser_internals.arc_eager import ArcEager  # type: ignore[import-not-found]
from spacy.pipeline._parser_internals.ner import BiluoPushDown  # type: ignore[import-not-found]
from spacy.strings import StringStore
from spacy.vocab import Vocab

from samewho.language.forward import transitions
from samewho.language.forward.layers import PANEL, Floats, Linear
from samewho.language.forward.saved import read_layers, require
from samewho.language.forward.transitions import Flags, Ints

# The score of a class that training never saw: it is chosen only when nothing else is valid.
_UNSEEN = -1e30
# Joins an arc's label to that of its true head, where training lifted the arc to make the tree projective.
_LIFTED = "||"


class Tagger:
    """A tagger, or a morphologizer, whose labels also give the part of speech."""

    def __init__(self, folder: Path) -> None:
        settings: Any = srsly.read_json(folder / "cfg")
        (layer,) = read_layers(folder / "model")["softmax"]
        self.scores = Linear(layer["W"], layer["b"].copy())
        if "labels_morph" in settings:
            vocab = Vocab()
            self.tags = [vocab.strings[vocab.morphology.add(tag)] for tag in settings["labels_morph"].values()]
            self.pos = [vocab.strings[settings["labels_pos"].get(label, 0)] for label in settings["labels_morph"]]
        else:
            self.tags, self.pos = settings["labels"], [""] * len(settings["labels"])

    def __call__(self, vectors: Floats) -> tuple[list[str], list[str]]:
        best = self.scores(vectors).argmax(axis=1).tolist()
        return [self.tags[label] for label in best], [self.pos[label] for label in best]


class _TransitionModel:
    def __init__(self, folder: Path, layers: dict[str, list[dict[str, Any]]], system: Any, letters: str) -> None:
        require(srsly.read_json(folder / "cfg"), {"beam_width": 1}, folder.name)
        system.from_disk(folder / "moves", exclude=["strings"])
        actions = [system.get_class_name(action).partition("-") for action in range(system.n_moves)]
        self.moves = np.array([letters.index(move) for move, _, _ in actions], np.int64)
        self.labels: list[str] = [label for _, _, label in actions]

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
        super().__init__(folder, read_layers(folder / "model"), ArcEager(StringStore()), transitions.TREE_MOVES)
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
        super().__init__(folder, layers, BiluoPushDown(StringStore()), transitions.ENTITY_MOVES)
        require(self.slots, 3, "the number of the recogniser's slots")
        self.moves[(np.array(self.labels) == "") & (self.moves != transitions.OUT)] = transitions.NEVER
        self.label_numbers = np.array([self.labels.index(label) for label in self.labels], np.int64)

    def __call__(self, vectors: Floats, blank: Flags, opens: Flags) -> list[tuple[int, int, str]]:
        entities = np.empty((len(vectors), 3), np.int64)
        count = transitions.biluo(*self._arguments(vectors), self.label_numbers, opens, blank, entities)
        return [(start, end, self.labels[label]) for start, end, label in entities[:count].tolist()]
