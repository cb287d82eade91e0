"""A sparse graph for kernels, and its contraction."""

from typing import NamedTuple

import numpy as np

from likewise.arrays import Array, Floats, Ints
from likewise.kernels import kernel

INDEX = np.uint32
"""Kernels do not test an unsigned index for being negative."""


class SparseGraph(NamedTuple):
    """Vertex v has the edges from `starts[v]` up to `starts[v + 1]`. Each is there both ways."""

    starts: Ints
    neighbours: Ints
    weights: Floats

    @property
    def size(self) -> int:
        return len(self.starts) - 1


@kernel
def restless(graph: SparseGraph, cut: Array) -> int:
    """How many vertices would gain by a flip."""
    count = 0
    for vertex in range(len(cut)):
        gain = magnitude = 0.0
        for edge in range(graph.starts[vertex], graph.starts[vertex + 1]):
            is_uncut = cut[vertex] == cut[graph.neighbours[edge]]
            gain += graph.weights[edge] * (2 * int(is_uncut) - 1)
            magnitude += abs(graph.weights[edge])
        count += gain > 1e-12 * magnitude
    return count


@kernel
def contracted(graph: SparseGraph, cut: Array, marks: Array) -> tuple[SparseGraph, Ints]:
    """Fuse neighbours with equal marks into blocks, and give each vertex's block.

    A cut of the blocks says which to flip, and weighs what those flips add to `cut`.
    """
    starts, neighbours, weights = graph
    size = len(cut)
    blocks, members, firsts = (
        np.empty(size, INDEX),
        np.empty(size, INDEX),
        np.empty(size + 1, INDEX),
    )
    for vertex in range(size):
        blocks[vertex] = size
    count = found = 0
    for seed in range(size):
        if blocks[seed] < size:
            continue
        firsts[count], members[found], blocks[seed] = found, seed, count
        head, found = found, found + 1
        while head < found:
            for edge in range(starts[members[head]], starts[members[head] + 1]):
                other = neighbours[edge]
                if blocks[other] == size and marks[other] == marks[seed]:
                    members[found], blocks[other] = other, count
                    found += 1
            head += 1
        count += 1
    firsts[count] = size

    new_starts, heads, sums = (
        np.empty(count + 1, INDEX),
        np.empty_like(neighbours),
        np.empty_like(weights),
    )
    # Where the edge to each block was last written. Before this block's start, that is not its own.
    slots, filled = np.full(count, -1), 0
    for block in range(count):
        new_starts[block] = filled
        for vertex in members[firsts[block] : firsts[block + 1]]:
            for edge in range(starts[vertex], starts[vertex + 1]):
                other = blocks[neighbours[edge]]
                if other == block:
                    continue
                if slots[other] < new_starts[block]:
                    slots[other], heads[filled], sums[filled] = filled, other, 0.0
                    filled += 1
                is_uncut = cut[vertex] == cut[neighbours[edge]]
                sums[slots[other]] += weights[edge] if is_uncut else -weights[edge]
    new_starts[count] = filled
    return SparseGraph(new_starts, heads[:filled], sums[:filled]), blocks
