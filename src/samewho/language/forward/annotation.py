"""What a pipeline says about one piece of text, whichever way it was run."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(kw_only=True, slots=True)
class Annotation:
    """Offsets and token numbers count from the start of the piece."""

    words: list[str]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    # Whether a token is white space.
    blank: NDArray[np.bool_]
    tags: list[str]
    pos: list[str]
    deps: list[str]
    heads: NDArray[np.int64]
    # Whether a token opens a sentence.
    opens: NDArray[np.bool_]
    entities: list[tuple[int, int, str]]
    vectors: NDArray[np.float32]
