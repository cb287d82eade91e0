import numpy as np
import pytest
from scipy import sparse

from likewise import similar_instances
from likewise.simeda.maxcut.cuts import cut_values
from likewise.simeda.maxcut.dense.graph import rounded_graph
from likewise.simeda.maxcut.dense.tabu import advance, new_walk, start
from likewise.streams import new_stream


def uniform(size):
    return similar_instances(size, 1, random_state=0)[0]


def integer_weights(graph):
    return graph.rows[:, : graph.size].astype(np.int64)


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


@pytest.mark.parametrize("kind", ["narrow", "wide", "heaviest"])
def test_tabu_search_takes_the_best_allowed_flip_and_keeps_the_best_cut(plain, kind):
    weights = {
        "narrow": uniform(70),
        "wide": uniform(64) ** 12,
        "heaviest": (1 - np.eye(128)) * 1.00001,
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
