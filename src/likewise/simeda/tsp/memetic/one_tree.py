"""The minimum 1-tree: a spanning tree of all nodes but node 0, plus two edges at node 0.

Every tour is a 1-tree, so none weighs less.
"""

from typing import NamedTuple

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.kernels import kernel
from likewise.simeda.tsp.memetic.graph import NODE, Graph, unsigned, weigh_row
from likewise.simeda.tsp.network import FIXED


class OneTree(NamedTuple):
    """A minimum 1-tree."""

    nodes: Ints
    """Node 0, then the others in the order in which Prim's algorithm joined them."""
    weights: Floats
    """Of the edge that joined each of `nodes`; for node 0, of the heavier of its two."""
    weight: float
    """Of all its edges, other than those between twins."""


@kernel
def two_lightest(row: Floats) -> tuple[float, float]:
    """The least two of some weights, in order."""
    lightest = second = np.inf
    for index in range(len(row)):
        lightest, second = min(lightest, row[index]), min(second, max(lightest, row[index]))
    return lightest, second


@kernel
def minimum_one_tree(graph: Graph) -> OneTree:
    """Prim's algorithm over all edges."""
    size = len(graph.penalties)
    nodes, weights, row = np.empty(size, NODE), np.empty(size), np.empty(size)
    for node in range(size):
        nodes[node], weights[node] = node, np.inf
    weigh_row(graph, 0, row)
    lightest, weights[0] = two_lightest(row)
    total = weights[0] + (lightest if lightest > FIXED else 0.0)
    for joined in range(2, size):
        weigh_row(graph, nodes[joined - 1], row)
        outside, distances = nodes[joined:], weights[joined:]
        nearest, lightest = 0, np.inf
        for place in range(len(outside)):
            distances[place] = min(distances[place], row[unsigned(outside[place])])
            if distances[place] < lightest:
                nearest, lightest = place, distances[place]
        outside[0], outside[nearest] = outside[nearest], outside[0]
        distances[0], distances[nearest] = lightest, distances[0]
        if lightest > FIXED:
            total += lightest
    return OneTree(nodes, weights, total)
