"""A family of a user's own problem."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from likewise.arrays import Array, Floats
from likewise.simeda.errors import InstanceError
from likewise.simeda.family import Family
from likewise.simeda.names import Register, numbered
from likewise.simeda.problem import Problem
from likewise.simeda.problems import PROBLEMS

_REQUIRED = ("maximize", "initial_model", "sample", "evaluate", "encode")


class CustomFamily(Family):
    """Instances that only the user's `Problem` understands."""

    def __init__(self, problem: Any, instances: Any) -> None:
        if isinstance(problem, type):
            raise TypeError(f"problem must be an object, not the class {problem.__name__}")
        if missing := [name for name in _REQUIRED if not hasattr(problem, name)]:
            raise TypeError(
                f"problem must be {', '.join(map(repr, PROBLEMS))} or an object with "
                f"{', '.join(_REQUIRED)}; {problem!r:.80} lacks {', '.join(missing)}"
            )
        if isinstance(instances, str | dict) or not np.iterable(instances):
            raise TypeError(f"instances must be a sequence, not {instances!r:.80}")
        self.instances = list(instances)
        if not self.instances:
            raise ValueError("instances is empty")
        self.problem = _Guarded(problem, self.instances)
        self.maximize = self.problem.maximize
        self._shape = self.guess(0, np.random.default_rng(0)).shape
        self.has_costs = all(
            isinstance(instance, np.ndarray)
            and instance.dtype.kind in "biuf"
            and instance.shape == self.instances[0].shape
            for instance in self.instances
        )
        self.names = [range(self._shape[0])] * len(self.instances)
        self.register = Register(numbered(self.names))

    def start(self, index: int, given: Any) -> Array:
        solution = np.array(list(given.values()) if isinstance(given, Mapping) else given)
        if solution.shape != self._shape:
            raise InstanceError(f"has shape {solution.shape}, not {self._shape}")
        return solution

    def is_solution(self, item: Any) -> bool:
        return isinstance(item, Mapping) or np.ndim(item) >= len(self._shape)

    def guess(self, index: int, generator: np.random.Generator) -> Array:
        model = self.problem.initial_model(self.instances[index])
        return self.problem.sample(model, 1, generator)[0]


class _Guarded:
    """The user's problem, with what it returns checked before a kernel reads it."""

    def __init__(self, problem: Problem, instances: list[Any]) -> None:
        self._problem = problem
        self.maximize = bool(problem.maximize)
        self._model_shape = np.shape(problem.initial_model(instances[0]))
        self._instances = instances
        for name in ("improve", "mirror"):
            if hasattr(problem, name):
                setattr(self, name, getattr(problem, name))

    def initial_model(self, instance: Any) -> Floats:
        model = np.asarray(self._problem.initial_model(instance), float)
        if model.shape != self._model_shape:
            raise ValueError(
                f"the model of {self._name(instance)} has shape {model.shape} but that of "
                f"instance 0 has shape {self._model_shape}"
            )
        if not ((model >= 0) & (model <= 1)).all():
            raise ValueError(f"the model of {self._name(instance)} has entries outside [0, 1]")
        return model

    def sample(self, model: Floats, count: int, generator: np.random.Generator) -> Array:
        solutions = np.array(self._problem.sample(model, count, generator))
        if solutions.ndim < 2 or len(solutions) != count:
            raise ValueError(f"sample must return {count} rows, not shape {solutions.shape}")
        return solutions

    def evaluate(self, instance: Any, solutions: Array) -> Floats:
        values = np.asarray(self._problem.evaluate(instance, solutions), float)
        if values.shape != (len(solutions),):
            raise ValueError(
                f"evaluate must return one value for each of {len(solutions)} solutions, "
                f"not shape {values.shape}"
            )
        if np.isnan(values).any():
            raise ValueError(f"evaluate returned NaN on {self._name(instance)}")
        return values

    def encode(self, solution: Array) -> Array:
        features = np.asarray(self._problem.encode(solution))
        if features.shape != self._model_shape:
            raise ValueError(
                f"encode must return the model's shape {self._model_shape}, not {features.shape}"
            )
        if (odd := features[(features != 0) & (features != 1)]).size:
            raise ValueError(f"encode must return only 0 and 1, not {odd[0]}")
        return features

    def _name(self, instance: Any) -> str:
        return f"instance {[other is instance for other in self._instances].index(True)}"
