"""The encoder in PyTorch: the lower layers of a pretrained BERT, and one head that writes all of `outputs.columns`."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from samewho.language.subwords import SHAPES, WINDOW, Window

WIDTH, HEAD_SIZE, HEAD_WIDTH = 384, 32, 512
EPSILON = 1e-12
DROPOUT = 0.1
# Where the processor multiplies bfloat16 itself, it trains twice as fast or more. Elsewhere it is slower.
_HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


class Layer(nn.Module):
    def __init__(self, heads: int, inner: int) -> None:
        super().__init__()
        self.heads = heads
        self.attention, self.mix = nn.Linear(WIDTH, 3 * heads * HEAD_SIZE), nn.Linear(heads * HEAD_SIZE, WIDTH)
        self.up, self.down = nn.Linear(WIDTH, inner), nn.Linear(inner, WIDTH)
        self.first_norm, self.second_norm = nn.LayerNorm(WIDTH, EPSILON), nn.LayerNorm(WIDTH, EPSILON)

    def forward(self, states: Tensor, lengths: list[int]) -> Tensor:
        """The windows lie end to end, so that no time goes on padding."""
        attended = []
        for window in self.attention(states).split(lengths):
            query, key, value = window.view(-1, 3, self.heads, HEAD_SIZE).permute(1, 2, 0, 3).contiguous()
            # Written out, because PyTorch's fused attention has no fast bfloat16 gradient on AMD processors.
            heads = (query * HEAD_SIZE**-0.5 @ key.mT).softmax(-1) @ value
            attended.append(heads.transpose(0, 1).flatten(1))
        states = self.first_norm(states + self.mix(torch.cat(attended)))
        return self.second_norm(states + self.down(functional.gelu(self.up(states))))


class Network(nn.Module):
    def __init__(self, vocabulary: int, layers: Sequence[tuple[int, int]], outputs: int) -> None:
        """Each layer has a number of heads and of neurons."""
        super().__init__()
        self.dropout = DROPOUT
        # Frozen, so that the subwords that training never shows stay in step with the others.
        self.subwords = nn.Embedding(vocabulary, WIDTH).requires_grad_(False)
        self.places, self.shapes = nn.Embedding(WINDOW, WIDTH), nn.Embedding(SHAPES, WIDTH)
        self.norm = nn.LayerNorm(WIDTH, EPSILON)
        self.layers = nn.ModuleList(Layer(*sizes) for sizes in layers)
        self.hidden, self.output = nn.Linear(WIDTH, HEAD_WIDTH), nn.Linear(WIDTH + HEAD_WIDTH, outputs)
        self.word_norm = nn.LayerNorm(WIDTH, EPSILON)
        nn.init.zeros_(self.shapes.weight)
        nn.init.normal_(self.output.weight, std=0.3 / math.sqrt(WIDTH))

    def forward(self, windows: Sequence[Window]) -> tuple[Tensor, Tensor]:
        """For each word, its outputs and its contextual vector."""
        lengths = [len(window.subwords) for window in windows]
        shifts = [start for start, _ in pairwise(accumulate(lengths, initial=0))]
        subwords, shapes = (torch.from_numpy(np.concatenate([w[field] for w in windows])) for field in (0, 1))
        firsts, lasts = (
            np.concatenate([w[f] + shift for w, shift in zip(windows, shifts, strict=True)]) for f in (2, 3)
        )
        places = torch.cat([torch.arange(length) for length in lengths])
        states = self.norm(self.subwords(subwords) + self.places(places) + self.shapes(shapes))
        states = functional.dropout(states, self.dropout, self.training)
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training and _HAS_BFLOAT16):
            for layer in self.layers:
                states = layer(states, lengths)
            vectors = self.word_norm(states[firsts] + states[lasts])
            thinned = functional.dropout(vectors, self.dropout, self.training)
            outputs = self.output(torch.cat([thinned, functional.gelu(self.hidden(thinned))], 1))
        return outputs.float(), vectors
