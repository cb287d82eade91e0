import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree

from likewise import similar_instances
from likewise.simeda.similarity import lineage, model_similarity, similarity_matrix, spanning_tree


def formula(family):
    return -np.square(family[:, None] - family[None]).sum(axis=(2, 3))


@pytest.mark.parametrize("offset", [0, 1e12])
def test_matrix_is_the_papers_formula(offset):
    family = similar_instances(150, 7, random_state=0) + offset
    np.testing.assert_allclose(similarity_matrix(family), formula(family))


def test_sparse_graphs_give_the_same_matrix(plain):
    graphs = [plain.sparse_graph(30, 4, seed) for seed in range(4)]
    dense = np.array([graph.toarray() for graph in graphs])
    np.testing.assert_allclose(similarity_matrix(graphs), formula(dense))


def test_forbidden_road_counts_as_twice_the_largest_cost():
    family = similar_instances(6, 3, random_state=0)
    family[0, 1, 2] = family[1, 1, 2] = family[2, 3, 4] = np.inf
    capped = np.minimum(family, 2 * family[np.isfinite(family)].max())
    np.testing.assert_allclose(similarity_matrix(family), formula(capped))


def test_sample_recovers_a_shuffled_chain():
    order = np.random.default_rng(0).permutation(12)
    tree = spanning_tree(
        similarity_matrix(similar_instances(256, 12, random_state=0)[order], sample=8192)
    )
    assert all(abs(order[i] - order[j]) == 1 for i in range(12) for j in tree[i])


def test_sample_of_sparse_graphs_finds_the_twin(plain):
    base, other, noise = (plain.sparse_graph(2000, 6, seed) for seed in range(3))
    similarity = similarity_matrix([base, other, base + 0.1 * noise], sample=500)
    assert similarity[0, 2] > 0.1 * similarity[0, 1]


def test_model_is_compared_in_its_nearer_mirror_image():
    models = [np.array([0.9, 0.1]), np.array([0.1, 0.9]), np.array([0.9, 0.4])]
    np.testing.assert_allclose(model_similarity(models, None)[0], [0, -1.28, -0.09])
    mirrored = model_similarity(models, lambda model: 1 - model)
    np.testing.assert_allclose(mirrored[0], [0, 0, -0.09], atol=1e-15)


def test_spanning_tree_agrees_with_scipy():
    similarity = formula(np.random.default_rng(0).random((15, 3, 3)))
    expected = set(zip(*minimum_spanning_tree(-similarity).nonzero(), strict=True))
    found = {(i, j) for i, others in enumerate(spanning_tree(similarity)) for j in others}
    assert found == expected | {(j, i) for i, j in expected}


def test_lineage_starts_at_the_centre_with_parents_first():
    chain = [[1], [0, 2], [1, 3], [2, 4], [3]]
    assert list(lineage(chain).items()) == [(2, None), (1, 2), (3, 2), (0, 1), (4, 3)]
