import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import maximum_bipartite_matching, maximum_flow

from likewise import solve


def bipartite(size, seed):
    """Its upper triangle, and its largest independent set's size by Kőnig's theorem."""
    half = sparse.random_array((size, size), density=5 / size, rng=seed, format="csr") != 0
    upper = sparse.block_array([[None, half], [0 * half, None]], format="csr").astype(float)
    return upper, 2 * size - np.count_nonzero(maximum_bipartite_matching(half) >= 0)


@pytest.mark.parametrize("penalty", [1.01, 2, 1e3, 1e9])
def test_independent_set_is_the_largest_at_any_penalty(penalty):
    upper, largest = bipartite(400, 0)
    result = solve("qubo", penalty * upper - sparse.eye_array(800), random_state=0)
    assert result.values[0] == pytest.approx(-largest)


def test_hub_of_a_cut_does_not_stall_the_search():
    upper, largest = bipartite(400, 1)
    edges = upper + upper.T
    hub = sparse.coo_array((1 - edges.sum(axis=1))[None])
    graph = sparse.block_array([[None, hub], [hub.T, edges]])
    assert solve("maxcut", graph, random_state=0).values[0] == largest


def grid(side):
    line = sparse.eye_array(side, k=1)
    return sparse.csr_array(sparse.kronsum(line, line))


def test_segmentation_agrees_with_the_minimum_cut():
    fields = np.random.default_rng(0).integers(-30, 31, 1600)
    links = 10 * grid(40)
    capacities = np.zeros((1602, 1602), np.int32)
    capacities[:1600, :1600] = 2 * (links + links.T).toarray()
    capacities[1600, :1600], capacities[:1600, 1601] = 2 * fields.clip(0), 2 * (-fields).clip(0)
    flow = maximum_flow(sparse.csr_array(capacities), 1600, 1601).flow_value
    lowest = flow - abs(fields).sum() - links.sum()
    assert solve("ising", (fields, -links), random_state=0).values[0] == lowest


def test_tree_is_solved_exactly_and_says_so():
    generator = np.random.default_rng(0)
    weights, children = generator.normal(size=999), np.arange(1, 1000)
    half = sparse.coo_array((weights, (children, generator.integers(children))), (1000, 1000))
    result = solve("maxcut", half + half.T, time_limit=1000)
    assert (result.stop_reason, result.gaps[0]) == ("optimal", 0)
    assert result.values[0] == pytest.approx(weights.clip(0).sum())


def test_sweep_takes_far_less_work_with_migration_and_ends_as_well():
    generator = np.random.default_rng(0)
    conflicts = 3 * (sparse.random_array((600, 600), density=0.01, rng=generator) != 0)
    first, drift = generator.uniform(0.5, 1.5, (2, 600))
    sweep = [conflicts - sparse.diags_array(first + 0.02 * step * drift) for step in range(12)]
    alone, together = (solve("qubo", sweep, migration=m, random_state=0) for m in ("none", "auto"))
    assert together.evaluations.sum() < alone.evaluations.sum() / 3
    assert together.values.mean() == pytest.approx(alone.values.mean(), rel=1e-3)


def test_one_graph_is_the_same_on_any_number_of_threads(plain):
    graph = plain.sparse_graph(500, 6, seed=0)
    one, two = (solve("maxcut", graph, generations=2, random_state=0, n_jobs=n) for n in (1, 2))
    np.testing.assert_array_equal(one.solutions, two.solutions)


def test_sweep_from_easy_models_to_hard_ones_is_searched_as_hard_as_each_needs(plain):
    couplings = sparse.triu(plain.sparse_graph(800, 8, seed=0, weights="signs"))
    fields = np.random.default_rng(0).normal(size=800)
    sweep = [
        (strength * fields, couplings) for strength in (0, 0.3, 0.6, 1, 1.5, 2, 3, 4, 5, 6, 7, 8)
    ]
    alone, together = (solve("ising", sweep, migration=m, random_state=0) for m in ("none", "auto"))
    np.testing.assert_allclose(together.values, alone.values, rtol=3e-3)


def test_a_quiet_generation_is_no_proof_of_optimality(plain):
    graph = plain.sparse_graph(300, 6, seed=0)
    family = [graph + 0.05 * plain.sparse_graph(300, 1, seed) for seed in (1, 2)]
    assert solve("maxcut", family, cpu_limit=0.6, random_state=0).stop_reason == "cpu_limit"
