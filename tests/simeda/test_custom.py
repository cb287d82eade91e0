from itertools import product

import numpy as np
import pytest

from likewise import solve
from likewise.simeda.pbil.settings import PbilSettings

WEIGHTS = np.random.default_rng(0).uniform(1, 10, 14)
PROFITS = np.random.default_rng(1).uniform(1, 10, 14)
CAPACITIES = [20, 22, 24, 26]


class Knapsack:
    """Instances are bare numbers, so only the models can be compared."""

    maximize = True

    def initial_model(self, capacity):
        return np.full(14, 0.5)

    def sample(self, model, count, generator):
        return generator.random((count, 14)) < model

    def evaluate(self, capacity, solutions):
        excess = solutions @ WEIGHTS - capacity
        return np.where(excess > 0, -excess, solutions @ PROFITS)

    def encode(self, solution):
        return solution


class RepairedKnapsack(Knapsack):
    def improve(self, capacity, solution):
        for item in np.argsort(PROFITS / WEIGHTS):
            if solution @ WEIGHTS > capacity:
                solution[item] = False
        return solution


def optima():
    everything = np.array(list(product((0, 1), repeat=14)))
    return [Knapsack().evaluate(capacity, everything).max() for capacity in CAPACITIES]


@pytest.mark.parametrize("problem", [Knapsack(), RepairedKnapsack()])
@pytest.mark.parametrize("options", [{}, {"method": "pbil"}, {"migration": "model"}, {"n_jobs": 2}])
def test_own_problem_agrees_with_brute_force(problem, options):
    result = solve(problem, CAPACITIES, random_state=0, **options)
    np.testing.assert_allclose(result.values, optima())
    assert (result.solutions @ WEIGHTS <= CAPACITIES).all()


def test_minimising_over_arrays_compares_their_costs():
    class Nearest(Knapsack):
        maximize = False

        def evaluate(self, target, solutions):
            return (solutions != target).sum(axis=1)

    targets = np.tri(14)[:4]
    result = solve(Nearest(), targets, similarity="costs", random_state=0)
    np.testing.assert_array_equal(result.solutions, targets)


def test_memetic_method_restarts_a_stuck_model():
    hasty = PbilSettings(population=10, positive_rate=0.9, mutation_probability=0)
    stuck, restarted = (
        solve(Knapsack(), [24], method=method, settings=hasty, generations=1500, random_state=0)
        for method in ("pbil", "memetic")
    )
    assert stuck.values[0] < restarted.values[0]


def test_start_is_kept():
    best = solve(Knapsack(), CAPACITIES, random_state=0)
    again = solve(Knapsack(), CAPACITIES, initial=best.solutions, generations=1)
    np.testing.assert_allclose(again.values, best.values)


@pytest.mark.parametrize(
    ("name", "method", "message"),
    [
        ("evaluate", lambda capacity, rows: 1.0, "one value for each of 100"),
        ("evaluate", lambda capacity, rows: np.full(len(rows), np.nan), "NaN on instance"),
        ("encode", lambda solution: solution[:3], r"shape \(14,\), not \(3,\)"),
        ("encode", lambda solution: solution + 2, "only 0 and 1"),
        ("sample", lambda model, count, generator: model, "must return 1 rows"),
        ("initial_model", lambda capacity: np.full(14, 2), r"outside \[0, 1\]"),
    ],
)
def test_faulty_method_gets_a_message(name, method, message):
    problem = Knapsack()
    setattr(problem, name, method)
    with pytest.raises(ValueError, match=message):
        solve(problem, CAPACITIES)


@pytest.mark.parametrize(
    ("problem", "message"), [(Knapsack, "not the class"), (3, "lacks maximize")]
)
def test_object_that_is_no_problem_is_refused(problem, message):
    with pytest.raises(TypeError, match=message):
        solve(problem, CAPACITIES)


def test_costs_cannot_be_compared_without_arrays():
    with pytest.raises(ValueError, match="needs numeric arrays"):
        solve(Knapsack(), CAPACITIES, similarity="costs")
