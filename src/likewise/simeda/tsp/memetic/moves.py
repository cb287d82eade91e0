"""Sequential k-opt moves on a tour kept in an array.

A move is a row of 2k nodes t. It removes the edges (t[0], t[1]), (t[2], t[3]), ... and adds
(t[1], t[2]), (t[3], t[4]), ..., (t[2k - 1], t[0]).
"""

from typing import NamedTuple

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.kernels import kernel
from likewise.simeda.tsp.memetic.graph import NODE, Graph, link, unsigned, weight

_MAX_EDGES = 7
"""The most that a move may exchange: a digit for each of their ends must fit in an integer."""


class Route(NamedTuple):
    """A tour under local search."""

    tour: Ints
    places: Ints
    """Where each node stands in `tour`."""
    links: Ints
    weights: Floats
    """Of the edges in `links`."""
    cuts: Ints
    """For each edge that a move removes, the place after which it cuts the tour."""
    spare: Ints


@kernel
def new_route(graph: Graph, tour: Ints) -> Route:
    """A route whose moves change `tour` in place."""
    size = len(tour)
    places, links, weights = np.empty(size, NODE), np.empty((size, 2), NODE), np.empty((size, 2))
    link(tour, links)
    for place in range(size):
        node = tour[place]
        places[node] = place
        weights[node, 0] = weights[tour[place - 1], 1] = weight(graph, tour[place - 1], node)
    return Route(tour, places, links, weights, np.empty(_MAX_EDGES, NODE), np.empty(size, NODE))


@kernel(_nrt=False)
def reconnection(places: Ints, cuts: Ints, move: Ints, k: int) -> int:
    """How a move joins the stretches of the tour, or 0 if it leaves more than one cycle.

    The ends of the removed edges are numbered in the order of the tour, so that a stretch runs from
    an odd end to the next even one. Hexadecimal digit e of the result is the end joined to end e.
    """
    for edge in range(k):
        a, b = places[unsigned(move[2 * edge])], places[unsigned(move[2 * edge + 1])]
        cuts[edge] = min(a, b) if abs(a - b) == 1 else max(a, b)
    joins = first = last = 0
    for edge in range(k):
        end = int(places[unsigned(move[2 * edge])] != cuts[edge])
        for other in range(k):
            end += 2 * (cuts[other] < cuts[edge])
        if edge == 0:
            first = end
        else:
            joins |= end << 4 * last | last << 4 * end
        last = end ^ 1
    joins |= first << 4 * last | last << 4 * first
    end, closed = 0, False
    for _ in range(k - 1):
        end = joins >> 4 * end & 15
        closed |= end == 2 * k - 1
        end = (end + 1 if end & 1 else end - 1) & 15
    return 0 if closed else joins


@kernel(_nrt=False)
def make_move(graph: Graph, route: Route, move: Ints, k: int) -> None:
    """Make a move that leaves one cycle."""
    tour, places, links, weights, cuts, spare = route
    _reorder(tour, places, cuts[:k], reconnection(places, cuts, move, k), spare)
    for index in range(2 * k):
        node = move[index]
        links[node, int(links[node, 1] == move[index ^ 1])] = -1
    a = move[2 * k - 1]
    for edge in range(k):
        b = move[2 * edge]
        side_a, side_b = int(links[a, 1] < 0), int(links[b, 1] < 0)
        links[a, side_a], links[b, side_b] = b, a
        weights[a, side_a] = weights[b, side_b] = weight(graph, a, b)
        a = move[2 * edge + 1]


@kernel(_nrt=False)
def _reorder(tour: Ints, places: Ints, cuts: Ints, joins: int, spare: Ints) -> None:
    """Put the stretches in their new order. The longest stays where it is."""
    size, k = len(tour), len(cuts)
    for done in range(1, k):
        for index in range(done, 0, -1):
            a, b = cuts[index - 1], cuts[index]
            cuts[index - 1], cuts[index] = min(a, b), max(a, b)
    longest, kept = cuts[0] + size - cuts[-1], 0
    for stretch in range(1, k):
        if cuts[stretch] - cuts[stretch - 1] > longest:
            longest, kept = cuts[stretch] - cuts[stretch - 1], stretch

    end, moved = 2 * kept, 0
    for _ in range(k - 1):
        start = joins >> 4 * end & 15
        stretch = (start + 1) // 2 if start < 2 * k - 1 else 0
        end = 2 * stretch if start & 1 else (2 * stretch or 2 * k) - 1
        # The first stretch wraps around the array, and negative places follow it.
        low, high = cuts[stretch - 1] + 1 - (0 if stretch else size), cuts[stretch] + 1
        for part in range(2):
            wrapped = (part == 0) == (start & 1 == 1)
            nodes = tour[size + min(low, 0) :] if wrapped else tour[max(low, 0) : high]
            target = spare[moved:]
            if start & 1:
                for index in range(len(nodes)):
                    target[index] = nodes[index]
            else:
                for index in range(len(nodes)):
                    target[index] = nodes[unsigned(len(nodes) - 1 - index)]
            moved += len(nodes)
    place = cuts[kept] + 1
    before_wrap = min(moved, size - place)
    for index in range(before_wrap):
        node = spare[index]
        tour[unsigned(place + index)], places[unsigned(node)] = node, place + index
    for index in range(moved - before_wrap):
        node = spare[unsigned(before_wrap + index)]
        tour[index], places[unsigned(node)] = node, index
