import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from likewise import solve
from likewise.simeda.tsp.memetic.branching import Branching


@pytest.mark.parametrize("ties", [False, True])
def test_first_bound_is_the_cheapest_assignment(generator, ties):
    costs = generator.integers(-3, 4, (60, 60)) * 1.0 if ties else generator.normal(size=(60, 60))
    branching = Branching(costs, lambda: False)
    branching.advance(0, np.inf)
    np.fill_diagonal(costs, np.inf)
    assert branching.bound == pytest.approx(costs[linear_sum_assignment(costs)].sum())


@pytest.mark.parametrize("closed", [0, 0.6])
def test_branching_alone_agrees_with_brute_force(generator, brute_force, length, closed):
    for _ in range(40):
        costs = np.where(generator.random((7, 7)) < closed, np.inf, generator.random((7, 7)))
        branching = Branching(costs, lambda: False)
        tour = branching.advance(10**6, np.inf)
        assert not branching.can_go_on
        assert (np.inf if tour is None else length(costs, tour)) == pytest.approx(
            brute_force(costs)
        )


@pytest.mark.parametrize("arcs", [1, 2])
def test_planted_one_way_networks_are_solved(generator, arcs):
    family = []
    for size in (50, 100, 200, 300) * 3:
        costs, ring = np.full((size, size), np.inf), generator.permutation(size)
        for heads in (np.roll(ring, -1), *generator.integers(size, size=(arcs, size))):
            costs[ring, heads] = generator.uniform(1, 100, size)
        family.append(costs)
    assert np.isfinite(solve("tsp", family, random_state=0).values).all()
