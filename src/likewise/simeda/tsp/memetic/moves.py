"""Sequential k-opt moves on a tour kept in an array.

A move is a row of 2k nodes t. It removes the edges (t[0], t[1]), (t[2], t[3]), ... and adds
(t[1], t[2]), (t[3], t[4]), ..., (t[2k - 1], t[0]).
"""

from typing import NamedTuple

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.kernels import kernel
from likewise.simeda.tsp.memetic.graph import NODE, Graph, link, weight

MAX_EDGES = 7


class Route(NamedTuple):
    """A tour under local search."""

    tour: Ints
    places: Ints
    """Where each node stands in `tour`."""
    links: Ints
    weights: Floats
    """Of the edges in `links`."""
    scratch: Ints
    spare: Ints


# The rows of `scratch`. The ends of the removed edges are numbered in the order of the tour, so
# that a stretch of the tour runs from an odd end to the next even one.
_CUT, _END, _PLACE, _JOINED = range(4)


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
    scratch = np.empty((4, 2 * MAX_EDGES), NODE)
    return Route(tour, places, links, weights, scratch, np.empty(size, NODE))


@kernel(_nrt=False)
def gives_tour(places: Ints, scratch: Ints, move: Ints, k: int) -> bool:
    """Whether the move leaves one cycle. Notes in `scratch` how it joins the stretches."""
    for edge in range(k):
        a, b = places[move[2 * edge]], places[move[2 * edge + 1]]
        scratch[_CUT, edge] = min(a, b) if abs(a - b) == 1 else max(a, b)
    for edge in range(k):
        rank = 0
        for other in range(k):
            rank += scratch[_CUT, other] < scratch[_CUT, edge]
        end = 2 * rank + (places[move[2 * edge]] != scratch[_CUT, edge])
        scratch[_END, 2 * edge], scratch[_END, 2 * edge + 1] = end, end ^ 1
    a = scratch[_END, 2 * k - 1]
    for edge in range(k):
        b = scratch[_END, 2 * edge]
        scratch[_JOINED, a], scratch[_JOINED, b] = b, a
        a = b ^ 1
    end, stretches = scratch[_JOINED, 0], 1
    while end != 2 * k - 1:
        end = scratch[_JOINED, end + 1 if end & 1 else end - 1]
        stretches += 1
    return stretches == k


@kernel(_nrt=False)
def make_move(graph: Graph, route: Route, move: Ints, k: int) -> None:
    """Make a move that gives a tour. The longest stretch stays where it is."""
    tour, places, links, weights, scratch, spare = route
    size = len(tour)
    gives_tour(places, scratch, move, k)
    for index in range(2 * k):
        scratch[_PLACE, scratch[_END, index]] = places[move[index]]
    longest, last = -1, 0
    for end in range(0, 2 * k, 2):
        length = scratch[_PLACE, end] - scratch[_PLACE, end - 1 if end else 2 * k - 1]
        length += size * (length < 0)
        if length > longest:
            longest, last = length, end
    end, moved = last, 0
    for _ in range(k - 1):
        start = scratch[_JOINED, end]
        step = 1 if start & 1 else -1
        end = (start + step + 2 * k) % (2 * k)
        place, stop = scratch[_PLACE, start], scratch[_PLACE, end]
        if (stop - place) * step < 0:  # The stretch wraps around; negative indices follow it.
            place, stop = (place - size, stop) if step == 1 else (place, stop - size)
        for offset in range(abs(stop - place) + 1):
            spare[moved + offset] = tour[place + step * offset]
        moved += abs(stop - place) + 1
    place = scratch[_PLACE, last]
    for offset in range(moved):
        place = place + 1 if place + 1 < size else 0
        tour[place] = spare[offset]
        places[spare[offset]] = place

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
