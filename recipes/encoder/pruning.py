"""Takes from a network the heads and neurons that it misses least for the time they cost.

This is Hassibi and Stork's Optimal Brain Surgeon on whole units, as in ZipLM (Kurtić et al., 2023). The units that stay
are refitted by least squares to do the work of those that go, and an error counts by how much the loss depends on it.
"""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from recipes.encoder.network import HEAD_SIZE, Network

# For the layer that reads them: the columns that go together, their time in neurons, and the fewest that stay.
# The times are from ONNX Runtime's profiler.
_UNITS = {"mix": (HEAD_SIZE, 134, 2), "down": (1, 1, 128)}
# Neurons go so many at a time, which keeps the matrices in the shapes that multiply fastest.
_NEURONS_A_STEP = 32
_DAMPING = 1e-4


class _Step(NamedTuple):
    """One removal: the loss for each unit of time that it saves, that time, and the columns that are left."""

    price: float
    time: int
    kept: Tensor


def _moments(network: Network, losses: Iterable[Tensor]) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    """For each layer that reads units, the second moments of its inputs and a final 1, and of its gradients."""
    inputs: dict[str, Tensor] = {}
    gradients: dict[str, Tensor] = {}

    def add(table: dict[str, Tensor], name: str, rows: Tensor) -> None:
        rows = rows.detach().float()
        with torch.autocast("cpu", enabled=False):
            table[name] = (rows.T @ rows).double() + table.get(name, 0)

    def note(name: str, _: object, given: tuple[Tensor], output: Tensor) -> None:
        add(inputs, name, torch.nn.functional.pad(given[0], (0, 1), value=1))
        output.register_hook(partial(add, gradients, name))

    with ExitStack() as hooks:
        for name, module in network.named_modules():
            if name.rpartition(".")[2] in _UNITS:
                hooks.enter_context(module.register_forward_hook(partial(note, name)))
        for loss in losses:
            torch.autograd.backward(loss)
    for moments in inputs.values():
        moments.diagonal().add_(_DAMPING * moments.diagonal().mean())
    return inputs, gradients


def _steps(weight: Tensor, inputs: Tensor, gradients: Tensor, kind: str) -> list[_Step]:
    size, time, fewest = _UNITS[kind]
    at_once = _NEURONS_A_STEP if size == 1 else 1
    weight = torch.linalg.cholesky(gradients + 1e-12 * torch.eye(len(gradients))).T @ weight.double()
    inverse, kept = torch.linalg.inv(inputs)[:-1, :-1], torch.arange(weight.shape[1])
    steps: list[_Step] = []
    while len(kept) >= (fewest + at_once) * size:
        units = torch.arange(len(kept)).view(-1, size)
        own = weight.T[units]
        missed = (torch.linalg.solve(inverse[units[:, :, None], units[:, None]], own) * own).sum((1, 2))
        order = units[missed.argsort()]
        gone, rest = order[:at_once].flatten(), order[at_once:].flatten().sort().values
        made_up = torch.linalg.inv(inverse[gone][:, gone])
        loss = float((weight[:, gone] @ made_up * weight[:, gone]).sum())
        shift = made_up @ inverse[gone][:, rest]
        weight = weight[:, rest] - weight[:, gone] @ shift
        inverse, kept = inverse[rest][:, rest] - inverse[rest][:, gone] @ shift, kept[rest]
        price = max([loss / (time * at_once), *(step.price for step in steps[-1:])])
        steps.append(_Step(price, time * at_once, kept))
    return steps


def _without(weights: Mapping[str, Tensor], name: str, kept: Tensor, inputs: Tensor) -> dict[str, Tensor]:
    layer, _, kind = name.rpartition(".")
    whole = torch.cat([weights[f"{name}.weight"], weights[f"{name}.bias"][:, None]], 1).double()
    columns = torch.cat([kept, torch.tensor([len(inputs) - 1])])
    fitted = torch.linalg.solve(inputs[columns][:, columns], inputs[columns] @ whole.T).T.float()
    changed = {f"{name}.weight": fitted[:, :-1].contiguous(), f"{name}.bias": fitted[:, -1].contiguous()}
    # The attention's rows are its queries, then its keys, then its values.
    source, parts = ("attention", 3) if kind == "mix" else ("up", 1)
    rows = torch.cat([kept + part * (len(inputs) - 1) for part in range(parts)])
    return changed | {key: weights[key][rows] for key in (f"{layer}.{source}.weight", f"{layer}.{source}.bias")}


def pruned(network: Network, losses: Iterable[Tensor], share: float) -> dict[str, Tensor]:
    """Weights whose layers take this share of the time. `losses` runs the network on typical text."""
    inputs, gradients = _moments(network, losses)
    weights, whole = dict(network.state_dict()), 0.0
    steps: list[tuple[str, _Step]] = []
    for name in inputs:
        kind, weight = name.rpartition(".")[2], weights[f"{name}.weight"]
        whole += weight.shape[1] / _UNITS[kind][0] * _UNITS[kind][1]
        steps += [(name, step) for step in _steps(weight, inputs[name], gradients[name], kind)]
    left, chosen = whole, dict[str, Tensor]()
    for name, step in sorted(steps, key=lambda each: each[1].price):
        if left > share * whole:
            left, chosen[name] = left - step.time, step.kept
    for name, kept in chosen.items():
        weights |= _without(weights, name, kept, inputs[name])
    return weights
