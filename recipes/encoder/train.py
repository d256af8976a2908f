"""Trains one language's encoder up to a number of subwords, from its checkpoint if there is one."""

import json
import logging
import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor

from recipes.encoder import bases, corpora
from recipes.encoder.corpora import Corpus
from recipes.encoder.examples import Example
from recipes.encoder.losses import SILVER, SYNTAX, WEIGHTS, losses
from recipes.encoder.network import DROPOUT, HEAD_SIZE, Network
from recipes.encoder.noise import NamePool, varied
from samewho.core import Lang
from samewho.language.outputs import columns
from samewho.language.subwords import Subwords, Window

SUBWORDS_A_STEP = 600
RATE, HEAD_RATE, LAYER_DECAY = 2e-4, 1.2e-3, 0.9
# The rate rises for so many subwords, holds, and falls to nothing over this share of a stage.
WARM_UP, FALL = 60_000, 0.7
# The lowest layers settle first. In the course of a stage so many are frozen, one by one, which saves their gradients.
FROZEN = 3
SECONDS_A_CHECKPOINT = 180

Batch = list[tuple[Example, list[Window]]]

log = logging.getLogger("samewho")


@dataclass(slots=True)
class State:
    """What a checkpoint holds besides arrays."""

    tokenizer: str
    tags: list[str]
    relations: list[str]
    # Subwords read in all, and before the present stage.
    read: int = 0
    stage_start: int = 0
    # How often each document has been drawn.
    drawn: dict[str, int] = field(default_factory=dict)


def new_network(state: State, weights: Mapping[str, Tensor]) -> Network:
    outputs = max(column.stop for column in columns(len(state.tags), len(state.relations)).values())
    layers = [
        (weights[f"layers.{n}.mix.weight"].shape[1] // HEAD_SIZE, len(weights[f"layers.{n}.up.weight"]))
        for n in range(sum(name.endswith(".up.weight") for name in weights))
    ]
    network = Network(len(weights["subwords.weight"]), layers, outputs)
    network.load_state_dict(network.state_dict() | {n: w for n, w in weights.items() if not n.startswith("adam")})
    return network


def load(path: Path) -> tuple[State, dict[str, Tensor]]:
    with safe_open(path, "pt") as file:
        return State(**json.loads(file.metadata()["state"])), load_file(path)


def save(path: Path, state: State, arrays: Mapping[str, Tensor]) -> None:
    draft = path.with_suffix(".draft")
    save_file(dict(arrays), draft, {"state": json.dumps(asdict(state))})
    draft.replace(path)


def _begin(lang: Lang, data: Path, corpus: Corpus) -> tuple[State, dict[str, Tensor]]:
    tokens = [token for build in list(corpus.documents.values())[::3] for token in build().tokens]
    tags, relations = Counter(token.tag for token in tokens), Counter(token.relation for token in tokens)
    # Spanish has many rare sets of features, which are not learnt.
    least = 1 if lang == "en" else 2
    tokenizer, weights = bases.pretrained(lang, data)
    known = [sorted(value for value, count in some.items() if value and count >= least) for some in (tags, relations)]
    return State(tokenizer.to_str(), known[0], known[1]), weights


def _parts(name: str, corpus: Corpus, state: State, chance: random.Random) -> Iterator[Example]:
    """The corpus again and again. The documents that were drawn least come first."""
    built: dict[str, list[Example]] = {}
    while True:
        for key in sorted(corpus.documents, key=lambda key: (state.drawn.get(f"{name} {key}", 0), chance.random())):
            state.drawn[f"{name} {key}"] = state.drawn.get(f"{name} {key}", 0) + 1
            if key not in built:
                built[key] = corpus.documents[key]().parts()
            yield from built[key]


def batches(mixture: Mapping[str, Corpus], pool: NamePool, state: State) -> Iterator[Batch]:
    chance, subwords = random.Random(state.read), Subwords(Tokenizer.from_str(state.tokenizer))
    sources = {name: _parts(name, corpus, state, chance) for name, corpus in mixture.items() if corpus.documents}
    behind = {name: chance.random() * SUBWORDS_A_STEP / mixture[name].share for name in sources}
    while True:
        batch, size = [], 0
        while size < SUBWORDS_A_STEP:
            name = min(behind, key=behind.__getitem__)
            example = varied(next(sources[name]), pool, chance)
            windows = list(subwords.windows([t.word for t in example.tokens], [t.gap for t in example.tokens]))
            length = sum(len(window.subwords) for window in windows)
            behind[name] += length / mixture[name].share
            size += length
            batch.append((example, windows))
        yield batch


def _optimiser(network: Network, saved: Mapping[str, Tensor]) -> torch.optim.AdamW:
    groups = []
    for name, weights in network.named_parameters():
        if not weights.requires_grad:
            continue
        layer = int(name.split(".")[1]) if name.startswith("layers") else -1
        rate = RATE * LAYER_DECAY ** (len(network.layers) - 1 - layer)
        rate = HEAD_RATE if name.startswith(("hidden", "output", "word_norm", "shapes")) else rate
        groups.append({"params": [weights], "peak": rate, "name": name, "weight_decay": 0.02 * (weights.ndim > 1)})
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)
    for group in optimiser.param_groups:
        prefix = f"adam {group['name']} "
        optimiser.state[group["params"][0]] = {
            k.removeprefix(prefix): v for k, v in saved.items() if k.startswith(prefix)
        }
    return optimiser


def _freeze(network: Network, layers: int) -> None:
    if layers:
        for part in (network.places, network.shapes, network.norm, *network.layers[:layers]):
            part.requires_grad_(False)


def _arrays(network: Network, optimiser: torch.optim.AdamW) -> dict[str, Tensor]:
    groups = optimiser.param_groups
    moments = {f"adam {g['name']} {k}": v for g in groups for k, v in optimiser.state[g["params"][0]].items()}
    return {**network.state_dict(), **moments}


def _against_labels(state: State, network: Network, batch: Batch) -> Iterator[tuple[str, Tensor, float]]:
    layout = columns(len(state.tags), len(state.relations))
    widths = [column.stop - column.start for column in layout.values()]
    outputs = network([window for _, own in batch for window in own])[0]
    for (example, _), own in zip(batch, outputs.split([len(example.tokens) for example, _ in batch]), strict=True):
        out = dict(zip(layout, own.split(widths, 1), strict=True))
        for task, each in losses(example, out, state.tags, state.relations):
            yield task, each, WEIGHTS[task] * (SILVER if example.silver and task in SYNTAX else 1)


def prepare(work: Path) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    log.setLevel(logging.INFO)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    work.mkdir(parents=True, exist_ok=True)


def train(lang: Lang, data: Path, checkpoint: Path, until: int) -> None:
    pool = NamePool(data)
    mixture = (corpora.english if lang == "en" else corpora.spanish)(data, pool)
    first = mixture["tne" if lang == "en" else "ancora"]
    torch.manual_seed(0)
    state, saved = load(checkpoint) if checkpoint.exists() else _begin(lang, data, first)
    learn(checkpoint, state, saved, mixture, pool, partial(_against_labels, state), until)


def learn(
    checkpoint: Path,
    state: State,
    saved: Mapping[str, Tensor],
    mixture: Mapping[str, Corpus],
    pool: NamePool,
    losses_of: Callable[[Network, Batch], Iterator[tuple[str, Tensor, float]]],
    until: int,
    dropout: float = DROPOUT,
) -> None:
    """`losses_of` gives each task's name, its loss for each word, and its weight."""
    torch.manual_seed(state.read)
    network = new_network(state, saved).train()
    network.dropout = dropout
    optimiser = _optimiser(network, saved)
    totals: dict[str, list[float]] = defaultdict(list)
    stream, saved_at = batches(mixture, pool, state), time.monotonic()
    while state.read < until:
        batch, loss = next(stream), torch.zeros(())
        for task, each, weight in losses_of(network, batch):
            loss = loss + each.sum() * weight
            totals[task] += each.tolist()
        torch.autograd.backward(loss / SUBWORDS_A_STEP)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 3.0, foreach=True)
        state.read += sum(len(window.subwords) for _, windows in batch for window in windows)
        done, stage = state.read - state.stage_start, until - state.stage_start
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * max(min(done / WARM_UP, 1, (1 - done / stage) / FALL), 0)
        optimiser.step()
        optimiser.zero_grad()
        _freeze(network, min((FROZEN + 1) * done // stage, FROZEN))
        if state.read >= until:
            state.stage_start = state.read
        if state.read >= until or time.monotonic() > saved_at + SECONDS_A_CHECKPOINT:
            save(checkpoint, state, _arrays(network, optimiser))
            means = ", ".join(f"{task} {sum(each) / max(len(each), 1):.3f}" for task, each in totals.items())
            log.info("%s: %d subwords; %s", checkpoint.stem, state.read, means)
            totals.clear()
            saved_at = time.monotonic()
