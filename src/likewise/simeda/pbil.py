"""Population-based incremental learning (PBIL), the paper's search on each island."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from likewise.arrays import Array, Bools, Floats, Ints
from likewise.kernels import kernel
from likewise.simeda.problem import Problem
from likewise.streams import Stream, below, new_stream, uniform

PATIENCE = 50
"""An island is done after this many generations without a better solution."""


@dataclass(frozen=True)
class PbilSettings:
    """The parameters of PBIL.

    >>> PbilSettings(polished=0).population  # the TSP with no 2-opt
    100
    """

    population: int = 100
    migrants: int = 10
    """How many of its best specimens an island offers."""
    positive_rate: float = 0.1
    """η+: how far the model moves towards the best specimen."""
    negative_rate: float = 0.075
    """η−: how much further it moves where the best and the worst specimen differ."""
    mutation_probability: float = 0.02
    mutation_shift: float = 0.05
    """μ: how far a mutation moves a probability towards 0 or 1."""
    polished: int = 10
    """How many of a generation's best specimens get local search: 2-opt for the TSP."""
    model_rate: float = 0.05
    """Under migration="model", how far the model moves towards the one it receives."""

    def __post_init__(self) -> None:
        for name, least in (("population", 2), ("migrants", 0), ("polished", 0)):
            number = getattr(self, name)
            if not isinstance(number, Integral) or int(number) < least:
                raise ValueError(f"{name} must be an integer of at least {least}, not {number!r}")
        rates = ("positive_rate", "negative_rate", "model_rate")
        for name in (*rates, "mutation_probability", "mutation_shift"):
            share = getattr(self, name)
            if not isinstance(share, Real) or not 0 <= float(share) <= 1:
                raise ValueError(f"{name} must be between 0 and 1, not {share!r}")
        if self.positive_rate + self.negative_rate > 1:
            raise ValueError(
                f"positive_rate ({self.positive_rate}) and negative_rate ({self.negative_rate}) "
                "must sum to at most 1"
            )


class PbilIsland:
    """A model, and the population last drawn from it.

    With `sends_model`, islands exchange their models instead of their best specimens.
    """

    def __init__(
        self,
        problem: Problem,
        instance: Any,
        generator: np.random.Generator,
        settings: PbilSettings,
        initial: Array | None,
        sends_model: bool,
    ) -> None:
        self.problem, self.instance, self.settings = problem, instance, settings
        self.evaluations = 0
        self._generator, self._stream = generator, new_stream(generator)
        self._sends_model = sends_model
        self._sign = 1.0 if problem.maximize else -1.0
        self._best_fitness = -math.inf
        self._idle = 0
        self.model = np.array(problem.initial_model(instance), float, order="C")
        self._mutable = self.model.ravel() > 0
        self._generate(initial)

    @property
    def value(self) -> float:
        return self._sign * self._best_fitness

    @property
    def done(self) -> bool:
        return self._idle >= PATIENCE

    def step(self) -> None:
        """Update the model from the population, migrants included, and draw the next one."""
        self._idle += 1
        self._update_model()
        self._generate()

    def emigrants(self) -> Array:
        if self._sends_model:
            return self.model.copy()
        return self.population[self._fittest(self.settings.migrants)]

    def receive(self, migrants: Array) -> None:
        if self._sends_model:
            self._blend(migrants)
        elif len(migrants):
            self.evaluations += len(migrants)
            places = tournament(self.fitness, self._fitness_of(migrants))
            won = places >= 0
            self.population[won] = migrants[places[won]]
            self._keep_best()

    def _generate(self, initial: Array | None = None) -> None:
        count = self.settings.population
        self.population = self.problem.sample(self.model, count, self._generator)
        if initial is not None:
            self.population = np.concatenate([[initial], self.population[1:]])
        self.fitness = self._fitness_of(self.population)
        self.evaluations += count
        if self.settings.polished and hasattr(self.problem, "improve"):
            chosen = self._fittest(self.settings.polished)
            polished = self._improved(self.population[chosen])
            fitness = self._fitness_of(polished)
            gained = fitness >= self.fitness[chosen]
            self.population[chosen[gained]] = polished[gained]
            self.fitness[chosen[gained]] = fitness[gained]
        self._keep_best(first=self.evaluations == count)

    def _update_model(self) -> None:
        settings, model = self.settings, self.model.ravel()
        best, worst = (
            np.asarray(self.problem.encode(self.population[index]), bool).ravel()
            for index in (self.fitness.argmax(), self.fitness.argmin())
        )
        learn(model, best, worst, float(settings.positive_rate), float(settings.negative_rate))
        probability, shift = float(settings.mutation_probability), float(settings.mutation_shift)
        mutate(model, self._mutable, probability, shift, self._stream)

    def _blend(self, other: Floats) -> None:
        images = [other, self.problem.mirror(other)] if hasattr(self.problem, "mirror") else [other]
        nearer = min(images, key=lambda image: np.square(image - self.model).sum())
        self.model += self.settings.model_rate * (nearer - self.model)

    def _improved(self, solutions: Array) -> Array:
        improve = self.problem.improve  # type: ignore[attr-defined]
        return np.array([improve(self.instance, solution) for solution in solutions])

    def _fitness_of(self, solutions: Array) -> Floats:
        return self._sign * self.problem.evaluate(self.instance, solutions)

    def _fittest(self, count: int) -> Ints:
        return (-self.fitness).argsort(kind="stable")[:count]

    def _keep_best(self, first: bool = False) -> None:
        index = self.fitness.argmax()
        fitness = float(self.fitness[index])
        # The same solution can come again with other rounding.
        if first or (fitness > self._best_fitness and (self.population[index] != self.best).any()):
            if not math.isclose(fitness, self._best_fitness, rel_tol=1e-12):
                self._idle = 0
            self.best: Array = self.population[index].copy()
            self._best_fitness = fitness


@kernel
def tournament(fitness: Floats, incoming: Floats) -> Ints:
    """Each migrant in turn meets the weakest specimen, and replaces it if it is fitter.

    Updates `fitness`, and returns the migrant that now holds each place, or -1.
    """
    places = np.empty(len(fitness), np.int64)
    for place in range(len(fitness)):
        places[place] = -1
    for migrant in range(len(incoming)):
        weakest = 0
        for place in range(len(fitness)):
            if fitness[place] < fitness[weakest]:
                weakest = place
        if incoming[migrant] > fitness[weakest]:
            fitness[weakest] = incoming[migrant]
            places[weakest] = migrant
    return places


@kernel
def learn(model: Floats, best: Bools, worst: Bools, positive: float, negative: float) -> None:
    """Move the model towards `best`: by η+, and by η+ + η− where `worst` differs from it."""
    for i in range(len(model)):
        rate = positive if best[i] == worst[i] else positive + negative
        model[i] = model[i] * (1 - rate) + best[i] * rate


@kernel
def mutate(model: Floats, mutable: Bools, probability: float, shift: float, stream: Stream) -> None:
    """With `probability`, shift each mutable entry towards a random one of 0 and 1."""
    if probability == 0:
        return
    # The gaps between mutations are geometric, which saves a draw for every entry.
    scale = 1 / math.log1p(-probability)
    place = -1.0
    while True:
        place += 1 + np.floor(math.log(1 - uniform(stream)) * scale)
        if place >= len(model):
            return
        i = int(place)
        if mutable[i]:
            model[i] = model[i] * (1 - shift) + below(stream, 2) * shift
