import numpy as np
import pytest

from likewise.simeda.tsp.successors.sampling import sample_tours
from likewise.streams import new_stream


@pytest.mark.parametrize("size", [6, 40])
def test_every_step_follows_algorithm_2(size):
    generator = np.random.default_rng(0)
    # Uneven rows with many zeros, and an empty one, reach the branch where S = 0.
    model = generator.random((size, size)) ** 4 * (generator.random((size, size)) < 0.4)
    model[3] = 0
    np.fill_diagonal(model, 0)
    tours = sample_tours(model, 20_000, new_stream(generator))
    assert (np.sort(tours) == np.arange(size)).all()
    np.testing.assert_allclose(np.bincount(tours[:, 0]), len(tours) / size, rtol=0.2)

    rows = np.arange(len(tours))
    unvisited = np.ones(tours.shape)
    seen, expected = np.zeros((2, size, size))
    for k in range(1, size):
        unvisited[rows, tours[:, k - 1]] = 0
        weights = model[tours[:, k - 1]] * unvisited
        weights = np.where(weights.any(axis=1, keepdims=True), weights, unvisited)
        assert weights[rows, tours[:, k]].all()
        np.add.at(expected, tours[:, k - 1], weights / weights.sum(axis=1, keepdims=True))
        np.add.at(seen, (tours[:, k - 1], tours[:, k]), 1)
    assert (np.abs(seen - expected) <= 5 * np.sqrt(expected) + 2).all()
