"""spaCy's tok2vec: hashed embeddings of each word, then convolutions over its neighbours."""

from pathlib import Path
from typing import Any

import numpy as np
import srsly  # type: ignore[import-untyped]
from numpy.typing import NDArray
from thinc.backends import NumpyOps

from samewho.language.forward.layers import Convolution, Floats, Linear, Maxout
from samewho.language.forward.saved import ATTRIBUTES, require


class WordVectors:
    """A pipeline's static vectors. The table stays on disk, where all workers share it."""

    def __init__(self, folder: Path) -> None:
        settings: Any = srsly.read_json(folder / "vectors.cfg")
        require((settings.get("mode", "default"), settings.get("attr", "ORTH")), ("default", "ORTH"), "vectors")
        self.table = np.asarray(np.load(folder / "vectors", mmap_mode="r"))
        rows: Any = srsly.read_msgpack(folder / "key2row")
        keys = np.fromiter(rows, np.uint64, len(rows))
        order = keys.argsort()
        self.keys, self.rows = keys[order], np.fromiter(rows.values(), np.int32, len(rows))[order]

    def __call__(self, words: NDArray[np.uint64]) -> Floats:
        places = np.minimum(self.keys.searchsorted(words), len(self.keys) - 1)
        vectors: Floats = self.table[self.rows[places]].astype(np.float32, copy=False)
        vectors[self.keys[places] != words] = 0
        return vectors


class Encoder:
    def __init__(self, layers: dict[str, list[dict[str, Any]]], vectors: WordVectors | None) -> None:
        names = layers["extract_features"][0]["columns"]
        require(set(names) - set(ATTRIBUTES), set(), "the set of other embedded attributes")
        tables = sorted(layers["hashembed"], key=lambda table: table["column"])
        self.tables = [(ATTRIBUTES.index(names[t["column"]]), t["seed"], t["E"].copy()) for t in tables]
        self.static = [(vectors, Linear(layer["W"])) for layer in layers["static_vectors"] if vectors]
        mix, *convolutions = (
            (maxout["W"], maxout["b"], norm["G"], norm["b"])
            for maxout, norm in zip(layers["maxout"], layers["layernorm"], strict=True)
        )
        self.mix, self.convolutions = Maxout(*mix), [Convolution(*weights) for weights in convolutions]
        self.width = len(self.mix.gain)
        # How far a word's influence goes. spaCy puts as many rows of zeros round each text.
        self.reach = len(self.convolutions)
        self.ops = NumpyOps()

    def embed(self, words: NDArray[np.uint64]) -> Floats:
        """From a row of ATTRIBUTES for each word."""
        columns = np.ascontiguousarray(words.T)
        parts: list[Any] = [
            self.ops.gather_add(table, self.ops.hash(columns[column], seed) % len(table))
            for column, seed, table in self.tables
        ]
        parts += [project(vectors(columns[0])) for vectors, project in self.static]
        return self.mix(np.hstack(parts))

    def encode(self, embedded: Floats) -> Floats:
        """The result lacks the first and the last `reach` rows."""
        for layer in self.convolutions:
            embedded = layer(embedded)
        return embedded
