"""Held and Karp's bound for many points, and the penalties that give it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from likewise.arrays import Floats, Ints
from likewise.simeda.tsp.distances import Points
from likewise.simeda.tsp.memetic.ascent import ascend
from likewise.simeda.tsp.memetic.graph import NODE
from likewise.simeda.tsp.network import FIXED, NOWHERE, Network
from likewise.simeda.tsp.regions.spanning import box_order, spanning_edges

_NEIGHBOURS = 7
_ASCENTS = (np.geomspace(0.3, 0.1, 40), np.geomspace(0.2, 0.03, 40), np.geomspace(0.08, 0.003, 60))
"""The step lengths of each, in units of a node's distance from its neighbours."""


class Bound(NamedTuple):
    length: float
    penalties: Floats


def near_edges(network: Network) -> Ints:
    """Rows of two nodes, of which one is among the other's nearest."""
    nodes = np.flatnonzero(network.arrivals != NOWHERE)
    coordinates = network.costs[0][network.arrivals[nodes]]
    ranks = list(range(1, 1 + min(_NEIGHBOURS + 1, len(nodes))))
    heads = nodes[KDTree(coordinates).query(coordinates, ranks)[1]].ravel()
    return _distinct(np.column_stack([nodes.repeat(len(ranks)), heads]), len(network))


def held_karp(
    network: Network,
    near: Ints,
    tour: Ints,
    inherited: Floats | None,
    should_stop: Callable[[], bool],
) -> Bound:
    """Ascend on a few edges. The minimum 1-tree over all gives the bound, and adds its own."""
    size = len(network)
    order = 1 + box_order(network.costs[0][network.arrivals[1:]])
    penalties = np.zeros(size) if inherited is None else inherited
    lengths = network.legs(*near.T).repeat(2)
    scales = np.bincount(near.ravel(), lengths, size) / np.bincount(near.ravel(), None, size).clip(
        1
    )
    scales[scales == 0] = np.median(scales) or scales.mean() or 1.0
    edges = np.concatenate([near, np.column_stack([tour, np.roll(tour, -1)])])
    if network.arrivals[0] == NOWHERE:
        # Any node may end the route. The likeliest are the loneliest.
        lonely = scales.argsort(kind="stable")[-100:]
        edges = np.concatenate([edges, np.column_stack([0 * lonely, lonely])])
    best = Bound(-np.inf, penalties)
    for steps in (*(_ASCENTS if inherited is None else _ASCENTS[-1:]), None):
        if should_stop():
            break
        tree = _one_tree(network, order, penalties)
        excess = np.bincount(tree.ravel(), minlength=size) - 2 + (network.twins >= 0)
        length = float(network.legs(*tree.T).sum() + (excess * penalties).sum())
        if length > best.length:
            best = Bound(length, penalties)
        if steps is not None and not should_stop():
            edges = _distinct(np.concatenate([edges, tree]), size)
            weights = network.legs(*edges.T) + penalties[edges].sum(axis=1)
            weights[network.twins[edges[:, 0]] == edges[:, 1]] = FIXED
            penalties = penalties + ascend(edges, weights, scales, steps)
    return best


def _one_tree(network: Network, order: Ints, penalties: Floats) -> Ints:
    """Its edges, other than those between twins. `order` has all nodes but node 0."""
    assert isinstance(network.costs, Points)
    (coordinates, metric), twins = network.costs, network.twins
    places = np.zeros(len(network), NODE)
    places[order] = np.arange(len(order))
    tied = order[twins[order] > order]
    pairs = np.column_stack([places[tied], places[twins[tied]]])
    inner = spanning_edges(metric, coordinates[network.arrivals[order]], penalties[order], pairs)
    others = order[order != twins[0]]
    weights = network.legs(0 * others, others) + penalties[others]
    ends = others[weights.argpartition(1)[: 1 + (twins[0] < 0)]]
    return np.concatenate([order[inner], np.column_stack([0 * ends, ends])])


def _distinct(edges: Ints, size: int) -> Ints:
    """Each undirected edge once, and no loop."""
    keys = np.sort(edges.min(axis=1) * np.int64(size) + edges.max(axis=1))
    ends = np.column_stack(np.divmod(keys[np.diff(keys, prepend=-1) > 0], size))
    return ends[ends[:, 0] != ends[:, 1]].astype(NODE)
