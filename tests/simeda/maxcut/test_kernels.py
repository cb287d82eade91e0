import numpy as np
import pytest
from scipy import sparse

from likewise import similar_instances
from likewise.simeda.maxcut.crossover import contract, take_better_parts
from likewise.simeda.maxcut.cuts import cut_values
from likewise.simeda.maxcut.graph import rounded_graph
from likewise.simeda.maxcut.sparse import anneal
from likewise.simeda.maxcut.tabu import advance, new_walk, start
from likewise.streams import new_stream


def uniform(size):
    return similar_instances(size, 1, random_state=0)[0]


def integer_weights(graph):
    if len(graph.rows):
        return graph.rows[:, : graph.size].astype(np.int64)
    return sparse.csr_array(
        (graph.weights, graph.neighbours, graph.starts), (graph.size,) * 2
    ).toarray()


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("share", [0.02, 0.5])
def test_cut_values_are_the_sum_across_the_cut(plain, form, share):
    weights = uniform(70) - 50 * (1 - np.eye(70))
    cuts = (np.random.default_rng(0).random((9, 70)) < share).astype(np.int8)
    expected = [plain.value("maxcut", weights, cut) for cut in cuts]
    np.testing.assert_allclose(cut_values(form(weights), cuts), expected)


def test_weights_that_sixteen_bits_would_blur_get_sixty_four():
    outlier, mixed = uniform(100), uniform(100)
    outlier[0, 1] = outlier[1, 0] = 1e9
    mixed[mixed > 40] = 1e9
    for weights in (outlier, mixed, uniform(100) + 1e6 * (1 - np.eye(100))):
        assert rounded_graph(weights).rows.dtype == np.int64
    for weights in (uniform(100), uniform(100) * 1e-9, uniform(1500), np.sign(uniform(100))):
        assert rounded_graph(weights).rows.dtype == np.int16


@pytest.mark.parametrize("kind", ["narrow", "wide", "heaviest", "sparse"])
def test_tabu_search_takes_the_best_allowed_flip_and_keeps_the_best_cut(plain, kind):
    weights = {
        "narrow": uniform(70),
        "wide": uniform(64) ** 12,
        "heaviest": (1 - np.eye(128)) * 1.00001,
        "sparse": plain.sparse_graph(200, 4, seed=0),
    }[kind]
    graph, generator = rounded_graph(weights), np.random.default_rng(0)
    walk, stream, rounded = new_walk(graph), new_stream(generator), integer_weights(graph)
    # With all vertices on one side, gains are as large as they can be.
    start(graph, walk, 3, stream)
    signs, best, flipped = -np.ones(graph.size, int), 0, []
    for _ in range(400):
        gains = signs * (rounded @ signs)
        allowed = ~np.isin(np.arange(graph.size), walk.held[:9] if flipped else [])
        allowed[flipped[-3:]] = False
        advance(graph, walk, 1, stream)
        (vertex,) = np.flatnonzero(np.sign(walk.work[1, : graph.size]) != signs)
        assert allowed[vertex]
        assert gains[vertex] > gains[allowed].max() - 8
        signs[vertex] *= -1
        flipped.append(vertex)
        best = max(best, plain.value("maxcut", rounded, signs > 0))
        assert plain.value("maxcut", rounded, walk.cut) == best
    advance(graph, walk, 5000, stream)
    assert walk.state[0]["best"] == 4 * plain.value("maxcut", rounded, walk.cut) - rounded.sum()


def test_annealing_samples_the_boltzmann_distribution():
    # Disjoint edges of weight w are each cut with probability 1 / (1 + exp(-w / T)).
    graph = rounded_graph(sparse.csr_array(sparse.block_diag([[[0, 1.0], [1.0, 0]]] * 4000)))
    cut = np.zeros(8000, np.int8)
    anneal(graph, cut, np.full(60, float(graph.weights[0])), new_stream(np.random.default_rng(0)))
    assert (cut[::2] != cut[1::2]).mean() == pytest.approx(1 / (1 + np.exp(-1)), abs=0.025)


def test_partition_crossover_beats_both_parents(plain):
    weights, generator = plain.sparse_graph(300, 3, seed=0), np.random.default_rng(0)
    for _ in range(20):
        mother, father = generator.integers(2, size=(2, 300), dtype=np.int8)
        child = mother.copy()
        take_better_parts(rounded_graph(weights), child, father)
        values = [plain.value("maxcut", weights, cut) for cut in (child, mother, father)]
        assert values[0] > max(values[1:])


def test_cut_of_the_blocks_weighs_what_their_flips_add(plain):
    graph, generator = rounded_graph(plain.sparse_graph(200, 4, seed=0)), np.random.default_rng(0)
    cut, differs = generator.integers(2, size=(2, 200), dtype=np.int8)
    coarse, blocks = contract(graph, cut, differs, float(np.median(np.abs(graph.weights))))
    assert 50 < coarse.size < 150
    assert all(len(set(differs[blocks == block])) == 1 for block in range(coarse.size))
    flips = generator.integers(2, size=(5, coarse.size), dtype=np.int8)
    fine = integer_weights(graph)
    added = [
        plain.value("maxcut", fine, cut ^ flip[blocks]) - plain.value("maxcut", fine, cut)
        for flip in flips
    ]
    weighed = np.array([plain.value("maxcut", integer_weights(coarse), flip) for flip in flips])
    # The two graphs are scaled by different powers of two.
    np.testing.assert_allclose(weighed / added, 2 ** np.round(np.log2(weighed[0] / added[0])))
