import numpy as np
import pytest

from likewise.simeda.tsp.memetic.graph import (
    cities_of,
    new_graph,
    nodes_of,
    tour_weight,
    weigh_row,
    weight,
)


def test_single_weights_and_rows_match_the_matrix(make_costs, penalised, weights_of):
    costs = make_costs(9)
    costs[2, 5] = costs[5, 2] = np.inf
    graph = penalised(costs)
    row = np.empty(len(graph.penalties))
    for a, expected in enumerate(weights_of(graph)):
        weigh_row(graph, a, row)
        assert np.array_equal(row, expected)
        assert all(weight(graph, a, b) == row[b] for b in range(len(row)) if b != a)


def test_one_uneven_pair_makes_a_graph_directed(plane):
    costs = plane(20)
    assert not new_graph(costs).directed
    costs[19, 18] += 1e-9
    assert new_graph(costs).directed


def test_largest_is_the_largest_finite_magnitude():
    assert new_graph(np.array([[0, -7, 1], [3, 0, np.inf], [2, 2, 0]])).largest == 7


def test_a_tour_of_nodes_is_its_cities_from_any_start(make_costs, generator, length):
    costs = make_costs(11)
    graph, cities = new_graph(costs), generator.permutation(11)
    nodes = nodes_of(graph, cities)
    assert tour_weight(graph, nodes) == pytest.approx(length(costs, cities))
    for shift in range(len(nodes)):
        for tour in (np.roll(nodes, shift), np.roll(nodes[::-1], shift)):
            back = cities_of(graph, tour)
            assert back[0] == 0
            assert length(costs, back) == pytest.approx(length(costs, cities))
