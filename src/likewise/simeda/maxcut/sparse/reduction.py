"""Vertices with up to three edges are removed exactly: edges among their neighbours stand in.

Whatever the sides of its neighbours, such a vertex takes the better side for itself. What it then
adds to the cut is a constant plus a cut of the triangle of those neighbours.
"""

from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np

from likewise.arrays import Array, Floats, Ints
from likewise.kernels import kernel
from likewise.simeda.maxcut.sparse.graph import INDEX, SparseGraph

signed = cast(Callable[[int], int], np.int64)


class Reduction(NamedTuple):
    core: SparseGraph
    """Of the vertices that are left."""
    kept: Ints
    """Those vertices, by rising degree, which lets the processor foresee the length of a loop."""
    removed: Ints
    """In the order of their removal, rows of a vertex and its three neighbours then."""
    weights: Floats
    """Of its edges to those. A missing edge has weight 0."""

    def extended(self, cut: Array) -> Array:
        """The best cut of the whole graph that agrees with one of the core."""
        whole = np.zeros(len(self.kept) + len(self.removed), np.int8)
        whole[self.kept] = cut
        _put_back(self.removed, self.weights, whole)
        return whole


def reduced(graph: SparseGraph) -> Reduction:
    """Remove vertices until none is left that could go."""
    lists, removed, stars = _eliminate(graph)
    # A sweep stalls where a vertex follows its neighbour, as in a grid, so runs of 256 are mixed.
    vertices = np.arange(graph.size)
    mixed = vertices // 256 * 256 + vertices * 157 % 256
    kept = (lists.degrees * (graph.size + 256) + mixed).argsort()[len(removed) :]
    return Reduction(_gathered(lists, kept), kept, removed, stars)


class _Lists(NamedTuple):
    """A linked list of half-edges for each vertex. Halves 2e and 2e + 1 are edge e."""

    firsts: Ints
    nexts: Ints
    targets: Ints
    values: Floats
    """Of the edges: 0 for one that is gone."""
    degrees: Ints
    edges: Ints
    """Holds the number of edges so far."""


@kernel
def _eliminate(given: SparseGraph) -> tuple[_Lists, Ints, Floats]:
    """The graph that is left, and the removed vertices with their edges."""
    starts, heads, data = given
    size = len(starts) - 1
    room = len(heads) // 2 + 3 * size
    nexts, targets = np.empty(2 * room, np.int32), np.empty(2 * room, np.int32)
    degrees, count = np.zeros(size, np.int64), np.zeros(1, np.int64)
    graph = _Lists(np.full(size, -1), nexts, targets, np.zeros(room), degrees, count)
    firsts, values = graph.firsts, graph.values
    for a in range(size):
        for edge in range(starts[a], starts[a + 1]):
            if a < heads[edge] and data[edge] != 0:
                _append(graph, a, signed(heads[edge]), data[edge])
    removed, stars = np.empty((size, 4), np.int64), np.zeros((size, 3))
    is_gone, pending = np.zeros(size, np.bool_), np.empty(4 * size, np.int64)
    for vertex in range(size):
        pending[vertex] = vertex
    gone, waiting = 0, size
    while waiting:
        waiting -= 1
        vertex = pending[waiting]
        if is_gone[vertex] or degrees[vertex] > 3:
            continue
        is_gone[vertex], found, half = True, 0, firsts[vertex]
        for slot in range(4):
            removed[gone, slot] = vertex
        while half >= 0:
            if values[half >> 1] != 0:
                removed[gone, 1 + found], stars[gone, found] = targets[half], values[half >> 1]
                pending[waiting], values[half >> 1] = targets[half], 0.0
                degrees[targets[half]] -= 1
                found, waiting = found + 1, waiting + 1
            half = nexts[half]
        degrees[vertex] = 0
        for first in range(found):
            for second in range(first):
                u, v, w = stars[gone, first], stars[gone, second], stars[gone, 3 - first - second]
                weight = (abs(u - v + w) + abs(u - v - w) - abs(u + v + w) - abs(u + v - w)) / 4
                _add(graph, removed[gone, 1 + first], removed[gone, 1 + second], weight)
        gone += 1
    return graph, removed[:gone], stars[:gone]


@kernel
def _gathered(graph: _Lists, kept: Ints) -> SparseGraph:
    places, starts = np.empty(len(graph.firsts), INDEX), np.empty(len(kept) + 1, INDEX)
    starts[0] = 0
    for place, vertex in enumerate(kept):
        places[vertex], starts[place + 1] = place, starts[place] + graph.degrees[vertex]
    neighbours, weights, edge = np.empty(starts[-1], INDEX), np.empty(starts[-1]), 0
    for vertex in kept:
        half = graph.firsts[vertex]
        while half >= 0:
            if graph.values[half >> 1] != 0:
                neighbours[edge], weights[edge] = (
                    places[graph.targets[half]],
                    graph.values[half >> 1],
                )
                edge += 1
            half = graph.nexts[half]
    return SparseGraph(starts, neighbours, weights)


@kernel(_nrt=False)
def _append(graph: _Lists, a: int, b: int, weight: float) -> None:
    edge = graph.edges[0]
    graph.edges[0], graph.values[edge] = edge + 1, weight
    for half, tail, head in ((2 * edge, a, b), (2 * edge + 1, b, a)):
        graph.nexts[half], graph.targets[half], graph.firsts[tail] = graph.firsts[tail], head, half
        graph.degrees[tail] += 1


@kernel(_nrt=False)
def _add(graph: _Lists, a: int, b: int, weight: float) -> None:
    """Add to the edge between two vertices. It is looked for at the one with fewer."""
    if graph.degrees[a] > graph.degrees[b]:
        a, b = b, a
    half = graph.firsts[a]
    while half >= 0 and (graph.targets[half] != b or graph.values[half >> 1] == 0):
        half = graph.nexts[half]
    if half >= 0:
        graph.values[half >> 1] += weight
        graph.degrees[a] -= graph.values[half >> 1] == 0
        graph.degrees[b] -= graph.values[half >> 1] == 0
    elif weight != 0:
        _append(graph, a, b, weight)


@kernel
def _put_back(removed: Ints, weights: Floats, cut: Array) -> None:
    for row in range(len(removed) - 1, -1, -1):
        gain = 0.0
        for slot in range(3):
            gain += weights[row, slot] * (1 - 2 * cut[removed[row, 1 + slot]])
        cut[removed[row, 0]] = gain > 0
