"""The TSP as a problem for the island loop."""

import math
from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np
from scipy import sparse

from likewise.arrays import Array, Floats, Ints
from likewise.kernels import kernel
from likewise.simeda.errors import InstanceError, InstanceTypeError
from likewise.simeda.family import BuiltInFamily, NewPbil, Setup
from likewise.simeda.island import Island
from likewise.simeda.matrices import check_costs, checked_matrices
from likewise.simeda.problem import Problem
from likewise.simeda.tsp.memetic import MemeticTsp
from likewise.simeda.tsp.successors.model import Roads, SymmetricTsp, Tsp
from likewise.threads import Map


class TspFamily(BuiltInFamily):
    """Dense cost matrices, with `inf` for a forbidden road."""

    maximize = False

    def __init__(self, instances: Any, each: Map) -> None:
        self.instances = checked_matrices(instances, _dense, each)
        self.solution_shape = self.instances[0].shape[:1]

    @cached_property
    def problem(self) -> Problem:  # type: ignore[override]
        symmetric = all(np.array_equal(costs, costs.T) for costs in self.instances)
        return SymmetricTsp() if symmetric else Tsp()

    def checked(self, solution: Array) -> Array:
        cities = np.arange(len(solution))
        if (missing := cities[~np.isin(cities, solution)]).size:
            raise InstanceError(
                f"must visit each city from 0 to {cities[-1]} once, but misses city {missing[0]}"
            )
        return solution.astype(np.int64)

    def guess(self, index: int, generator: np.random.Generator) -> Array:
        return _nearest_neighbour_tour(self.instances[index])

    def memetic(self, index: int, setup: Setup) -> Island:
        return MemeticTsp(
            self.instances[index],
            setup.generator,
            relative=setup.relative,
            initial=setup.initial,
            should_stop=setup.should_stop,
        )

    def pbil(self, index: int, setup: Setup, new: NewPbil) -> Island:
        initial = None if setup.initial is None else setup.initial.astype(np.int32)
        return new(self.problem, Roads(self.instances[index]), initial)

    def all_solutions(self) -> list[Array] | None:
        (size,) = self.solution_shape
        return None if size > 3 else [np.array((0, *rest)) for rest in permutations(range(1, size))]

    def value(self, index: int, solution: Array) -> float:
        # An exact sum is the same from any first city and, if the costs are, in either direction.
        return math.fsum(self.instances[index][solution, np.roll(solution, -1)].tolist())

    def presented(self, solution: Array) -> Array:
        return np.roll(solution, -solution.argmin()).astype(np.int64)

    def check_found(self, values: Array) -> None:
        if np.isinf(values).any():
            lead = "no tour without a forbidden (inf) road was found for"
            raise InstanceError("", np.flatnonzero(np.isinf(values)).tolist(), lead)


def _dense(costs: Any) -> Floats:
    if sparse.issparse(costs):
        raise InstanceTypeError("is sparse: the TSP needs every cost, with inf for a missing road")
    check_costs(costs, allow_inf=True)
    return costs


@kernel
def _nearest_neighbour_tour(costs: Floats) -> Ints:
    tour = np.empty(len(costs), np.int32)
    for city in range(len(costs)):
        tour[city] = city
    for k in range(1, len(costs)):
        row, nearest = costs[tour[k - 1]], k
        least = row[tour[k]]
        for place in range(k + 1, len(costs)):
            if row[tour[place]] < least:
                nearest, least = place, row[tour[place]]
        tour[k], tour[nearest] = tour[nearest], tour[k]
    return tour
