"""The island loop of Sim-EDA, the same for every problem and method."""

import math
import threading
from array import array
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.simeda.budget import Budget
from likewise.simeda.family import Family
from likewise.simeda.island import Island, Settled
from likewise.simeda.result import Progress
from likewise.threads import Map


class Archipelago:
    """The islands of one run and their history, which both outlast an interruption."""

    def __init__(self, family: Family, budget: Budget, targets: Floats | None) -> None:
        self.islands: dict[int, Island] = {}
        self.history = array("d")
        """Every island's value, one generation after another. A long run has millions."""
        self._family, self._budget, self._targets = family, budget, targets
        self._reached: set[int] = set()
        """The islands that have met their targets, and rest."""

    def set_up(
        self,
        lineage: dict[int, int | None],
        new_island: Callable[[int, int | None], Island],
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
                if index not in self.islands and not self._budget.should_stop():
                    relative = parent if parent in self.islands else None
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
            migrants: list[Any] = [(None, None)] * len(islands)
            if sources is not None:
                emigrants = [island.emigrants() for island in islands]
                migrants = [(source, emigrants[source]) for source in next(sources)]
            each(partial(self._advance, islands, migrants), range(len(islands)))
        return reason

    def reported(self, index: int, value: float) -> float:
        """An island's value or bound as the user's objective."""
        is_settled = isinstance(self.islands[index], Settled)
        return value if is_settled else self._family.reported(index, value)

    def _note_targets(self, targets: Floats) -> None:
        family = self._family
        for index in self.islands.keys() - self._reached:
            value = family.value(index, family.presented(index, self.islands[index].best))
            beats = value >= targets[index] if family.maximize else value <= targets[index]
            # The user may have summed the target in another order.
            if beats or math.isclose(value, targets[index], rel_tol=1e-12):
                self._reached.add(index)

    def _advance(self, islands: list[Island], migrants: list[Any], index: int) -> None:
        if index in self._reached or self._budget.should_stop():
            return
        island = islands[index]
        # Migrate specimens.
        source, specimens = migrants[index]
        if specimens is not None:
            island.receive(specimens, self._family.register.places(source, index))
        # Update the probabilistic model and generate new specimens.
        if self._budget.limits or not island.done:
            island.step()

    def _close_generation(
        self, islands: list[Island], progress: Callable[[Progress], object] | None
    ) -> str | None:
        budget = self._budget
        values = [self.reported(index, island.value) for index, island in enumerate(islands)]
        self.history.extend(values)
        generation = len(self.history) // len(islands)
        budget.count(generation, sum(island.evaluations for island in islands))
        if progress is not None:
            seconds = budget.clock.read()[0]
            progress(Progress(generation, seconds, np.array(values), budget.fraction()))
        if self._targets is not None:
            self._note_targets(self._targets)
        if len(self._reached) == len(islands):
            return "target"
        if reason := budget.stop_reason():
            return reason
        resting = (island.done or index in self._reached for index, island in enumerate(islands))
        if not all(resting) or "generations" in budget.limits:
            return None
        if not budget.limits:
            return "converged"
        unproven = {index for index, island in enumerate(islands) if island.bound != island.value}
        if not unproven:
            return "optimal"
        return "converged" if unproven <= self._reached else None
