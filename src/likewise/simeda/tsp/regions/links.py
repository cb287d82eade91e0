"""A long tour as each node's two neighbours, into which the regions' changes are merged."""

import numpy as np

from likewise.arrays import Ints
from likewise.kernels import kernel
from likewise.simeda.tsp.memetic.child import relink
from likewise.simeda.tsp.memetic.graph import NODE
from likewise.simeda.tsp.network import Network


def merged(network: Network, near: Ints, links: Ints, removed: Ints, added: Ints) -> Ints:
    """The links after an exchange of edges, if it shortens the tour. If not, those given.

    Regions are solved side by side, and two exchanges that each leave a tour may together leave
    several rounds. These are long and touch in many places, so joining them costs next to nothing.
    """
    changed = links.copy()
    if not _exchange(changed, removed, added):
        return links
    gain = network.legs(*removed.T).sum() - network.legs(*added.T).sum()
    while gain > 0 and (rounds := _rounds(changed)).any():
        a, c = near[rounds[near[:, 0]] != rounds[near[:, 1]]].repeat(4, axis=0).T
        if not len(a):
            return links
        choices = np.arange(len(a))
        b, d = changed[a, choices & 1], changed[c, choices >> 1 & 1]
        gains = network.legs(a, b) + network.legs(c, d) - network.legs(a, c) - network.legs(b, d)
        gains[(network.twins[a] == b) | (network.twins[c] == d)] = -np.inf
        join = np.array([a, b, c, d], NODE)[:, gains.argmax()]
        _exchange(changed, join.reshape(2, 2).copy(), join.reshape(2, 2).T.copy())
        gain += gains.max()
    return changed if gain > 0 else links


@kernel
def followed(links: Ints, first: int) -> Ints:
    """The round that `first` lies on."""
    nodes = np.empty(len(links), np.int64)
    previous, node, count = links[first, 0], first, 0
    while count == 0 or node != first:
        nodes[count] = node
        previous, node, count = node, links[node, 0] + links[node, 1] - previous, count + 1
    return nodes[:count]


@kernel
def _rounds(links: Ints) -> Ints:
    """For each node, the lowest node of its round."""
    rounds = np.full(len(links), -1, NODE)
    for first in range(len(links)):
        if rounds[first] < 0:
            for node in followed(links, first):
                rounds[node] = first
    return rounds


@kernel
def _exchange(links: Ints, removed: Ints, added: Ints) -> bool:
    """False if an edge to remove is gone, or one to add is there, through an earlier join."""
    for a, b in removed:
        if links[a, 0] != b and links[a, 1] != b:
            return False
        relink(links, a, b, -1)
        relink(links, b, a, -1)
    for a, b in added:
        if links[a, 0] == b or links[a, 1] == b:
            return False
        relink(links, a, -1, b)
        relink(links, b, -1, a)
    return True
