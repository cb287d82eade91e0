from itertools import combinations

import numpy as np
import pytest

from likewise import similar_instances
from likewise.simeda.tsp.successors.model import Roads, Tsp
from likewise.simeda.tsp.successors.two_opt import nearest_cities


def settled(costs, tour):
    roads = Roads(costs)
    while ((better := Tsp().improve(roads, tour)) != tour).any():
        tour = better
    return tour


@pytest.mark.parametrize("size", [4, 20, 60])
def test_nearest_cities_are_sorted_and_leave_out_the_city_itself(size):
    costs = similar_instances(size, 1, random_state=0)[0] - 50
    expected = np.argsort(costs + 1000 * np.eye(size))[:, : min(32, size - 1)]
    np.testing.assert_array_equal(nearest_cities(costs), expected)


@pytest.mark.parametrize("size", [4, 5, 30])
def test_no_reversal_improves_a_settled_tour(plain, size):
    costs = similar_instances(size, 1, random_state=size)[0]
    tour = settled(costs, np.arange(size, dtype=np.int32))
    length = plain.value("tsp", costs, tour)
    for i, j in combinations(range(size + 1), 2):
        other = np.concatenate([tour[:i], tour[i:j][::-1], tour[j:]])
        assert plain.value("tsp", costs, other) >= length - 1e-9


def test_directed_tours_only_get_shorter(plain):
    generator = np.random.default_rng(0)
    costs = generator.random((25, 25))
    for _ in range(30):
        tour = generator.permutation(25).astype(np.int32)
        assert plain.value("tsp", costs, settled(costs, tour)) < plain.value("tsp", costs, tour)
