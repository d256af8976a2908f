"""Balanced graph partitioning with METIS, on the graph that joins every item to a sample."""

from types import ModuleType

import numpy as np
from scipy.sparse import csr_array

from samewho.core import SamewhoError
from samewho.entities.bisection import Items, Matrix

# METIS takes whole numbers as weights.
_WEIGHT_SCALE = 10_000
# The thousandths by which a part may exceed an equal share. Entities are far from equal in size, so each is tried.
_IMBALANCES = (30, 300, 600, 900)


def pymetis() -> ModuleType:
    try:
        import pymetis
    except ImportError as error:
        raise SamewhoError('method="metis" needs PyMetis; install it with: pip install "samewho[metis]"') from error
    return pymetis


def normalised_cut(graph: "csr_array[np.float64]", labels: Items) -> float:
    """The share of each part's edges that leaves it, summed over the parts."""
    edges = graph.tocoo()
    source = labels[edges.row]
    leaving = np.bincount(source, edges.data * (source != labels[edges.col]))
    return float((leaving / np.maximum(np.bincount(source, edges.data), 1)).sum())


def partition(chosen: Items, columns: Matrix, parts: int, random: np.random.Generator) -> Items:
    """A part for each row of `columns`, which holds every item's similarity to the items at `chosen`."""
    metis, count = pymetis(), len(columns)
    # A pair with nothing in common keeps the lightest edge, since METIS partitions a connected graph best.
    weights = np.rint(columns * _WEIGHT_SCALE) + 1
    weights[chosen, np.arange(len(chosen))] = 0
    rows, places = np.nonzero(weights)
    graph = csr_array((weights[rows, places], (rows, chosen[places])), shape=(count, count))
    graph = csr_array(graph.maximum(graph.T))
    adjacency = metis.CSRAdjacency(graph.indptr.astype(np.int64), graph.indices.astype(np.int64))
    found = []
    # With more parts, an uneven first cut can leave a side too few items, and METIS complains on standard output.
    for imbalance in _IMBALANCES if parts == 2 else _IMBALANCES[:1]:
        options = metis.Options(seed=int(random.integers(1 << 31)), ufactor=imbalance)
        cut = metis.part_graph(parts, adjacency, eweights=graph.data.astype(np.int64), options=options, recursive=True)
        found.append(np.array(cut.vertex_part, np.intp))
    return min(found, key=lambda labels: (-len(np.unique(labels)), normalised_cut(graph, labels)))
