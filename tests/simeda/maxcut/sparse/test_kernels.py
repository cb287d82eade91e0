from itertools import product

import numpy as np
import pytest
from scipy import sparse

from likewise.simeda.maxcut.sparse.annealing import anneal, copy_lanes, couplings, weigh
from likewise.simeda.maxcut.sparse.graph import INDEX, SparseGraph, contracted
from likewise.simeda.maxcut.sparse.reduction import reduced
from likewise.simeda.maxcut.sparse.search import Search, packed
from likewise.streams import new_stream


def graph_of(weights):
    rows = sparse.csr_array(weights)
    return SparseGraph(rows.indptr.astype(INDEX), rows.indices.astype(INDEX), rows.data)


def matrix_of(graph):
    return sparse.csr_array(graph[::-1], (graph.size,) * 2).toarray()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_each_lane_samples_the_boltzmann_distribution_on_its_own(dtype):
    # Disjoint edges of weight w are each cut with probability 1 / (1 + exp(-w / T)).
    graph = graph_of(sparse.block_diag([[[0, 1.0], [1.0, 0]]] * 4000))
    sides, stream = np.zeros(8000, np.uint32), new_stream(np.random.default_rng(0))
    anneal(couplings(graph, dtype), sides, np.ones(60), stream)
    assert weigh(graph, sides) / 4000 == pytest.approx(1 / (1 + np.exp(-1)), abs=0.03)
    assert abs(np.corrcoef(sides & 1, sides >> 1 & 1)[0, 1]) < 0.06


def test_lanes_are_weighed_and_copied_as_single_cuts(plain):
    weights = plain.sparse_graph(50, 4, seed=0)
    cuts = np.random.default_rng(0).integers(2, size=(32, 50), dtype=np.int8)
    sides = packed(list(cuts))
    copy_lanes(sides, np.array([31, 2]), np.array([0, 30]))
    cuts[[0, 30]] = cuts[[31, 2]]
    expected = [plain.value("maxcut", weights, cut) for cut in cuts]
    np.testing.assert_allclose(weigh(graph_of(weights), sides), expected)


@pytest.mark.parametrize("kind", ["normal", "signs"])
@pytest.mark.parametrize("degree", [1, 3, 5, 7])
def test_reduction_keeps_the_optimum(plain, kind, degree):
    for seed in range(8):
        weights = plain.sparse_graph(12, degree, seed, kind)
        reduction = reduced(graph_of(weights))
        core = matrix_of(reduction.core)
        assert (np.count_nonzero(core, axis=1) > 3).all()
        cuts = np.array(list(product((0, 1), repeat=len(core))))
        best = cuts[((cuts @ core) * (1 - cuts)).sum(axis=1).argmax()]
        value = plain.value("maxcut", weights, reduction.extended(best))
        assert value == pytest.approx(plain.optimum("maxcut", weights))


def test_cut_of_the_blocks_weighs_what_their_flips_add(plain):
    weights, generator = plain.sparse_graph(200, 4, seed=0), np.random.default_rng(0)
    cut, marks = generator.integers(2, size=200, dtype=np.int8), generator.integers(4, size=200)
    coarse, blocks = contracted(graph_of(weights), cut, marks.astype(np.uint32))
    assert 50 < coarse.size < 150
    for flips in generator.integers(2, size=(5, coarse.size), dtype=np.int8):
        before, after = (plain.value("maxcut", weights, c) for c in (cut, cut ^ flips[blocks]))
        assert plain.value("maxcut", matrix_of(coarse), flips) == pytest.approx(after - before)


def test_fusing_beats_every_parent(plain):
    graph = reduced(graph_of(plain.sparse_graph(600, 5, seed=0))).core
    search = Search(np.random.default_rng(0), 0, lambda: False)
    parents = [search.annealed(graph, 0.01, 2) for _ in range(4)]
    child = search.fused(graph, packed(parents), 4, 32)
    values = [plain.value("maxcut", matrix_of(graph), cut) for cut in (child, *parents)]
    assert values[0] > max(values[1:])
