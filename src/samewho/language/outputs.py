"""What the encoder writes for each word: one row of numbers, whose columns have names."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

# NORP is a nationality, a religion or a political leaning, as in OntoNotes.
NAME_LABELS = ("PER", "ORG", "LOC", "MISC", "NORP")
# Class 0 is outside every name. Then each label has a class for a name's first word, and one for its other words.
NAME_CLASSES = 1 + 2 * len(NAME_LABELS)

# A word points at another: its head in the tree, the first and last word of its phrase, and its antecedent. The score
# is the product of its query and the other's key, plus its own liking for that distance.
Pointer = Literal["head", "first", "last", "link"]
POINTER_WIDTHS: dict[Pointer, int] = {"head": 96, "first": 24, "last": 40, "link": 96}
_NEAR_STEPS = np.array([-15, -8, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 16])
_LINK_STEPS = np.array([2, 3, 5, 8, 12, 18, 27, 40, 60, 90, 135, 200, 300, 450])
_LINK_CLASSES = _LINK_STEPS.searchsorted(np.arange(_LINK_STEPS[-1] + 1), "right")
DISTANCES = len(_NEAR_STEPS) + 1
# Corpora disagree on what corefers, so each kind of corpus has its own score for having no antecedent. Ours is first.
SCHEMES = 4


def distance_classes(pointer: Pointer, source: NDArray[Any], target: NDArray[Any]) -> NDArray[np.intp]:
    if pointer == "link":
        return np.asarray(_LINK_CLASSES.take(source - target, mode="clip"))
    return np.asarray(_NEAR_STEPS.searchsorted(target - source, "right"))


def columns(tags: int, relations: int) -> dict[str, slice]:
    widths = {"name": NAME_CLASSES, "opens": 1, "tag": tags, "relation": relations, "relation below": relations}
    for pointer, width in POINTER_WIDTHS.items():
        widths |= {f"{pointer} query": width, f"{pointer} key": width, f"{pointer} distance": DISTANCES}
    widths |= {"same word": 1, "antecedent": 1, "no antecedent": SCHEMES}
    ends = np.cumsum(list(widths.values())).tolist()
    return {name: slice(end - width, end) for (name, width), end in zip(widths.items(), ends, strict=True)}
