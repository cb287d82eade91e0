from itertools import islice

import numpy as np
import pytest

from likewise.simeda.migration import STRATEGIES
from likewise.simeda.similarity import Kinship

PLACES = np.array([0, 1, 3, 7])
SIMILARITY = -np.abs(PLACES[:, None] - PLACES).astype(float)


def shares(name, similarity=SIMILARITY):
    strategy = STRATEGIES[name](Kinship(similarity), np.random.default_rng(0))
    sources = np.array(list(islice(strategy, 4000)))
    return np.array([np.bincount(column, minlength=4) for column in sources.T]) / len(sources)


@pytest.mark.parametrize(
    ("name", "weights"),
    [
        ("nearest", [[0, 1, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]),
        ("rank", [[0, 3, 2, 1], [3, 0, 2, 1], [2, 3, 0, 1], [1, 2, 3, 0]]),
        ("uniform", 1 - np.eye(4)),
        ("tree", [[0, 1, 0, 0], [1, 0, 1, 0], [0, 1, 0, 1], [0, 0, 1, 0]]),
    ],
)
def test_sources_follow_the_strategy(name, weights):
    expected = weights / np.sum(weights, axis=1, keepdims=True)
    np.testing.assert_allclose(shares(name), expected, atol=0.03)


@pytest.mark.parametrize("name", ["nearest", "rank", "uniform", "tree"])
def test_island_is_never_its_own_source_among_identical_instances(name):
    assert not shares(name, np.zeros((4, 4))).diagonal().any()
