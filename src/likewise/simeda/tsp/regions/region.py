"""A part of a long tour as an instance of its own."""

from typing import NamedTuple

import numpy as np

from likewise.arrays import Ints
from likewise.simeda.tsp.memetic.graph import NODE
from likewise.simeda.tsp.network import Network


class Region(NamedTuple):
    """The ends of some edges of a tour. Each stretch between those edges is a fixed edge here."""

    network: Network
    nodes: Ints
    """Of the whole network, in the order of the tour: `range(len(nodes))` is the present tour."""

    def exchange(self, tour: Ints) -> tuple[Ints, Ints]:
        """The edges that the whole tour loses and gains if this region's becomes `tour`."""
        size, onward = len(tour), np.roll(tour, -1)
        steps = (onward - tour) % size
        is_kept = np.zeros(size, bool)
        is_kept[tour[steps == 1]] = is_kept[onward[steps == size - 1]] = True
        lost = np.flatnonzero(~is_kept)
        removed = np.column_stack([lost, (lost + 1) % size])
        added = np.column_stack([tour, onward])[(steps != 1) & (steps != size - 1)]
        return self.nodes[removed].astype(NODE), self.nodes[added].astype(NODE)


def region(network: Network, tour: Ints, places: Ints) -> Region:
    """The region in which the edges that leave these rising `places` of the tour may change.

    The tour begins at node 0, which so remains node 0, as `NOWHERE` must.
    """
    ends = np.union1d(places, (places + 1) % len(tour))
    tails = np.flatnonzero(~np.isin(ends, places))
    heads = (tails + 1) % len(ends)
    twins = np.full(len(ends), -1)
    twins[tails], twins[heads] = heads, tails
    cities = network.arrivals[tour[ends]]
    return Region(Network(network.costs, cities, cities, twins), tour[ends])
