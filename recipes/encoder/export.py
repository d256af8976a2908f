"""Writes a checkpoint as the ONNX file that ships, and reads such a file back as a checkpoint.

The graph is built by hand from ONNX Runtime's fused operators, so nothing has to be optimised when it loads.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from recipes.encoder.network import EPSILON, HEAD_SIZE, Network
from recipes.encoder.train import State
from samewho.core import Lang
from samewho.language.encoder import Encoder
from samewho.language.parse import VECTOR_WIDTH
from samewho.language.subwords import Window

# On x86 without VNNI, pairs of products are summed in 16 bits. Weights of seven bits cannot overflow there.
LARGEST_WEIGHT = 63
# How much of a channel's excess moves from the activations to the weights, as a power.
SMOOTHING = 0.5
_FUSED = "com.microsoft"


class _Graph:
    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self.weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, NDArray[Any]] = {}

    def add(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"{operator} {len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, list(inputs), [output], **attributes))
        return output

    def constant(self, name: str, value: NDArray[Any] | None = None) -> str:
        self.constants[name] = self.weights[name] if value is None else value
        return name

    def in_bytes(self, name: str, largest: int, *, transposed: bool) -> tuple[str, str]:
        """A matrix as small integers, and the scale of each of its rows."""
        scale = np.maximum(abs(self.weights[name]).max(1, keepdims=True) / largest, np.float32(1e-12))
        small = np.rint(self.weights[name] / scale).astype(np.int8)
        values = (small.T, scale[:, 0]) if transposed else (small, scale)
        return self.constant(name, values[0]), self.constant(f"{name} scale", values[1])

    def linear(self, states: str, name: str) -> str:
        if f"{name}.smoothing" in self.weights:
            states = self.add("Mul", states, self.constant(f"{name}.smoothing"))
        matrix = self.in_bytes(f"{name}.weight", LARGEST_WEIGHT, transposed=True)
        return self.add("DynamicQuantizeMatMul", states, *matrix, "", self.constant(f"{name}.bias"), domain=_FUSED)

    def norm(self, first: str, second: str, name: str) -> str:
        scale, bias = self.constant(f"{name}.weight"), self.constant(f"{name}.bias")
        return self.add("LayerNormalization", self.add("Add", first, second), scale, bias, epsilon=EPSILON)

    def rows(self, name: str, operator: str, *choice: str) -> str:
        """Some rows of a table that is kept in bytes."""
        small, scales = (self.add(operator, part, *choice) for part in self.in_bytes(name, 127, transposed=False))
        return self.add("Mul", self.add("Cast", small, to=TensorProto.FLOAT), scales)

    def embeddings(self) -> str:
        zero = self.constant("zero", np.zeros(1, np.int64))
        subwords = self.rows("subwords.weight", "Gather", "subwords")
        places = self.rows("places.weight", "Slice", zero, self.add("Shape", "subwords"))
        shapes = self.add("Gather", self.constant("shapes.weight"), "shapes")
        return self.norm(subwords, self.add("Add", places, shapes), "norm")

    def attention(self, states: str, name: str) -> str:
        """Written out, which takes a sixth less time than ONNX Runtime's MultiHeadAttention at this size."""
        by_head, joined = self.constant("by head", np.array([0, 3, -1, HEAD_SIZE])), np.array([0, -1])
        all_three = self.add("Reshape", self.linear(states, f"{name}.attention"), by_head)
        query, key, value = three = [f"{name} {part}" for part in ("query", "key", "value")]
        self.nodes.append(helper.make_node("Split", [self.add("Transpose", all_three, perm=[1, 2, 0, 3])], three))
        scores = self.add("FusedMatMul", query, key, transB=1, alpha=HEAD_SIZE**-0.5, domain=_FUSED)
        attended = self.add("Transpose", self.add("MatMul", self.add("Softmax", scores), value), perm=[2, 0, 1, 3])
        return self.add("Reshape", attended, self.constant("joined", joined))

    def layer(self, states: str, name: str) -> str:
        states = self.norm(states, self.linear(self.attention(states, name), f"{name}.mix"), f"{name}.first_norm")
        inner = self.add("Gelu", self.linear(states, f"{name}.up"), domain=_FUSED)
        return self.norm(states, self.linear(inner, f"{name}.down"), f"{name}.second_norm")

    def head(self, states: str) -> None:
        words = self.norm(self.add("Gather", states, "firsts"), self.add("Gather", states, "lasts"), "word_norm")
        hidden = self.add("Gelu", self.linear(words, "hidden"), domain=_FUSED)
        self.add("Identity", self.linear(self.add("Concat", words, hidden, axis=1), "output"), output="outputs")
        projected = self.add("MatMul", words, self.constant("projection.weight"))
        self.add("Add", projected, self.constant("projection.bias"), output="vectors")


def _calibrated(network: Network, sample: Sequence[Window]) -> dict[str, NDArray[Any]]:
    """The weights, with what depends on typical text: the projection, and the smoothing of Xiao et al. (2023).

    A window's activations share one scale, and a few channels of the feed-forward layers reach far beyond the rest.
    Those are shrunk, and their weights enlarged to match.
    """
    weights = {name: array.numpy() for name, array in network.state_dict().items()}
    peaks: dict[str, Tensor] = {}

    def note(name: str, _: object, inputs: tuple[Tensor]) -> None:
        peaks[name] = torch.maximum(peaks.get(name, torch.zeros(())), inputs[0].abs().amax(0))

    with torch.no_grad(), ExitStack() as hooks:
        for name, module in network.named_modules():
            if name.endswith((".up", ".down")):
                hooks.enter_context(module.register_forward_pre_hook(partial(note, name)))
        vectors = torch.cat([network.eval()([window])[1] for window in sample]).numpy()
    for name, peak in peaks.items():
        excess = (peak / peak.quantile(0.9)).clamp(min=1).numpy() ** SMOOTHING
        weights |= {f"{name}.smoothing": 1 / excess, f"{name}.weight": weights[f"{name}.weight"] * excess}
    return weights | _projection(vectors)


def _projection(vectors: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """The principal components of the words' vectors, which are what the chain models read."""
    mean = vectors.mean(0)
    variances, axes = np.linalg.eigh(np.cov((vectors - mean).T))
    # Halfway to whitening: the first components would otherwise drown the rest.
    matrix = (axes * np.maximum(variances, 1e-9) ** -0.25)[:, : -VECTOR_WIDTH - 1 : -1].astype(np.float32)
    matrix /= ((vectors - mean) @ matrix).std()
    return {"projection.weight": matrix, "projection.bias": -mean @ matrix}


def _compact(tokenizer: str) -> str:
    """A subword's score needs no more than three decimals."""
    description = json.loads(tokenizer, parse_float=lambda number: round(float(number), 3))
    return json.dumps(description, ensure_ascii=False, separators=(",", ":"))


def projection_of(path: Path) -> dict[str, NDArray[Any]]:
    constants = onnx.load(path).graph.initializer
    return {each.name: numpy_helper.to_array(each) for each in constants if each.name.startswith("projection")}


def export(
    lang: Lang, state: State, network: Network, sample: Sequence[Window], path: Path, like: Path | None = None
) -> None:
    """`like` is an encoder whose vectors this one has learnt to give. It lends its projection and its name."""
    graph = _Graph(_calibrated(network, sample) | (projection_of(like) if like else {}))
    states = graph.embeddings()
    for number in range(len(network.layers)):
        states = graph.layer(states, f"layers.{number}")
    graph.head(states)
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [None]) for name in Window._fields]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None]) for name in ("outputs", "vectors")]
    constants = [numpy_helper.from_array(np.ascontiguousarray(value), name) for name, value in graph.constants.items()]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    name = f"samewho_{lang}-{hashlib.sha256(model.SerializeToString()).hexdigest()[:12]}"
    name = Encoder(lang, like).name if like else name
    about = {"name": name, "tags": state.tags, "relations": state.relations, "subwords read": state.read}
    helper.set_model_props(model, {"about": json.dumps(about), "tokenizer": _compact(state.tokenizer)})
    path.parent.mkdir(exist_ok=True)
    onnx.save(model, path)


def restore(path: Path) -> tuple[State, dict[str, Tensor]]:
    """The shipped weights in floating point, so that training can go on from them on any machine."""
    model = onnx.load(path)
    arrays = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}
    weights = {}
    for name, array in arrays.items():
        if name.endswith((".weight", ".bias")) and not name.startswith("projection"):
            scale = arrays.get(f"{name} scale")
            whole = array if scale is None else array * scale if scale.ndim == 2 else (array * scale).T
            if name.endswith(".weight"):
                whole = whole * arrays.get(name.removesuffix("weight") + "smoothing", np.float32(1))
            weights[name] = torch.tensor(np.ascontiguousarray(whole))
    notes = {each.key: each.value for each in model.metadata_props}
    about = json.loads(notes["about"])
    read = about["subwords read"]
    return State(notes["tokenizer"], about["tags"], about["relations"], read, read), weights
