import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree

from likewise.simeda.tsp.memetic.candidates import alpha_nearest, alpha_scale
from likewise.simeda.tsp.memetic.graph import new_graph
from likewise.simeda.tsp.memetic.one_tree import minimum_one_tree
from likewise.simeda.tsp.memetic.shortlists import shortlist, with_portals


def one_tree_weight(weights, forced=None):
    """By SciPy, which wants positive weights and reads 0 as no edge. Twins count for nothing."""
    keys = np.where(weights == -np.inf, 1, weights + 100)
    if forced:
        keys[forced] = keys[forced[::-1]] = 2
    tree = minimum_spanning_tree(np.where(keys < np.inf, keys, 0)[1:, 1:]).tocoo()
    edges = np.append(weights[tree.row + 1, tree.col + 1], weights[0, keys[0].argsort()[:2]])
    return edges[edges > -np.inf].sum()


def candidates_of(graph, count):
    return alpha_nearest(graph, minimum_one_tree(graph), count)


def test_the_one_tree_is_minimal(make_costs, penalised, weights_of):
    graph = penalised(make_costs(40))
    assert minimum_one_tree(graph).weight == pytest.approx(one_tree_weight(weights_of(graph)))


def test_candidates_are_the_edges_that_cost_the_one_tree_least(make_costs, penalised, weights_of):
    graph = penalised(make_costs(12))
    weights = weights_of(graph)
    alphas = np.full_like(weights, np.inf)
    for a, b in np.argwhere(np.isfinite(weights)):
        alphas[a, b] = one_tree_weight(weights, (a, b)) - one_tree_weight(weights)
    found = candidates_of(graph, 5)
    assert np.allclose(found.alphas, np.sort(alphas)[:, :5])
    assert np.allclose(found.alphas, np.take_along_axis(alphas, found.nodes, 1))
    assert np.array_equal(found.weights, np.take_along_axis(weights, found.nodes, 1))
    assert all(len(set(row)) == 5 for row in found.nodes)


@pytest.mark.parametrize("closed", [np.inf, 1e18])
def test_closed_roads_do_not_set_the_scale(plane, closed):
    costs = plane(100)
    graph = new_graph(np.where(costs < 0.15, costs, closed))
    assert 0.01 < alpha_scale(graph, candidates_of(graph, 8)) < 0.15


def test_a_shortlist_has_the_candidates_within_the_gap_by_weight(make_costs, penalised):
    candidates = candidates_of(penalised(make_costs(30)), 8)
    near = shortlist(candidates, 0.1)
    expected = np.sort(np.where(candidates.alphas <= 0.1, candidates.weights, np.inf))
    assert np.array_equal(near.weights, np.column_stack([expected, np.full(len(expected), np.inf)]))


def test_portals_link_clusters_that_candidates_keep_apart():
    places = np.repeat([0.0, 1, 2, 3], 20)
    graph = new_graph(abs(places[:, None] - places))
    near = shortlist(candidates_of(graph, 8), np.inf)
    wider = with_portals(graph, near, np.arange(80, dtype=np.int32))
    assert np.all(wider.weights[:, -1] == np.inf)
    for portal in (19, 20, 39, 40):
        listed = wider.weights[portal] < np.inf
        assert np.array_equal(
            wider.weights[portal, listed], graph.costs[portal, wider.nodes[portal, listed]]
        )
        assert wider.weights[portal, listed].max() > near.weights[portal, :-1].max()
