"""Crossovers for sparse graphs, which take whole regions from one parent or the other."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from likewise.arrays import Array, Ints
from likewise.kernels import kernel
from likewise.simeda.maxcut.graph import RoundedGraph, sparse_graph


def contract(
    graph: RoundedGraph, cut: Array, differs: Array, faint: float
) -> tuple[RoundedGraph, Ints]:
    """Fuse the vertices that move together into blocks, and give each vertex's block.

    A block is joined by edges heavier than `faint`, and lies wholly inside or outside `differs`. A
    cut of the blocks says which to flip, and weighs what those flips add to `cut`.
    """
    tails, heads = np.repeat(np.arange(graph.size), np.diff(graph.starts)), graph.neighbours
    joins = (np.abs(graph.weights) > faint) & (differs[tails] == differs[heads])
    bonds = sparse.coo_array((joins[joins], (tails[joins], heads[joins])), (graph.size,) * 2)
    count, blocks = connected_components(bonds, directed=False)
    between = blocks[tails] < blocks[heads]
    tails, heads, weights = tails[between], heads[between], graph.weights[between]
    gains = np.where(cut[tails] == cut[heads], weights, -weights)
    half = sparse.csr_array((gains, (blocks[tails], blocks[heads])), (count, count))
    return sparse_graph((half + half.T).astype(float)), blocks


@kernel
def take_better_parts(graph: RoundedGraph, cut: Array, other: Array) -> None:
    """Partition crossover: leave in `cut` one that is at least as good as it and as `other`.

    The vertices on which the two differ fall into connected regions. No edge joins two of these, so
    each is flipped or not on its own merit. The same goes for those on which they agree, since
    that is where `cut` differs from the complement of `other`.
    """
    size, _, starts, neighbours, weights, _ = graph
    differs = np.empty(size, np.int8)
    reached = np.empty(size, np.bool_)
    region = np.empty(size, np.int64)
    for i in range(size):
        differs[i], reached[i] = cut[i] ^ other[i], False
    for kind in (1, 0):
        for seed in range(size):
            if reached[seed] or differs[seed] != kind:
                continue
            region[0], reached[seed] = seed, True
            head, members, gain = 0, 1, 0
            while head < members:
                i = region[head]
                head += 1
                for edge in range(starts[i], starts[i + 1]):
                    j = neighbours[edge]
                    if differs[j] != kind:
                        gain += weights[edge] if cut[i] == cut[j] else -weights[edge]
                    elif not reached[j]:
                        region[members], reached[j] = j, True
                        members += 1
            if gain > 0:
                for member in range(members):
                    cut[region[member]] ^= 1
