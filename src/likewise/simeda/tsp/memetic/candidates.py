"""Candidate edges by α-nearness: how much heavier the minimum 1-tree gets if it must use one."""

from typing import NamedTuple

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.kernels import kernel
from likewise.simeda.tsp.memetic.graph import NODE, ROUNDING, Graph, unsigned, weigh_row
from likewise.simeda.tsp.memetic.one_tree import OneTree


class Candidates(NamedTuple):
    """A row for each node, by rising α."""

    nodes: Ints
    weights: Floats
    alphas: Floats


def alpha_scale(graph: Graph, candidates: Candidates) -> float:
    """A typical α of a node's last candidate: the unit in which the search thinks of weights."""
    # Roads closed by inf or by one huge cost say nothing of the others.
    alphas = candidates.alphas
    reach = np.where(alphas < graph.largest / 2, alphas, 0).max(axis=1)
    return float(np.sort(reach)[len(reach) // 2]) or ROUNDING * graph.largest


@kernel
def alpha_nearest(graph: Graph, tree: OneTree, count: int) -> Candidates:
    """Each node's `count` edges of least α."""
    size = len(graph.penalties)
    nodes, row = np.empty((size, count), NODE), np.empty(size)
    weights, alphas = np.empty((size, count)), np.empty((size, count))
    typical = np.inf
    for place in range(size):
        a = tree.nodes[place]
        weigh_row(graph, a, row)
        if graph.twins[a] >= 0:
            row[graph.twins[a]] = np.inf
        # A limit guessed from the nodes before spares most insertions.
        for limit in (1.5 * typical, np.inf):
            if _select(tree, place, row, limit, nodes, alphas) < limit:
                break
        typical = alphas[a, -1] if place == 0 else (typical + alphas[a, -1]) / 2
        for rank in range(count):
            weights[a, rank], alphas[a, rank] = row[nodes[a, rank]], max(alphas[a, rank], 0.0)
    return Candidates(nodes, weights, alphas)


@kernel(_nrt=False)
def _select(
    tree: OneTree, place: int, row: Floats, limit: float, nodes: Ints, alphas: Floats
) -> float:
    """Fill the row of the node at `place` with edges of α below `limit`. Returns the last α.

    An edge displaces the heaviest one on the tree's path between its ends. That weighs as much as
    the heaviest edge that Prim's algorithm took after one end, up to the other.
    """
    a = tree.nodes[place]
    for rank in range(nodes.shape[1]):
        alphas[a, rank] = limit
    limit = insert(nodes, alphas, a, tree.nodes[0], min(row[0] - tree.weights[0], limit))
    # Going outwards from `a` spreads ties over all nodes.
    displaced = -np.inf
    for other in range(place + 1, len(row)):
        b = tree.nodes[unsigned(other)]
        displaced = max(displaced, tree.weights[unsigned(other if place else 0)])
        if row[unsigned(b)] - displaced < limit:
            limit = insert(nodes, alphas, a, b, row[b] - displaced)
    displaced = -np.inf
    for other in range(place - 1, 0, -1):
        b = tree.nodes[unsigned(other)]
        displaced = max(displaced, tree.weights[unsigned(other + 1)])
        if row[unsigned(b)] - displaced < limit:
            limit = insert(nodes, alphas, a, b, row[b] - displaced)
    return limit


@kernel(_nrt=False)
def insert(nodes: Ints, keys: Floats, a: int, b: int, key: float) -> float:
    """Put `b` into the sorted row of `a`, whose last entry drops out. Returns the new last key."""
    rank = nodes.shape[1] - 1
    while rank > 0 and key < keys[a, rank - 1]:
        nodes[a, rank], keys[a, rank] = nodes[a, rank - 1], keys[a, rank - 1]
        rank -= 1
    nodes[a, rank], keys[a, rank] = b, key
    return keys[a, -1]
