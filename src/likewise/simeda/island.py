"""What the main loop asks of an island."""

from dataclasses import dataclass
from typing import Any, Protocol

from likewise.arrays import Array, Floats


class Island(Protocol):
    """The search on one instance of a family. Setting it up is its first generation."""

    @property
    def best(self) -> Array:
        """The best solution so far. It exists from set-up on and never gets worse."""

    @property
    def value(self) -> float:
        """The objective of `best` on the user's instance."""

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

        A run with a budget goes on stepping an island that is done. Only one whose solution is
        proven optimal may then evaluate nothing.
        """

    def emigrants(self) -> Any:
        """A snapshot of what other islands may take, which later steps leave unchanged."""

    def receive(self, migrants: Any) -> None:
        """Take another island's emigrants, to compete in the next step."""


@dataclass
class Settled:
    """An island with no search: its answer is exact, or the run ended before its set-up."""

    best: Array
    value: float
    evaluations: int
    done: bool = True
    model = None

    def step(self) -> None:
        pass

    def emigrants(self) -> None:
        pass

    def receive(self, migrants: Any) -> None:
        pass
