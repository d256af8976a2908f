"""Makes the English encoder quicker: prunes it, and teaches what is left to answer as the whole did.

python -m recipes.encoder.slim DATA WORK --share SHARE --until SUBWORDS

The student keeps its teacher's name and projection, so a chain model that was fitted on one reads both. WORK keeps the
teacher and the checkpoint. Repeat an interrupted command to resume it.
"""

import argparse
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from recipes.encoder import corpora, export, shipping, train
from recipes.encoder.losses import WEIGHTS, pointing
from recipes.encoder.network import Network
from recipes.encoder.noise import NamePool
from recipes.encoder.pruning import pruned
from samewho.language.encoder import FOLDER, Encoder
from samewho.language.outputs import Pointer

# Pruning weighs the units on so many steps' text.
SAMPLED_STEPS = 100
# The squared errors of all outputs and of the vectors teach far more a word than its few decisions do.
OUTPUTS_WEIGHT, VECTORS_WEIGHT = 1.0, 2.0
_MENTIONS = ("NN", "PRP")
_NEVER = -1e4


def _decisions(out: Mapping[str, Tensor], sentences: Tensor, mentions: Tensor) -> Iterator[tuple[str, Tensor]]:
    """For each task, the scores of each word's options."""
    yield "name", out["name"]
    yield "tag", out["tag"]
    yield "opens", functional.pad(out["opens"], (0, 1))
    places, rows = torch.arange(len(sentences)), mentions.nonzero()[:, 0]
    pointers: tuple[Pointer, ...] = ("head", "first", "last")
    for pointer in pointers:
        asking = places if pointer == "head" else rows
        barred = sentences[asking, None] != sentences
        if pointer != "head":
            barred |= places > rows[:, None] if pointer == "first" else places < rows[:, None]
        yield pointer, pointing(out, pointer, asking.numpy()).masked_fill(barred, _NEVER)
    links = pointing(out, "link", rows.numpy()) + out["antecedent"].T
    links = links.masked_fill(~mentions | (places >= rows[:, None]), _NEVER)
    yield "link", torch.cat([links, out["no antecedent"][rows, :1]], 1)


def _losses(
    teacher: Encoder, tags: Sequence[str], projection: Mapping[str, Tensor], network: Network, batch: train.Batch
) -> Iterator[tuple[str, Tensor, float]]:
    widths = [column.stop - column.start for column in teacher.columns.values()]
    nouns = torch.tensor([tag.startswith(_MENTIONS) for tag in tags])
    lengths = [len(example.tokens) for example, _ in batch]
    outputs, words = network([window for _, own in batch for window in own])
    vectors = words.float() @ projection["projection.weight"] + projection["projection.bias"]
    for (_, windows), own, own_vectors in zip(batch, outputs.split(lengths), vectors.split(lengths), strict=True):
        answers = [teacher.run(window) for window in windows]
        wanted = torch.from_numpy(np.vstack([np.hstack(list(out.values())) for out, _ in answers]))
        wanted_vectors = torch.from_numpy(np.vstack([each for _, each in answers]))
        yield "outputs", (own - wanted).square().mean(1), OUTPUTS_WEIGHT
        yield "vectors", (own_vectors - wanted_vectors).square().mean(1), VECTORS_WEIGHT
        ours, theirs = (dict(zip(teacher.columns, side.split(widths, 1), strict=True)) for side in (own, wanted))
        known = (theirs["opens"][:, 0] > 0).cumsum(0), nouns[theirs["tag"].argmax(1)]
        for (task, scores), (_, right) in zip(_decisions(ours, *known), _decisions(theirs, *known), strict=True):
            yield (
                task,
                functional.kl_div(scores.log_softmax(1), right.softmax(1), reduction="none").sum(1),
                WEIGHTS[task],
            )


def slim(data: Path, work: Path, share: float, until: int) -> None:
    whole, checkpoint = work / "en-teacher.onnx", work / "en-student.safetensors"
    if not whole.exists():
        shutil.copy(FOLDER / "en.onnx", whole)
    teacher, pool, projection = Encoder("en", whole), NamePool(data), export.projection_of(whole)
    state, weights = export.restore(whole)
    mixture = corpora.english_texts(data, pool)
    losses = partial(_losses, teacher, state.tags, {name: torch.tensor(array) for name, array in projection.items()})
    torch.manual_seed(0)
    if not checkpoint.exists():
        # With dropout, so that the network strays from itself, and the gradients show what matters.
        network = train.new_network(state, weights).train()
        sample = islice(train.batches(mixture, pool, replace(state, drawn={})), SAMPLED_STEPS)
        totals = (sum(each.sum() * weight for _, each, weight in losses(network, batch)) for batch in sample)
        train.save(checkpoint, state, pruned(network, totals, share))
    train.learn(checkpoint, *train.load(checkpoint), mixture, pool, losses, state.read + until, dropout=0)
    shipping.ship("en", data, checkpoint, like=whole)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/, lexicons/, kb/ and bulk/")
    parser.add_argument("work", type=Path, help="the folder of the checkpoints")
    parser.add_argument("--share", type=float, required=True, help="of the layers' time that is left")
    parser.add_argument("--until", type=int, required=True, help="subwords that the student reads")
    options = parser.parse_args()
    train.prepare(options.work)
    slim(options.data, options.work, options.share, options.until)
