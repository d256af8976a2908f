"""The networks' layers, on a matrix product in which each row's result depends on that row alone, to the last bit.

BLAS does not promise that: its rounding changes with a row's place in the matrix and with the number of threads.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from samewho.language.forward.compiled import Intrinsic, kernel

Floats = NDArray[np.float32]

# A tile of 6 by 16 sums fills 12 of AVX2's 16 registers, which leaves room for the operands.
TILE_ROWS = 6
PANEL = 16
# Rows whose inputs and outputs stay in the CPU's cache while every panel of weights passes over them.
BLOCK = 4 * TILE_ROWS
_CACHE_LINE = 64
_VARIANCE_FLOOR = 1e-8


def _powers(count: int) -> NDArray[np.float64]:
    """Evaluates a polynomial with this many coefficients at five points and at infinity."""
    # Points near 1 and -1, in reciprocal pairs, round less than the textbook's 0, ±1, ±2.
    return np.vstack([np.vander([0, 2 / 3, -2 / 3, 3 / 2, -3 / 2], count, increasing=True), np.eye(count)[-1]])


# Winograd's minimal filtering F(4, 3): a window of 3 gives a run of 4 outputs from 6 products, where 12 is plain.
WINDOW, RUN, POINTS = 3, 4, 6
_FROM_INPUTS = np.linalg.inv(_powers(POINTS)).T.astype(np.float32, order="C")
_TO_OUTPUTS = _powers(RUN).T.astype(np.float32, order="C")


def _aligned(*shape: int) -> Floats:
    """An empty array that begins on a cache line, so that no vector load straddles two."""
    size = 4 * math.prod(shape)
    raw = np.empty(size + _CACHE_LINE, np.uint8)
    start = -raw.ctypes.data % _CACHE_LINE
    return raw[start : start + size].view(np.float32).reshape(shape)


def _pack(weights: Floats) -> Floats:
    """(outputs, inputs) as (panels, inputs, PANEL), which is the order in which a tile reads them."""
    padded = np.pad(weights, ((0, -len(weights) % PANEL), (0, 0)))
    panels = _aligned(len(padded) // PANEL, weights.shape[1], PANEL)
    panels[:] = padded.reshape(-1, PANEL, weights.shape[1]).transpose(0, 2, 1)
    return panels


class Linear:
    def __init__(self, weights: Floats, bias: Floats | None = None) -> None:
        self.panels = _pack(weights)
        self.bias = np.zeros(len(weights), np.float32) if bias is None else bias

    def __call__(self, rows: Floats) -> Floats:
        if rows.shape[1] != self.panels.shape[1]:
            raise ValueError(f"a layer for {self.panels.shape[1]} inputs was given {rows.shape[1]}")
        out = np.empty((len(rows), len(self.panels) * PANEL), np.float32)
        _linear(np.ascontiguousarray(rows), self.panels, self.bias, out)
        return out[:, : len(self.bias)]


class Maxout:
    """A maxout layer of three pieces and the layer normalisation after it. Weights are (width, pieces, inputs)."""

    def __init__(self, weights: Floats, bias: Floats, gain: Floats, shift: Floats) -> None:
        self.linear = Linear(weights.transpose(1, 0, 2).reshape(bias.size, -1))
        self.bias, self.gain, self.shift = bias.T.copy(), gain.copy(), shift.copy()

    def __call__(self, rows: Floats) -> Floats:
        out = np.empty((len(rows), len(self.gain)), np.float32)
        _pool(np.ascontiguousarray(self.linear(rows)), self.bias, self.gain, self.shift, out)
        return out


class Convolution:
    """Adds to each row a `Maxout` of it and its two neighbours. Rounding depends on the row's place in the input."""

    def __init__(self, weights: Floats, bias: Floats, gain: Floats, shift: Floats) -> None:
        taps = weights.transpose(1, 0, 2).reshape(bias.size, WINDOW, len(gain))
        at_points = np.tensordot(_powers(WINDOW), taps, (1, 1)).astype(np.float32)
        self.panels = _pack(at_points.reshape(-1, len(gain))).reshape(POINTS, bias.size // PANEL, len(gain), PANEL)
        self.bias, self.gain, self.shift = bias.T.copy(), gain.copy(), shift.copy()

    def __call__(self, rows: Floats) -> Floats:
        """The result lacks the first and the last row."""
        if rows.shape[1] != len(self.gain):
            raise ValueError(f"a layer for {len(self.gain)} inputs was given {rows.shape[1]}")
        out = np.empty((len(rows) - WINDOW + 1, len(self.gain)), np.float32)
        inputs = np.empty((POINTS, BLOCK, len(self.gain)), np.float32)
        products = np.empty((POINTS, BLOCK, self.bias.size), np.float32)
        scores = np.empty((RUN, self.bias.size), np.float32)
        _convolve(rows, self.panels, self.bias, self.gain, self.shift, inputs, products, scores, out)
        out += rows[1:-1]
        return out


def _emit_tile(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    """LLVM code for `_tile`. Numba does not keep sums in vector registers by itself."""
    from llvmlite import ir  # type: ignore[import-untyped]
    from numba.core import cgutils

    rows, panels, out = (context.make_array(signature.args[n])(context, builder, arguments[n]) for n in range(3))
    panel, first, count = arguments[3:]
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
    inputs = [row_of(rows, builder.add(first, offset)) for offset in offsets]
    sums = [cgutils.alloca_once_value(builder, zeros) for _ in offsets]  # type: ignore[no-untyped-call]
    depth = builder.extract_value(panels.shape, 1)
    with cgutils.for_range(builder, depth) as loop:
        weights = builder.load(vector_at(panels.data, builder.add(builder.mul(panel, depth), loop.index)), align=4)
        for row, total in zip(inputs, sums, strict=True):
            value = builder.insert_element(zeros, builder.load(builder.gep(row, [loop.index])), ir.IntType(32)(0))
            spread = builder.shuffle_vector(value, zeros, lanes)
            builder.store(builder.call(multiply_add, [spread, weights, builder.load(total)]), total)
    for offset, total in zip(offsets, sums, strict=True):
        builder.store(builder.load(total), vector_at(row_of(out, builder.add(first, offset)), panel), align=4)


@Intrinsic
def _tile(_: Any, rows: Any, panels: Any, out: Any, panel: Any, first: Any, count: Any) -> Any:
    """Multiplies up to TILE_ROWS of the `count` rows from `first` on by one panel, into the same rows of `out`."""
    from numba import types

    if all(array.layout == "C" and array.dtype == types.float32 for array in (rows, panels, out)):
        return types.void(rows, panels, out, *[types.intp] * 3), _emit_tile
    return None


@kernel(2, 3, 1, 2)
def _linear(rows: Floats, panels: Floats, bias: Floats, out: Floats) -> None:
    for first in range(0, len(out), BLOCK):
        last = min(first + BLOCK, len(out))
        for panel in range(len(panels)):
            for row in range(first, last, TILE_ROWS):
                _tile(rows, panels, out, panel, row, last - row)
        for row in range(first, last):
            for column in range(len(bias)):
                out[row, column] += bias[column]


@kernel(2, 2, 1, 1, 2)
def _pool(scores: Floats, bias: Floats, gain: Floats, shift: Floats, out: Floats) -> None:
    """The best of each unit's pieces, normalised along the row."""
    width = len(gain)
    for row in range(len(out)):
        mean = variance = np.float32(0)
        first, second, third = scores[row], scores[row, width:], scores[row, 2 * width :]
        for unit in range(width):
            best = max(first[unit] + bias[0, unit], second[unit] + bias[1, unit])
            best = max(best, third[unit] + bias[2, unit])
            out[row, unit] = best
        for unit in range(width):
            mean += out[row, unit]
        mean /= np.float32(width)
        for unit in range(width):
            variance += (out[row, unit] - mean) * (out[row, unit] - mean)
        scale = np.float32(1 / math.sqrt(variance / width + _VARIANCE_FLOOR))
        for unit in range(width):
            out[row, unit] = (out[row, unit] - mean) * scale * gain[unit] + shift[unit]


@kernel(2, 4, 2, 1, 1, 3, 3, 2, 2)
def _convolve(
    rows: Floats,
    panels: Floats,
    bias: Floats,
    gain: Floats,
    shift: Floats,
    inputs: Floats,
    products: Floats,
    scores: Floats,
    out: Floats,
) -> None:
    for first in range(0, len(out), BLOCK * RUN):
        runs = min(BLOCK, (len(out) - first + RUN - 1) // RUN)
        for run in range(runs):
            for point in range(POINTS):
                for unit in range(rows.shape[1]):
                    total = np.float32(0)
                    for step in range(POINTS):
                        total += _FROM_INPUTS[point, step] * rows[min(first + run * RUN + step, len(rows) - 1), unit]
                    inputs[point, run, unit] = total
        for point in range(POINTS):
            source, weights, target = inputs[point], panels[point], products[point]
            for panel in range(len(weights)):
                for run in range(0, runs, TILE_ROWS):
                    _tile(source, weights, target, panel, run, runs - run)
        for run in range(runs):
            for step in range(RUN):
                for unit in range(scores.shape[1]):
                    total = np.float32(0)
                    for point in range(POINTS):
                        total += _TO_OUTPUTS[step, point] * products[point, run, unit]
                    scores[step, unit] = total
            _pool(scores, bias, gain, shift, out[first + run * RUN : first + (run + 1) * RUN])
