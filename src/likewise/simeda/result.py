"""What a run gives back, while it goes and when it ends."""

from dataclasses import dataclass, field

from likewise.arrays import Array, Floats, Ints


@dataclass(frozen=True, eq=False)
class Result:
    """The outcome of `solve`, with the instances in the order they were given."""

    solutions: Array = field(repr=False)
    """One row an instance: a 0/1 vector for Max-Cut, a tour from city 0 for the TSP."""
    values: Floats
    """Each solution's objective, computed from the instance as it was given."""
    history: Floats = field(repr=False)
    """The best value so far, generations × instances."""
    stop_reason: str
    """"converged", "optimal", "interrupted", or the name of the budget that ran out."""
    generations: int
    evaluations: Ints = field(repr=False)
    """The solutions evaluated on each instance, migrants included."""
    cpu_seconds: float
    """The process's CPU time over the whole call, less any compilation."""


@dataclass(frozen=True, eq=False)
class Progress:
    """What the `progress` callback is told after each generation."""

    generation: int
    seconds: float
    values: Floats
    """The best value so far on each instance."""
    fraction: float | None
    """The share of the budget that is spent, or None in a run that stops by itself."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C ended a run. It stops the caller as usual, and `result` is the best so far."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return "the best solutions so far are in this exception's `result`"
