"""A problem with its checked instances: all that `solve` needs to know about either."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from likewise.arrays import Array
from likewise.simeda.errors import InstanceError, blaming
from likewise.simeda.island import Island, Settled
from likewise.simeda.problem import Problem
from likewise.threads import Map

NewPbil = Callable[[Problem, Any, Array | None], Island]
"""Makes an island of PBIL from a problem, an instance and a starting solution."""

_START = "the initial solution of"


@dataclass(frozen=True)
class Setup:
    """What an island starts from, besides its instance."""

    generator: np.random.Generator
    relative: Any
    """The island of a similar instance, already set up, or None."""
    initial: Array | None
    should_stop: Callable[[], bool]
    count: int
    """The number of instances in the family."""


class Family(ABC):
    """What PBIL and the loop need. Each built-in problem adds a search of its own."""

    problem: Problem
    maximize: bool
    instances: Sequence[Any]
    has_costs = True
    """Whether the instances are arrays of one shape, which the paper's similarity compares."""
    solution_shape: tuple[int, ...]

    @abstractmethod
    def checked(self, solution: Array) -> Array:
        """A user's starting solution in the islands' form, or an `InstanceError`."""

    @abstractmethod
    def guess(self, index: int, generator: np.random.Generator) -> Array:
        """A solution that takes next to no time."""

    def pbil(self, index: int, setup: Setup, new: NewPbil) -> Island:
        """Set up the paper's search."""
        return new(self.problem, self.instances[index], setup.initial)

    def all_solutions(self) -> list[Array] | None:
        """Every distinct solution, where there are too few to search."""
        return None

    def value(self, index: int, solution: Array) -> float:
        """The objective on the instance as it was given."""
        return float(self.problem.evaluate(self.instances[index], solution[None])[0])

    def presented(self, solution: Array) -> Array:
        """The solution in the form that users get."""
        return solution

    def check_found(self, values: Array) -> None:  # noqa: B027
        """Raise if a value stands for no solution at all."""

    def settle(self, index: int, candidates: list[Array]) -> Settled:
        """An island that keeps the best of `candidates`."""
        values = [self.value(index, candidate) for candidate in candidates]
        best = np.argmax(values) if self.maximize else np.argmin(values)
        return Settled(candidates[best], values[best], len(candidates))

    def starts(self, initial: Any) -> list[Array | None]:
        """Read `initial`: one solution for all instances, or a solution or None for each."""
        count = len(self.instances)
        if initial is None:
            return [None] * count
        if not np.iterable(initial):
            raise TypeError(f"initial must be a solution or one for each instance, not {initial!r}")
        rows = list(initial)
        if not any(row is None or np.ndim(row) >= len(self.solution_shape) for row in rows):
            with blaming(0, _START):
                return [self._start(rows)] * count
        if len(rows) != count:
            raise ValueError(f"initial has {len(rows)} solutions for {count} instances")
        starts = []
        for index, row in enumerate(rows):
            with blaming(index, _START):
                starts.append(None if row is None else self._start(row))
        return starts

    def _start(self, row: Any) -> Array:
        solution = np.array(row)
        if solution.shape != self.solution_shape:
            raise InstanceError(f"has shape {solution.shape}, not {self.solution_shape}")
        return self.checked(solution)


class BuiltInFamily(Family):
    """A new problem subclasses this and gets an entry in `PROBLEMS`."""

    @abstractmethod
    def __init__(self, instances: Any, each: Map) -> None:
        """Check the instances, on the threads of `each`."""

    @abstractmethod
    def memetic(self, index: int, setup: Setup) -> Island:
        """Set up the problem's own search."""
