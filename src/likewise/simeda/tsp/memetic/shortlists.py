"""The edges that the local search may add."""

from typing import NamedTuple

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.kernels import kernel
from likewise.simeda.tsp.memetic.candidates import Candidates, insert
from likewise.simeda.tsp.memetic.graph import NODE, Graph, edge_weights, weight
from likewise.simeda.tsp.network import FIXED

_PORTAL_EDGES = 6
_MAX_HEAVY_EDGES = 200


class Shortlist(NamedTuple):
    """A row for each node, by rising weight. A weight of inf ends it."""

    nodes: Ints
    weights: Floats


@kernel
def shortlist(candidates: Candidates, gap: float) -> Shortlist:
    """The candidates that can be in a tour at most `gap` heavier than the minimum 1-tree."""
    size, count = candidates.nodes.shape
    nodes, weights = np.empty((size, count + 1), NODE), np.empty((size, count + 1))
    for a in range(size):
        for rank in range(count + 1):
            nodes[a, rank], weights[a, rank] = a, np.inf
        for rank in range(count):
            if candidates.alphas[a, rank] <= gap:
                insert(nodes, weights, a, candidates.nodes[a, rank], candidates.weights[a, rank])
    return Shortlist(nodes, weights)


def with_portals(graph: Graph, near: Shortlist, tour: Ints) -> Shortlist:
    """A shortlist that also links the ends of a tour's heaviest edges to each other.

    In tight clusters nearly all candidates stay inside. These edges let the search change the order
    of the clusters.
    """
    count = min(len(graph.costs) // 8 + 1, _MAX_HEAVY_EDGES)
    heaviest = np.argsort(edge_weights(graph, tour), kind="stable")[-count:]
    columns = np.arange(near.nodes.shape[1] + _PORTAL_EDGES)
    nodes, weights = (
        near.nodes.take(columns, 1, mode="clip"),
        near.weights.take(columns, 1, mode="clip"),
    )
    _link_portals(graph, np.union1d(tour[heaviest], tour[heaviest - 1]), nodes, weights)
    return Shortlist(nodes, weights)


@kernel
def _link_portals(graph: Graph, portals: Ints, nodes: Ints, weights: Floats) -> None:
    for a in portals:
        for b in portals:
            edge = weight(graph, a, b)
            is_new = a != b
            for rank in range(nodes.shape[1]):
                is_new &= nodes[a, rank] != b
            if is_new and FIXED < edge < weights[a, -2]:
                insert(nodes, weights, a, b, edge)
                weights[a, -1] = np.inf
