"""The successor matrix Q as a `Problem`."""

from dataclasses import dataclass

import numpy as np

from likewise.arrays import Array, Floats, Ints
from likewise.kernels import kernel
from likewise.simeda.pbil.island import RankingProblem
from likewise.simeda.tsp.network import FIXED
from likewise.simeda.tsp.successors.sampling import sample_tours
from likewise.simeda.tsp.successors.two_opt import nearest_cities, two_opt


@dataclass(init=False, eq=False)
class Roads:
    """A cost matrix, with what PBIL works out about it once."""

    given: Floats
    costs: Floats
    """A forbidden road costs more here than any detour, and a fixed one saves more than any other
    road. So tours rank by how well they keep to the rules, and then by length."""
    nearest: Ints
    symmetric: bool
    fixed: int
    """How many roads are."""

    def __init__(self, given: Floats) -> None:
        self.given = self.costs = given
        self.fixed = int(np.count_nonzero(given == FIXED)) // 2
        if not (plain := np.isfinite(given)).all():
            penalty = 2 * len(given) * np.abs(given[plain]).max() or 1.0
            self.costs = np.nan_to_num(given, posinf=penalty, neginf=-3 * penalty)
        self.nearest = nearest_cities(self.costs)
        self.symmetric = np.array_equal(given, given.T)


class Tsp(RankingProblem):
    """The paper's model: Q[i, j] is the probability that city j comes right after city i."""

    maximize = False

    def initial_model(self, instance: Roads) -> Floats:
        allowed = (instance.given < np.inf) & ~np.eye(len(instance.given), dtype=bool)
        return allowed / (len(allowed) - 1)

    def sample(self, model: Floats, count: int, generator: np.random.Generator) -> Array:
        return sample_tours(model, count, generator.bit_generator.random_raw(1))

    def evaluate(self, instance: Roads, solutions: Array) -> Floats:
        return tour_lengths(instance.costs, solutions)

    def reported(self, instance: Roads, solution: Array) -> float:
        """A tour that breaks a rule is infinite, though `evaluate` ranks it."""
        if not instance.fixed:
            return float(tour_lengths(instance.given, solution[None])[0])
        legs = instance.given[solution, np.roll(solution, -1)]
        free = legs[legs > FIXED]
        return float(free.sum()) if len(free) + instance.fixed == len(legs) else np.inf

    def encode(self, solution: Array) -> Array:
        successors = np.zeros((len(solution), len(solution)), bool)
        successors[solution[:-1], solution[1:]] = successors[solution[-1], solution[0]] = True
        return successors

    def improve(self, instance: Roads, solution: Array) -> Array:
        return two_opt(instance.costs, instance.nearest, instance.symmetric, solution)


class SymmetricTsp(Tsp):
    """A TSP in which a tour and its reverse are the same solution."""

    def mirror(self, model: Floats) -> Floats:
        return model.T


@kernel
def tour_lengths(costs: Floats, tours: Ints) -> Floats:
    """The length of each row of `tours`, back to its first city."""
    lengths = np.empty(len(tours))
    for row, tour in enumerate(tours):
        length, previous = 0.0, np.uint32(tour[-1])
        for place in range(len(tour)):
            city = np.uint32(tour[place])
            length += costs[previous, city]
            previous = city
        lengths[row] = length
    return lengths
