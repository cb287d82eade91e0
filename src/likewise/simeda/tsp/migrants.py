"""What one island of the TSP tells another."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from likewise.arrays import Bools, Floats, Ints
from likewise.simeda.tsp.network import Network

_ALIKE = 0.7
"""The share of a migrant's legs that must cost here about what they did there."""
_SHARED = 0.3
"""The share of this instance's legs that it must supply. Two days with 60% in common do."""


class Migrant(NamedTuple):
    """An island's best tour, with what its legs cost there and that instance's α scale."""

    tour: Ints
    legs: Floats
    scale: float
    penalties: Floats
    """A row for each node that a city has in the search: one, or two with one-way costs."""
    style: Any = None
    brood: Sequence[tuple[Ints, Floats]] = ()
    """Recent local optima with their legs. An island sends them once it finds nothing better."""


class Arrival(NamedTuple):
    """A migrant on the nodes of its destination."""

    tour: Ints
    changed: Bools
    """The nodes that are new, or have a leg that is new or costs something else."""


def arrival(network: Network, migrant: Migrant, places: Ints | None) -> Arrival | None:
    """None if the migrant comes from an unrelated instance."""
    nodes = migrant.tour if places is None else places[migrant.tour]
    heads = np.roll(nodes, -1)
    shared = (nodes >= 0) & (heads >= 0)
    tails, heads, theirs = nodes[shared], heads[shared], migrant.legs[shared]
    ours = network.legs(tails, heads)
    alike = (theirs - migrant.scale / 2 <= ours) & (ours <= theirs + migrant.scale / 2)
    if np.count_nonzero(alike) < max(_ALIKE * len(ours), _SHARED * len(network)):
        return None
    kept = np.bincount(np.append(tails[ours == theirs], heads[ours == theirs]), None, len(network))
    return Arrival(network.mended(nodes), kept < 2)


def inherited_penalties(network: Network, migrant: Migrant, places: Ints | None) -> Floats:
    """The migrant's penalties on this network's nodes. A new node takes its nearest's."""
    if places is None:
        return migrant.penalties
    known = places[places >= 0]
    penalties = np.full((len(migrant.penalties), len(network)), np.nan)
    penalties[:, known] = migrant.penalties[:, places >= 0]
    new = np.flatnonzero(np.isnan(penalties[0]))
    nearest = network.costs.nearest(network.arrivals[new], network.departures[known])
    penalties[:, new] = penalties[:, known[nearest]]
    return penalties
