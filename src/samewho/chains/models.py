"""A trained model for one language, and its file: NumPy arrays in a zip archive, with no pickle."""

import json
import zipfile
import zlib
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from samewho.chains.codes import Floats
from samewho.chains.linking import KINDS, OPINIONS, RANKER_ALONE
from samewho.chains.network import Network, Vocabulary
from samewho.core import LANGUAGES, Lang, ModelError

# Raise this when the arrays, or any feature function that they were fitted to, change.
FORMAT = 2
NETWORKS = ("detector", "edges", "ranker")
# The CRFs' features are hashed into this many bits.
BITS = 17
# What NumPy and zipfile raise on a file that is cut short, altered or of another kind.
_DAMAGE = (ValueError, KeyError, TypeError, EOFError, OSError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True, slots=True)
class Crfs:
    """The weights of `papers.skipcor`. With two labels only a difference matters: `weights[bucket, skip]` is the weight
    for C less that for O. `transitions[skip, previous, next]` is indexed by O as 0 and C as 1.
    """

    skips: tuple[int, ...]
    weights: Floats
    transitions: Floats
    # Whether each sequence holds two mentions only.
    pairwise: bool = False
    # Whether they were trained on the functions of the paper's Table 2 alone, as those in a file of format 1 were.
    table_only: bool = False
    # What each skip's weights are multiplied by. Those of a file stay in bytes, since few runs use them.
    scales: Floats | float = 1.0


@dataclass(frozen=True, slots=True, kw_only=True)
class ChainModel:
    lang: Lang
    # The encoder or spaCy pipeline whose contextual vectors the networks have learned to read.
    pipeline: str
    detector: Network
    edges: Network
    ranker: Network
    # How much the ranker and the encoder count; see `linking.Opinions`.
    pooling: Floats
    skipcor: Crfs
    # Only the CRFs were trained, to link as in the paper. The networks are copies of the shipped ones.
    published: bool = False

    def save(self, stream: IO[bytes]) -> None:
        about: dict[str, object] = {"format": FORMAT, "lang": self.lang, "pipeline": self.pipeline}
        about |= {"skips": self.skipcor.skips, "pairwise": self.skipcor.pairwise, "published": self.published}
        arrays: dict[str, NDArray[Any]] = {
            "about": np.array(json.dumps(about)),
            "pooling": self.pooling,
            "skipcor.transitions": self.skipcor.transitions,
            **_pack("skipcor.weights", self.skipcor.weights * self.skipcor.scales, axis=0),
        }
        for name in NETWORKS:
            network: Network = getattr(self, name)
            arrays |= {f"{name}.nodes": network.node_words.keys, f"{name}.rows": network.row_words.keys}
            for part, weights in network.weights.items():
                key = f"{name}.weights.{part}"
                arrays |= (
                    _pack(key, weights, axis=1) if part.endswith(("embeddings", "node_values")) else {key: weights}
                )
        np.savez_compressed(stream, allow_pickle=False, **arrays)

    @classmethod
    def load(cls, stream: IO[bytes], name: str) -> "ChainModel":
        try:
            with np.load(stream, allow_pickle=False) as file:
                about = json.loads(str(file["about"]))
                if about["format"] > FORMAT:
                    raise ModelError(f"{name} is a model of format {about['format']}, newer than this; upgrade samewho")
                arrays = dict(file)
            weights, transitions = arrays["skipcor.weights"], arrays["skipcor.transitions"]
            scales, table_only = arrays["scale.skipcor.weights"][0], about["format"] == 1
            # Format 1 has the same networks and features. It was never weighed against the encoder, whose idea of a
            # chain may not be that of its corpus.
            pooling = RANKER_ALONE if about["format"] == 1 else arrays["pooling"]
            shapes = (1 << BITS, len(about["skips"])), (KINDS, OPINIONS)
            if about["lang"] not in LANGUAGES or (weights.shape, pooling.shape) != shapes:
                raise ValueError(about)
            return cls(
                lang=about["lang"],
                pipeline=about["pipeline"],
                pooling=pooling,
                skipcor=Crfs(tuple(about["skips"]), weights, transitions, about["pairwise"], table_only, scales),
                published=about.get("published", False),
                **{network: _network(arrays, network) for network in NETWORKS},
            )
        except _DAMAGE as error:
            raise ModelError(f"{name} is not a whole samewho model; give a file that `samewho train` wrote") from error


def _pack(key: str, weights: Floats, axis: int) -> dict[str, NDArray[Any]]:
    """A byte for each weight. That is a quarter of the size, and moves no score by as much as 0.1 points."""
    scale = np.maximum(abs(weights).max(axis, keepdims=True) / 127, 1e-9, dtype=np.float32)
    return {key: np.rint(weights / scale).astype(np.int8), f"scale.{key}": scale}


def _unpack(arrays: dict[str, NDArray[Any]], key: str) -> Floats:
    return np.asarray(arrays[key] * arrays.get(f"scale.{key}", 1), np.float32)


def _network(arrays: dict[str, NDArray[Any]], name: str) -> Network:
    prefix = f"{name}.weights."
    weights = {key.removeprefix(prefix): _unpack(arrays, key) for key in arrays if key.startswith(prefix)}
    return Network(weights, Vocabulary(arrays[f"{name}.nodes"]), Vocabulary(arrays[f"{name}.rows"]))
