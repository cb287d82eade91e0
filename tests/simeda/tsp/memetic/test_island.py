import numpy as np
import pytest

from likewise.simeda.tsp.memetic import MemeticTsp


def new_island(costs, *, seed=0, relative=None, initial=None, should_stop=lambda: False):
    np.fill_diagonal(costs, 0)
    generator = np.random.default_rng(seed)
    return MemeticTsp(costs, generator, relative=relative, initial=initial, should_stop=should_stop)


def finished(costs, **options):
    island = new_island(costs, **options)
    while not island.done:
        island.step()
    assert sorted(island.best) == list(range(len(costs)))
    return island


@pytest.mark.parametrize("size", [4, 5, 6, 7, 8])
@pytest.mark.parametrize(("factor", "offset"), [(1, 0), (1e-9, 0), (-1, 0), (1e3, 1e12), (1e99, 0)])
def test_small_instances_agree_with_brute_force(make_costs, brute_force, size, factor, offset):
    for _ in range(10):
        costs = make_costs(size) * factor + offset
        assert finished(costs).value == pytest.approx(brute_force(costs), rel=2e-15, abs=0)


@pytest.mark.parametrize("closed", [np.inf, 1e18])
@pytest.mark.parametrize("size", [4, 6, 8])
def test_closed_roads_are_avoided_where_possible(make_costs, brute_force, size, closed):
    for _ in range(30):
        costs = make_costs(size)
        other = make_costs(size)
        costs[other > np.quantile(other, 0.6)] = closed
        assert finished(costs).value == pytest.approx(brute_force(costs), rel=1e-12)
