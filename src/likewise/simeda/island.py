"""What the main loop asks of an island."""

from dataclasses import dataclass
from typing import Any, Protocol

from likewise.arrays import Array, Floats, Ints


class Island(Protocol):
    """The search on one instance of a family. Setting it up is its first generation."""

    @property
    def best(self) -> Array:
        """The best solution so far. It exists from set-up on and never gets worse."""

    @property
    def value(self) -> float:
        """The objective of `best` on the island's instance. `Family.reported` restates it."""

    @property
    def bound(self) -> float | None:
        """A value that no solution can beat, if the search proves one."""

    @property
    def evaluations(self) -> int:
        """How many solutions it has evaluated."""

    @property
    def done(self) -> bool:
        """Whether the island would stop by itself. A migrant that helps may wake it again."""

    @property
    def model(self) -> Floats | None:
        """The probabilities that it has learnt. None if it has no model but its best solution."""

    def step(self) -> None:
        """Run one generation, short enough for Ctrl-C and time limits.

        A run with a budget goes on stepping an island that is done, unless its value has met its
        bound.
        """

    def emigrants(self) -> Any:
        """A snapshot of what other islands may take, which later steps leave unchanged."""

    def receive(self, migrants: Any, places: Ints | None) -> None:
        """Take another island's emigrants, to compete in the next step.

        `places` says where that island's nodes are in this one, as in `Register.places`.
        """


@dataclass
class Settled:
    """An island with no search: its answer is exact, or the run ended before its set-up.

    Its value and bound are already the user's.
    """

    best: Array
    value: float
    evaluations: int
    bound: float | None
    done: bool = True
    model = None

    def step(self) -> None:
        pass

    def emigrants(self) -> None:
        pass

    def receive(self, migrants: Any, places: Ints | None) -> None:
        pass
