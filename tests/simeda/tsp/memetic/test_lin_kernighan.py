from itertools import combinations

import numpy as np
import pytest

from likewise.simeda.tsp.memetic.candidates import alpha_nearest
from likewise.simeda.tsp.memetic.graph import cities_of, link, new_graph, no_links, nodes_of
from likewise.simeda.tsp.memetic.lin_kernighan import Neighbourhood, descend
from likewise.simeda.tsp.memetic.one_tree import minimum_one_tree
from likewise.simeda.tsp.memetic.shortlists import shortlist


def all_edges(graph, k, steps):
    candidates = alpha_nearest(graph, minimum_one_tree(graph), len(graph.costs) - 1)
    return Neighbourhood(shortlist(candidates, np.inf), k, steps)


@pytest.mark.parametrize(("k", "steps"), [(3, 1), (3, 10), (5, 3)])
def test_no_exchange_of_two_stretches_improves_a_local_optimum(
    make_costs, penalised, generator, length, k, steps
):
    costs = make_costs(20)
    graph = penalised(costs)
    tour = nodes_of(graph, generator.permutation(20))
    # A descent does not return to nodes whose own edges have stayed.
    for _ in range(5):
        descend(graph, all_edges(graph, k, steps), tour, no_links(graph), lambda: False)
    cities = cities_of(graph, tour)
    assert sorted(cities) == list(range(20))
    for cuts in combinations(range(1, 21), 3):
        a, b, c, d = np.split(cities, cuts)
        assert length(costs, np.concatenate([a, c, b, d])) >= length(costs, cities) - 1e-9


def test_no_chain_starts_at_a_settled_edge(plane, edges_of):
    graph = new_graph(plane(30))
    tour, settled = np.arange(30, dtype=np.int32), no_links(graph)
    link(tour, settled)
    descend(graph, all_edges(graph, 3, 10), tour, settled, lambda: False)
    assert edges_of(tour) == edges_of(np.arange(30))
