"""The island loop of Sim-EDA, the same for every problem and method."""

import threading
from array import array
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from likewise.arrays import Ints
from likewise.simeda.budget import Budget
from likewise.simeda.island import Island
from likewise.simeda.result import Progress
from likewise.threads import Map


class Archipelago:
    """The islands of one run and their history, which both outlast an interruption."""

    def __init__(self, budget: Budget) -> None:
        self.islands: dict[int, Island] = {}
        self.history = array("d")
        """Every island's value, one generation after another. A long run has millions."""
        self._evaluations = 0
        self._budget = budget

    def set_up(
        self,
        lineage: dict[int, int | None],
        new_island: Callable[[int, Island | None], Island],
        each: Map,
    ) -> None:
        """Initialise each island from its parent and generate its first specimens.

        Islands whose turn comes after the budget has run out are left out.
        """
        ready = {index: threading.Event() for index in lineage}

        def set_up_one(index: int) -> None:
            try:
                # Threads take islands in the lineage's order, so the parent is under way.
                parent = lineage[index]
                while parent is not None and not ready[parent].wait(0.1):
                    if self._budget.should_stop():
                        return
                if not self._budget.should_stop():
                    relative = None if parent is None else self.islands.get(parent)
                    self.islands[index] = new_island(index, relative)
            finally:
                ready[index].set()

        each(set_up_one, lineage)

    def evolve(
        self,
        sources: Iterator[Ints] | None,
        each: Map,
        progress: Callable[[Progress], object] | None,
    ) -> str:
        """Run generations until there is a reason to stop, and return it."""
        islands = [island for _, island in sorted(self.islands.items())]
        while not (reason := self._close_generation(islands, progress)):
            # Select source populations and specimens for migration.
            migrants: list[Any] = [None] * len(islands)
            if sources is not None:
                emigrants = [island.emigrants() for island in islands]
                migrants = [emigrants[source] for source in next(sources)]
            each(partial(self._advance, islands, migrants), range(len(islands)))
        return reason

    def _advance(self, islands: list[Island], migrants: list[Any], index: int) -> None:
        if self._budget.should_stop():
            return
        island = islands[index]
        # Migrate specimens.
        if migrants[index] is not None:
            island.receive(migrants[index])
        # Update the probabilistic model and generate new specimens.
        if self._budget.limits or not island.done:
            island.step()

    def _close_generation(
        self, islands: list[Island], progress: Callable[[Progress], object] | None
    ) -> str | None:
        budget = self._budget
        values = [island.value for island in islands]
        self.history.extend(values)
        generation = len(self.history) // len(islands)
        before, self._evaluations = self._evaluations, sum(island.evaluations for island in islands)
        budget.count(generation, self._evaluations)
        if progress is not None:
            seconds = budget.clock.read()[0]
            progress(Progress(generation, seconds, np.array(values), budget.fraction()))
        if reason := budget.stop_reason():
            return reason
        if not all(island.done for island in islands) or "generations" in budget.limits:
            return None
        if not budget.limits:
            return "converged"
        return "optimal" if self._evaluations == before else None
