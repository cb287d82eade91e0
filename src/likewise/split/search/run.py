"""A run of tabu searches over pairs of parts, within one budget and with one trace."""

import time
from collections.abc import Callable, Iterable

import numpy as np

from likewise.split.search.assignment import Assignment, Pair, pairs_of
from likewise.split.search.tabu import Objective, Outcome, tabu_search


class Search:
    """The time limit counts only what is spent in `even_out`, so not the fitting of pilots."""

    def __init__(self, max_iter: int | None, time_limit: float | None) -> None:
        self.max_iter = np.inf if max_iter is None else max_iter
        self.seconds = np.inf if time_limit is None else time_limit
        self.outcome = Outcome()

    @property
    def is_spent(self) -> bool:
        return self.outcome.stop_reason in ("max_iter", "time_limit")

    def even_out(
        self, assignment: Assignment, objectives: Callable[[Pair], Iterable[Objective]]
    ) -> None:
        """Run the tabu search on each objective of each pair of parts, and commit its result."""
        deadline, total = time.monotonic() + self.seconds, self.outcome
        for pair in [] if self.is_spent else pairs_of(len(assignment.sizes)):
            for objective in objectives(pair):
                if len(objective.pool.units) < 2:
                    continue
                done = max(0, len(total.trace) - 1)
                outcome = tabu_search(objective, self.max_iter - done, deadline)
                assignment.commit(pair, objective.pool)
                total.trace += outcome.trace[1:] if total.trace else outcome.trace
                total.stop_reason = outcome.stop_reason
                if outcome.best_iteration:
                    total.best_iteration = done + outcome.best_iteration
                if self.is_spent:
                    return
        self.seconds = deadline - time.monotonic()
