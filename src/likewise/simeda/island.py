"""What the main loop asks of an island."""

from typing import Any, Protocol

from likewise.arrays import Array


class Island(Protocol):
    """The search on one instance of a family."""

    best: Array
    """The best solution so far. It exists from set-up on and never gets worse."""
    value: float
    """The objective of `best` on the user's instance."""
    evaluations: int
    done: bool
    """Whether the island would stop by itself. A migrant that helps may wake it again."""

    def step(self) -> None:
        """Run one generation, short enough for Ctrl-C and time limits."""

    def emigrants(self) -> Any:
        """A snapshot of what other islands may take, which later steps leave unchanged."""

    def receive(self, migrants: Any) -> None:
        """Take another island's emigrants, to compete in the next step."""
