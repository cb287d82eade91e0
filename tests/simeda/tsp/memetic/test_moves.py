import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from likewise.simeda.tsp.memetic.graph import new_graph
from likewise.simeda.tsp.memetic.moves import find_cuts, make_move, new_route, reconnection


@pytest.mark.parametrize("k", range(2, 8))
def test_moves_are_judged_and_made_as_on_sets_of_edges(plane, generator, edges_of, k):
    size = 16
    graph = new_graph(plane(size))
    route = new_route(graph, generator.permutation(size).astype(np.int32))
    made = 0
    for _ in range(300):
        cuts = generator.choice(size, k, replace=False)
        move = generator.permuted(route.tour[np.column_stack([cuts - 1, cuts])], axis=1).ravel()
        removed = set(map(frozenset, move.reshape(k, 2)))
        added = np.roll(move, 1).reshape(k, 2)
        edges = np.array([*map(list, edges_of(route.tour) - removed), *added])
        cycles, _ = connected_components(coo_array((np.ones(size), edges.T), (size, size)), False)
        find_cuts(route.places, move, k, route.cuts)
        assert bool(reconnection(route.places, route.cuts, move, k)) == (cycles == 1)
        if cycles == 1:
            make_move(graph, route, move, k)
            made += 1
            assert edges_of(route.tour) == set(map(frozenset, edges))
            assert np.array_equal(route.places, route.tour.argsort())
            assert edges_of(route.tour) == {
                frozenset((node, other)) for node in range(size) for other in route.links[node]
            }
            assert np.array_equal(route.weights, np.take_along_axis(graph.costs, route.links, 1))
    assert made > 30
