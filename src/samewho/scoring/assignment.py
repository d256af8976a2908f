"""The weight of the best one-to-one alignment in a sparse table of similarities, as CEAF needs it."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components, dijkstra, maximum_bipartite_matching

Indices = NDArray[np.intp]
Weights = NDArray[np.float64]

# A component with more cells than this (32 MB) is solved without a dense matrix.
_DENSE_CELLS = 4_000_000
# Shortcuts repeat while a round removes this share of the edges, which keeps their total cost near linear.
_PROGRESS = 0.02
# The sparse solver counts in whole multiples of 1 / _PRECISION, so that it can test its sums for equality.
_PRECISION = 2.0**30


class _Edges(NamedTuple):
    rows: Indices
    columns: Indices
    weights: Weights

    def select(self, which: NDArray[np.bool_] | Indices) -> Self:
        return type(self)(self.rows[which], self.columns[which], self.weights[which])

    def renumbered(self) -> Self:
        rows, columns = (np.unique(ends, return_inverse=True)[1] for ends in (self.rows, self.columns))
        return type(self)(rows, columns, self.weights)


def best_alignment_weight(rows: Indices, columns: Indices, weights: Weights) -> float:
    """The largest sum of positive `weights` that uses no row and no column twice. Each cell is given once.

    A few wrong links join most chains of a corpus-wide clustering into one component, so two exact shortcuts come
    first. They settle the plain cases, and what is left falls apart into small components.
    """
    edges, total = _Edges(rows, columns, weights), 0.0
    while before := len(edges.weights):
        for shortcut in (_fold_leaves, _fold_leaves, _take_dominant):
            if len(edges.weights):
                gained, edges = shortcut(edges)
                total += gained
                edges = _Edges(edges.columns, edges.rows, edges.weights)
        if len(edges.weights) > (1 - _PROGRESS) * before:
            return total + sum(map(_solve, _components(edges.renumbered())))
    return total


def _fold_leaves(edges: _Edges) -> tuple[float, _Edges]:
    """A row can always fall back on a column that no other row wants: bank that, and keep what its edges add to it."""
    leaves = edges.select(np.bincount(edges.columns)[edges.columns] == 1)
    fallback = np.zeros(edges.rows.max() + 1)
    np.maximum.at(fallback, leaves.rows, leaves.weights)
    gains = edges.weights - fallback[edges.rows]
    return float(fallback.sum()), edges._replace(weights=gains).select(gains > 0)


def _take_dominant(edges: _Edges) -> tuple[float, _Edges]:
    """An edge worth the best other edges of its row and its column together is part of a best alignment."""
    rivals = _best_other(edges.rows, edges.weights) + _best_other(edges.columns, edges.weights)
    taken = edges.select(edges.weights >= rivals)
    free = ~np.isin(edges.rows, taken.rows) & ~np.isin(edges.columns, taken.columns)
    return float(taken.weights.sum()), edges.select(free)


def _best_other(ends: Indices, weights: Weights) -> Weights:
    """For one heaviest edge at each end, the weight of the next heaviest there; for the other edges, infinity."""
    order = np.lexsort((-weights, ends))
    same_end = ends[order][1:] == ends[order][:-1]
    runner_up = np.append(np.where(same_end, weights[order][1:], 0.0), 0.0)
    result = np.empty_like(weights)
    result[order] = np.where(np.append(False, same_end), np.inf, runner_up)
    return result


def _components(edges: _Edges) -> list[_Edges]:
    height = edges.rows.max() + 1
    size = height + edges.columns.max() + 1
    graph = coo_array((edges.weights, (edges.rows, edges.columns + height)), shape=(size, size))
    labels = connected_components(graph, directed=False)[1][edges.rows]
    order = np.argsort(labels, kind="stable")
    return [edges.select(part).renumbered() for part in np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)]


def _solve(edges: _Edges) -> float:
    height, width = int(edges.rows.max()) + 1, int(edges.columns.max()) + 1
    if height * width > _DENSE_CELLS:
        return _solve_sparse(edges, height, width)
    matrix = np.zeros((height, width))
    matrix[edges.rows, edges.columns] = edges.weights
    return float(matrix[linear_sum_assignment(matrix, maximize=True)].sum())


def _solve_sparse(edges: _Edges, height: int, width: int) -> float:
    """The Hungarian method, with all free rows searching at once.

    SciPy's own sparse solver searches for one row at a time, which is quadratic on a response near to chance.
    Any row or column may stay alone, so the graph is joined to its mirror image, in which each has its own copy.
    """
    size = height + width
    gains = np.rint(edges.weights * _PRECISION)
    rows = np.concatenate([edges.rows, height + edges.columns, np.arange(size)])
    columns = np.concatenate([edges.columns, width + edges.rows, width + np.arange(height), np.arange(width)])
    gains = np.concatenate([gains, gains, np.zeros(size)])
    slack = gains.max() - gains
    while True:
        tight = np.flatnonzero(slack == 0)
        graph = csr_array((np.ones(len(tight)), (rows[tight], columns[tight])), shape=(size, size))
        partner = maximum_bipartite_matching(graph, perm_type="row")
        if (partner >= 0).all():
            return float(gains[partner[columns] == rows].sum() / (2 * _PRECISION))
        # A path that reaches a matched column goes on from its row; a free column is a node of its own.
        targets = np.where(partner >= 0, partner, size + np.arange(size))[columns]
        paths = csr_array((slack, (rows, targets)), shape=(2 * size, 2 * size))
        distance = dijkstra(paths, indices=np.setdiff1d(np.arange(size), partner), min_only=True)
        distance = np.minimum(distance, distance[np.isfinite(distance)].max())
        slack += distance[rows] - distance[targets]
        rows, columns = columns, rows
