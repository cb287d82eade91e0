import numpy as np
import pytest
from scipy.optimize import linprog

from likewise.simeda.tsp.memetic.graph import new_graph
from likewise.simeda.tsp.memetic.landscape import explore


def bound(landscape):
    graph = landscape.graph
    return landscape.tree.weight - (1 if graph.directed else 2) * graph.penalties.sum()


def held_karp(costs):
    """The linear program with every subtour constraint, on directed edges."""
    size = len(costs)
    tails, heads = np.nonzero(~np.eye(size, dtype=bool))
    sets = (np.arange(1, 2 ** (size - 1))[:, None] >> np.arange(size) & 1).astype(bool)
    degrees = np.vstack([ends == np.arange(size)[:, None] for ends in (tails, heads)])
    leaving = sets[:, tails] & ~sets[:, heads]
    return linprog(
        costs[tails, heads], -1.0 * leaving, -np.ones(len(sets)), degrees, np.ones(2 * size)
    ).fun


def test_the_ascent_nearly_reaches_the_held_karp_bound(make_costs, stream):
    for _ in range(5):
        costs = make_costs(10)
        found = bound(explore(new_graph(costs), None, stream, lambda: False))
        assert 0.98 * held_karp(costs) < found < held_karp(costs) + 1e-9


def test_service_times_do_not_weaken_the_bound(plane, generator, stream):
    costs, service = plane(150), generator.uniform(0, 50, 150)
    served = costs + (service[:, None] + service) * (1 - np.eye(150))
    plain, shifted = (explore(new_graph(c), None, stream, lambda: False) for c in (costs, served))
    assert bound(shifted) - 2 * service.sum() == pytest.approx(bound(plain), rel=0.01)


def test_inherited_penalties_reach_the_bound_of_a_cold_start(make_costs, generator, stream):
    costs, changed = make_costs(150), np.triu(generator.random((150, 150)) < 0.05)
    similar = np.where(changed | changed.T, make_costs(150), costs)
    inherited = explore(new_graph(costs), None, stream, lambda: False).graph.penalties
    kept = inherited.copy()
    cold, warm = (explore(new_graph(similar), p, stream, lambda: False) for p in (None, inherited))
    assert bound(warm) > 0.995 * bound(cold)
    assert np.array_equal(inherited, kept)
