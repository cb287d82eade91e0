"""New tours: random walks along candidate edges."""

import numpy as np

from likewise.arrays import Ints
from likewise.kernels import kernel
from likewise.simeda.tsp.memetic.candidates import Candidates
from likewise.simeda.tsp.memetic.graph import NODE, Graph, weight
from likewise.streams import Stream, uniform

_PASS_OVER = 0.2


@kernel
def walk(graph: Graph, candidates: Candidates, stream: Stream) -> Ints:
    """A tour that goes on to a free candidate, most often the first, or else the nearest node."""
    size, cities = len(graph.penalties), len(graph.costs)
    tour, places = np.empty(size, NODE), np.empty(size, NODE)
    for node in range(size):
        tour[node] = places[node] = node
    node = int(uniform(stream) * cities)
    for place in range(size):
        # The free nodes are the rest of the array.
        tour[places[node]], places[tour[place]] = tour[place], places[node]
        tour[place], places[node] = node, place
        if graph.twins[node] >= 0 and places[graph.twins[node]] > place:
            node = graph.twins[node]
            continue
        choice = -1
        for other in candidates.nodes[node]:
            if places[other] > place:
                choice = other
                if uniform(stream) >= _PASS_OVER:
                    break
        if choice < 0:
            lightest = np.inf
            for other in tour[place + 1 :]:
                if weight(graph, node, other) < lightest:
                    choice, lightest = other, weight(graph, node, other)
        node = choice
    return tour
