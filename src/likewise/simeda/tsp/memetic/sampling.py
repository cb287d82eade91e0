"""New tours: random walks along candidate edges."""

import numpy as np

from likewise.arrays import Ints
from likewise.kernels import kernel
from likewise.simeda.tsp.memetic.candidates import Candidates
from likewise.simeda.tsp.memetic.graph import NODE, Graph, linked, weight
from likewise.streams import Stream, uniform

_PASS_OVER = 0.2


@kernel
def walk(graph: Graph, candidates: Candidates, guide: Ints, stream: Stream) -> Ints:
    """A tour that follows the links `guide` where the 1-tree agrees with them.

    Elsewhere it takes a candidate, most often the first that is free, and failing that the nearest
    free node.
    """
    size, cities = len(graph.penalties), len(graph.costs)
    tour, places = np.empty(size, NODE), np.empty(size, NODE)
    for node in range(size):
        tour[node] = places[node] = node
    node = int(uniform(stream) * cities)
    for place in range(size):
        # The free nodes are the rest of the array.
        tour[places[node]], places[tour[place]] = tour[place], places[node]
        tour[place], places[node] = node, place
        if graph.directed and node < cities:
            node += cities
            continue
        choice, chosen = -1, False
        for rank in range(candidates.nodes.shape[1]):
            other = candidates.nodes[node, rank]
            if places[other] > place:
                if candidates.alphas[node, rank] == 0 and linked(guide, node, other):
                    choice = other
                    break
                if not chosen:
                    choice, chosen = other, uniform(stream) >= _PASS_OVER
        if choice < 0:
            lightest = np.inf
            for other in tour[place + 1 :]:
                if weight(graph, node, other) < lightest:
                    choice, lightest = other, weight(graph, node, other)
        node = choice
    return tour
