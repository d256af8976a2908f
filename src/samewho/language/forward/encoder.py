"""spaCy's tok2vec: hashed embeddings of each word, then convolutions over its neighbours."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samewho.language.forward.compiled import Compiled, kernel
from samewho.language.forward.layers import Convolution, Floats, Linear, Maxout
from samewho.language.forward.saved import read_json, read_msgpack, require
from samewho.language.forward.words import ATTRIBUTES

Keys = NDArray[np.uint64]


class WordVectors:
    """A pipeline's static vectors. The table stays on disk, where all workers share it."""

    def __init__(self, folder: Path) -> None:
        settings = read_json(folder / "vectors.cfg")
        require((settings.get("mode", "default"), settings.get("attr", "ORTH")), ("default", "ORTH"), "vectors")
        self.table = np.asarray(np.load(folder / "vectors", mmap_mode="r"))
        rows = read_msgpack(folder / "key2row")
        keys = np.fromiter(rows, np.uint64, len(rows))
        order = keys.argsort()
        self.keys, self.rows = keys[order], np.fromiter(rows.values(), np.int32, len(rows))[order]

    def __call__(self, words: Keys) -> Floats:
        places = np.minimum(self.keys.searchsorted(words), len(self.keys) - 1)
        vectors: Floats = self.table[self.rows[places]].astype(np.float32, copy=False)
        vectors[self.keys[places] != words] = 0
        return vectors


class Encoder:
    def __init__(self, layers: dict[str, list[dict[str, Any]]], vectors: WordVectors | None) -> None:
        names = layers["extract_features"][0]["columns"]
        require(set(names) - set(ATTRIBUTES), set(), "the set of other embedded attributes")
        tables = sorted(layers["hashembed"], key=lambda table: table["column"])
        self.columns = [ATTRIBUTES.index(names[table["column"]]) for table in tables]
        self.seeds = np.array([table["seed"] for table in tables], np.uint64)
        self.table = np.concatenate([table["E"] for table in tables])
        self.bounds = np.cumsum([0, *(len(table["E"]) for table in tables)], dtype=np.uint64)
        self.static = [(vectors, Linear(layer["W"])) for layer in layers["static_vectors"] if vectors]
        mix, *convolutions = (
            (maxout["W"], maxout["b"], norm["G"], norm["b"])
            for maxout, norm in zip(layers["maxout"], layers["layernorm"], strict=True)
        )
        self.mix, self.convolutions = Maxout(*mix), [Convolution(*weights) for weights in convolutions]
        self.width = len(self.mix.gain)
        # How far a word's influence goes. spaCy puts as many rows of zeros round each text.
        self.reach = len(self.convolutions)

    def embed(self, words: Keys) -> Floats:
        """From a row of ATTRIBUTES for each word."""
        hashed = np.empty((len(words), len(self.columns), self.table.shape[1]), np.float32)
        _hash_embed(words.take(self.columns, axis=1), self.seeds, self.table, self.bounds, hashed)
        static = [project(vectors(words[:, 0])) for vectors, project in self.static]
        return self.mix(np.hstack([hashed.reshape(len(words), -1), *static]))

    def encode(self, embedded: Floats) -> Floats:
        """The result lacks the first and the last `reach` rows."""
        for layer in self.convolutions:
            embedded = layer(embedded)
        return embedded


@Compiled
def _avalanche(state: np.uint64) -> np.uint64:
    state = (state ^ state >> np.uint64(33)) * np.uint64(0xFF51AFD7ED558CCD)
    state = (state ^ state >> np.uint64(33)) * np.uint64(0xC4CEB9FE1A85EC53)
    return state ^ state >> np.uint64(33)


@kernel(2, 1, 2, 1, 3)
def _hash_embed(keys: Keys, seeds: Keys, table: Floats, bounds: Keys, out: Floats) -> None:
    """Each key's vector is the sum of four rows of its column's table, picked by the quarters of its MurmurHash3."""
    half, low = np.uint64(32), np.uint64(2**32 - 1)
    for word in range(len(keys)):
        for column in range(len(seeds)):
            key = keys[word, column] * np.uint64(0x87C37B91114253D5)
            key = (key << np.uint64(31) | key >> np.uint64(33)) * np.uint64(0x4CF5AD432745937F)
            seed = seeds[column] ^ np.uint64(8)
            first = (key ^ seed) + seed
            first, second = _avalanche(first), _avalanche(first + seed)
            first += second
            second += first
            start, size = bounds[column], bounds[column + 1] - bounds[column]
            a, b = start + (first & low) % size, start + (first >> half) % size
            c, d = start + (second & low) % size, start + (second >> half) % size
            for unit in range(table.shape[1]):
                out[word, column, unit] = table[a, unit] + table[b, unit] + table[c, unit] + table[d, unit]
