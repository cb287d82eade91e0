import csv

import numpy as np
import pytest
from scipy import sparse

from likewise import similar_instances, solve
from likewise.files.graphs.family import read_instances


@pytest.mark.parametrize("density", [0.2, 1.0])
def test_signed_graphs_agree_with_brute_force(plain, density):
    family = (similar_instances(15, 6, change=1, random_state=0) - 50) * (1 - np.eye(15))
    family[np.abs(family) > 50 * density] = 0
    expected = [plain.optimum("maxcut", weights) for weights in family]
    np.testing.assert_allclose(solve("maxcut", family, random_state=0).values, expected)


def test_sparse_graph_of_small_parts_gets_each_parts_optimum(plain):
    parts = [plain.sparse_graph(10, 4, seed) for seed in range(40)]
    expected = sum(plain.optimum("maxcut", part) for part in parts)
    result = solve("maxcut", sparse.block_diag(parts), random_state=0)
    assert result.values[0] == pytest.approx(expected)


def test_heavy_edge_does_not_hide_the_light_ones(plain):
    weights = similar_instances(12, 1, random_state=0)[0]
    weights[0, 1] = weights[1, 0] = 1e12
    value = solve("maxcut", weights, random_state=0).values[0]
    assert value == pytest.approx(plain.optimum("maxcut", weights), abs=0.01)


def test_sparse_family_is_the_same_on_any_number_of_threads(plain):
    base = plain.sparse_graph(300, 4, seed=0, weights="signs")
    family = [base + plain.sparse_graph(300, 1, seed) for seed in range(1, 5)]
    one, two = (solve("maxcut", family, random_state=0, n_jobs=n_jobs) for n_jobs in (1, 2))
    np.testing.assert_array_equal(one.solutions, two.solutions)


def test_published_cuts_are_reached(reference_data):
    with (reference_data / "graphs" / "optima.csv").open() as file:
        published = [row[:4] for row in csv.reader(file) if row[1] == "maxcut"]
    assert published
    for name, _, size, best in published:
        (instance,) = read_instances("edges", [reference_data / "graphs" / name])
        value = solve("maxcut", instance.matrix, random_state=0).values[0]
        assert float(best) * (1 if int(size) <= 200 else 0.997) <= value <= float(best), name


def test_heavy_ring_among_faint_edges_loses_only_its_lightest_edge():
    generator = np.random.default_rng(0)
    weights = generator.normal(0, 1e-7, (151, 151))
    ring = np.abs(generator.normal(size=151))
    weights[np.arange(151), np.roll(np.arange(151), 1)] = ring
    value = solve("maxcut", weights + weights.T, generations=4, random_state=0).values[0]
    assert value == pytest.approx(ring.sum() - ring.min(), abs=1e-4)


@pytest.mark.parametrize("penalty", [2, 1e3, 1e6])
@pytest.mark.parametrize("cliques", [3, 12])
def test_dense_penalty_model_keeps_its_objective(penalty, cliques):
    # One vertex of each clique may be chosen.
    worth = np.random.default_rng(0).uniform(1, 1.5, (cliques, 20))
    conflicts = np.kron(np.eye(cliques), np.triu(np.ones((20, 20)), 1))
    value = solve("qubo", penalty * conflicts - np.diag(worth.ravel()), random_state=0).values[0]
    assert value == pytest.approx(-worth.max(axis=1).sum(), rel=1e-6)
