"""Dense layers in which each row's result depends on that row alone, to the last bit.

BLAS does not promise that: its rounding changes with a row's place in the matrix and with the number of threads.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from samewho.language.forward.compiled import compiled

Floats = NDArray[np.float32]

# A tile of 6 by 16 sums fills 12 of AVX2's 16 registers, which leaves room for the operands.
TILE_ROWS = 6
PANEL = 16
# Rows whose inputs and outputs stay in the CPU's cache while every panel of weights passes over them.
BLOCK = 8 * TILE_ROWS
_CACHE_LINE = 64
_VARIANCE_FLOOR = 1e-8


def aligned(*shape: int) -> Floats:
    """An empty array that begins on a cache line, so that no vector load straddles two."""
    size = 4 * int(np.prod(shape))
    raw = np.empty(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(np.float32).reshape(shape)


def pack(weights: Floats) -> Floats:
    """(outputs, inputs) as (panels, inputs, PANEL), which is the order in which a tile reads them."""
    padded = np.pad(weights, ((0, -len(weights) % PANEL), (0, 0)))
    panels = aligned(len(padded) // PANEL, weights.shape[1], PANEL)
    panels[:] = padded.reshape(-1, PANEL, weights.shape[1]).transpose(0, 2, 1)
    return panels


class Linear:
    def __init__(self, weights: Floats, bias: Floats | None = None) -> None:
        self.panels = pack(weights)
        self.bias = np.zeros(len(weights), np.float32) if bias is None else bias

    def __call__(self, rows: Floats) -> Floats:
        if rows.shape[1] != self.panels.shape[1]:
            raise ValueError(f"a layer for {self.panels.shape[1]} inputs was given {rows.shape[1]}")
        out = np.empty((len(rows), len(self.panels) * PANEL), np.float32)
        _linear(np.ascontiguousarray(rows), self.panels, self.bias, out)
        return out[:, : len(self.bias)]


@dataclass(frozen=True)
class Maxout:
    """A maxout layer and the layer normalisation after it."""

    panels: Floats
    # (pieces, width), as the panels' outputs are ordered.
    bias: Floats
    gain: Floats
    shift: Floats

    @classmethod
    def of(cls, weights: Floats, bias: Floats, gain: Floats, shift: Floats) -> "Maxout":
        """From Thinc's weights, which are (width, pieces, inputs)."""
        return cls(pack(weights.transpose(1, 0, 2).reshape(bias.size, -1)), bias.T.copy(), gain.copy(), shift.copy())

    def __call__(self, rows: Floats) -> Floats:
        return self._apply(rows, 1)

    def convolve(self, rows: Floats) -> Floats:
        """Each row but the first and the last, plus this layer's output for it and its two neighbours."""
        out = self._apply(rows, 3)
        out += rows[1:-1]
        return out

    def _apply(self, rows: Floats, window: int) -> Floats:
        if rows.shape[1] * window != self.panels.shape[1]:
            raise ValueError(f"a layer for {self.panels.shape[1]} inputs was given {rows.shape[1] * window}")
        out = np.empty((len(rows) - window + 1, len(self.gain)), np.float32)
        scratch = np.empty((BLOCK, len(self.panels) * PANEL), np.float32)
        _maxout(rows, self.panels, self.bias, self.gain, self.shift, scratch, out)
        return out


def _emit_tile(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    """LLVM code for `_tile`. Numba does not keep sums in vector registers by itself."""
    rows, panels, out = (context.make_array(signature.args[n])(context, builder, arguments[n]) for n in range(3))
    panel, source, target, count = arguments[3:]
    vector = ir.VectorType(ir.FloatType(), PANEL)
    zeros, lanes = ir.Constant(vector, None), ir.Constant(ir.VectorType(ir.IntType(32), PANEL), None)
    multiply_add = cgutils.get_or_insert_function(  # type: ignore[no-untyped-call]
        builder.module, ir.FunctionType(vector, [vector] * 3), f"llvm.fmuladd.v{PANEL}f32"
    )

    def row_of(array: Any, row: Any) -> Any:
        return builder.gep(array.data, [builder.mul(row, builder.extract_value(array.shape, 1))])

    def vector_at(pointer: Any, index: Any) -> Any:
        return builder.gep(builder.bitcast(pointer, vector.as_pointer()), [index])

    # A short tile repeats its last row, so that every row goes through the same instructions.
    last = builder.sub(count, count.type(1))
    offsets = [
        builder.select(builder.icmp_signed("<", last, last.type(n)), last, last.type(n)) for n in range(TILE_ROWS)
    ]
    inputs = [row_of(rows, builder.add(source, offset)) for offset in offsets]
    sums = [cgutils.alloca_once_value(builder, zeros) for _ in offsets]  # type: ignore[no-untyped-call]
    depth = builder.extract_value(panels.shape, 1)
    with cgutils.for_range(builder, depth) as loop:
        weights = builder.load(vector_at(panels.data, builder.add(builder.mul(panel, depth), loop.index)), align=4)
        for row, total in zip(inputs, sums, strict=True):
            value = builder.insert_element(zeros, builder.load(builder.gep(row, [loop.index])), ir.IntType(32)(0))
            spread = builder.shuffle_vector(value, zeros, lanes)
            builder.store(builder.call(multiply_add, [spread, weights, builder.load(total)]), total)
    for offset, total in zip(offsets, sums, strict=True):
        builder.store(builder.load(total), vector_at(row_of(out, builder.add(target, offset)), panel), align=4)


def _type_tile(_: Any, rows: Any, panels: Any, out: Any, panel: Any, source: Any, target: Any, count: Any) -> Any:
    """Multiplies up to TILE_ROWS of `count` rows from `source` on by one panel, into `out` from row `target` on."""
    if all(array.layout == "C" and array.dtype == types.float32 for array in (rows, panels, out)):
        return types.void(rows, panels, out, *[types.intp] * 4), _emit_tile
    return None


_tile: Any = intrinsic(_type_tile)


@compiled
def _linear(rows: Floats, panels: Floats, bias: Floats, out: Floats) -> None:
    for first in range(0, len(out), BLOCK):
        last = min(first + BLOCK, len(out))
        for panel in range(len(panels)):
            for row in range(first, last, TILE_ROWS):
                _tile(rows, panels, out, panel, row, row, last - row)
        for row in range(first, last):
            for column in range(len(bias)):
                out[row, column] += bias[column]


@compiled
def _maxout(
    rows: Floats, panels: Floats, bias: Floats, gain: Floats, shift: Floats, scratch: Floats, out: Floats
) -> None:
    """Panels that are deeper than a row is wide read on into the next rows, which makes a window without a copy."""
    pieces, width = bias.shape
    for first in range(0, len(out), BLOCK):
        count = min(BLOCK, len(out) - first)
        for panel in range(len(panels)):
            for row in range(0, count, TILE_ROWS):
                _tile(rows, panels, scratch, panel, first + row, row, count - row)
        for row in range(count):
            best = out[first + row]
            for column in range(width):
                best[column] = scratch[row, column] + bias[0, column]
            for piece in range(1, pieces):
                scores = scratch[row, piece * width :]
                for column in range(width):
                    best[column] = max(best[column], scores[column] + bias[piece, column])
            mean = variance = np.float32(0)
            for column in range(width):
                mean += best[column]
            mean /= np.float32(width)
            for column in range(width):
                variance += (best[column] - mean) * (best[column] - mean)
            scale = np.float32((variance / width + _VARIANCE_FLOOR) ** -0.5)
            for column in range(width):
                best[column] = (best[column] - mean) * scale * gain[column] + shift[column]
