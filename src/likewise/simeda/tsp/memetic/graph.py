"""An instance as the kernels see it: symmetric weights between nodes.

A symmetric instance has a node for each city. An asymmetric one has two (Jonker and Volgenant's
transformation): a tour arrives at node `city` and leaves from its twin, `city + cities`. The edge
between twins weighs `FIXED`, so no move removes it, and an edge between two arrivals or two
departures weighs inf, so no move adds it.
"""

from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.kernels import kernel
from likewise.simeda.tsp.network import FIXED

NODE = np.int32

unsigned = cast(Callable[[int], int], np.uintp)
"""In a kernel, an index of this type is not tested for being negative."""

ROUNDING = 1e-13
"""A gain below this share of the weights that were summed may be a rounding error."""


class Graph(NamedTuple):
    """Costs with node penalties, which change the length of every tour by the same amount."""

    costs: Floats
    largest: float
    """The largest finite magnitude among the costs, kept well above 0."""
    directed: bool
    penalties: Floats
    twins: Ints
    """The node that each is tied to by a `FIXED` edge, or -1."""


def new_graph(costs: Floats, twins: Ints | None = None, *, symmetric: bool = False) -> Graph:
    """The graph of a cost matrix, without penalties. `symmetric` spares a pass to find out."""
    largest, directed = _survey(costs, symmetric)
    if directed:
        twins = np.roll(np.arange(2 * len(costs)), len(costs))
    elif twins is None:
        twins = np.full(len(costs), -1)
    return Graph(costs, max(largest, 1e-100), directed, np.zeros(len(twins)), twins.astype(NODE))


def free_degrees(graph: Graph) -> Ints:
    """How many edges a tour has at each node, other than that to its twin."""
    return 2 - (graph.twins >= 0)


def no_links(graph: Graph) -> Ints:
    """Links that hold no edge."""
    return np.full((len(graph.penalties), 2), -1, NODE)


def nodes_of(graph: Graph, cities: Ints) -> Ints:
    """A tour of cities as a tour of nodes."""
    if graph.directed:
        cities = np.column_stack([cities, cities + len(cities)]).ravel()
    return np.array(cities, dtype=NODE)


def cities_of(graph: Graph, tour: Ints) -> Ints:
    """A tour of nodes as a tour of cities that starts at city 0."""
    count = len(graph.costs)
    start = tour.argmin()
    tour = np.concatenate([tour[start:], tour[:start]], dtype=np.int64)
    if not graph.directed:
        return tour
    return tour[::2].copy() if tour[1] == count else tour[:0:-2] - count


@kernel
def weight(graph: Graph, a: int, b: int) -> float:
    """The penalised cost of the edge between two different nodes."""
    penalty = graph.penalties[unsigned(a)] + graph.penalties[unsigned(b)]
    if graph.directed:
        a, b = max(a, b) - len(graph.costs), min(a, b)
        if a < 0 or b >= len(graph.costs):
            return np.inf
        if a == b:
            return FIXED
    return _capped(graph, graph.costs[unsigned(a), unsigned(b)]) + penalty


@kernel
def weigh_row(graph: Graph, a: int, row: Floats) -> None:
    """Write the weights from `a` to all nodes, with inf for `a` itself."""
    costs, own, cities = graph.costs, graph.penalties[a], len(graph.costs)
    if graph.directed and a < cities:
        for b in range(cities):
            row[b] = np.inf
            row[cities + b] = _capped(graph, costs[b, a]) + (own + graph.penalties[cities + b])
    else:
        departures = costs[a % cities]
        for b in range(cities):
            row[b] = _capped(graph, departures[b]) + (own + graph.penalties[b])
        for b in range(cities, len(row)):
            row[b] = np.inf
    row[a - cities] = FIXED  # The twin, or without twins `a` itself.
    row[a] = np.inf


@kernel
def edge_weights(graph: Graph, tour: Ints) -> Floats:
    """The weight of the edge that leads to each place of a tour."""
    edges = np.empty(len(tour))
    for place in range(len(tour)):
        edges[place] = weight(graph, tour[place - 1], tour[place])
    return edges


@kernel
def tour_weight(graph: Graph, tour: Ints) -> float:
    """The total weight of a tour's edges, other than those between twins."""
    total = 0.0
    for edge in edge_weights(graph, tour):
        total += edge if edge > FIXED else 0.0
    return total


@kernel
def lightest(graph: Graph, tours: Ints) -> int:
    """Which of some tours weighs least."""
    best, least = 0, np.inf
    for index in range(len(tours)):
        total = tour_weight(graph, tours[index])
        if total < least:
            best, least = index, total
    return best


@kernel
def link(tour: Ints, links: Ints) -> None:
    """Write each node's two neighbours on the tour."""
    for place in range(len(tour)):
        links[tour[place], 0] = tour[place - 1]
        links[tour[place - 1], 1] = tour[place]


@kernel
def linked(links: Ints, a: int, b: int) -> bool:
    """Whether the tour with these links has the edge."""
    return (links[unsigned(a), 0] == b) | (links[unsigned(a), 1] == b)


@kernel
def _capped(graph: Graph, cost: float) -> float:
    """A forbidden road costs more than any tour can save by taking it."""
    return min(cost, 2 * len(graph.costs) * graph.largest)


@kernel
def _survey(costs: Floats, symmetric: bool) -> tuple[float, bool]:
    """The largest finite magnitude, and whether any cost depends on direction."""
    # Magnitudes are ordered as their bits are, and a maximum of integers vectorises.
    bits = costs.view(np.int64)
    largest, differences = 0, 0
    for a in range(len(bits)):
        for b in range(len(bits)):
            magnitude = bits[a, b] & 0x7FFFFFFFFFFFFFFF
            largest = max(largest, magnitude if magnitude < 0x7FF0000000000000 else 0)
        for b in range(0 if symmetric else a):
            differences += costs[a, b] != costs[b, a]
    return np.int64(largest).view(np.float64), differences > 0
