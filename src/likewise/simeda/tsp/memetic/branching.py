"""Branch and bound over assignments, after Carpaneto and Toth, for one-way costs.

A tour is an assignment with a single round. Where the cheapest assignment is nearly one, as with
few open roads or many equal costs, this finds what exchanges of a few edges cannot.
"""

import heapq
import math
from collections.abc import Callable
from itertools import count

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.simeda.tsp.memetic.assignment import Assignment, assign, patched, subtours

_MOST_OPEN_CITIES = 10**7
"""Over all open branches, at 17 bytes each. The search gives up there."""


class Branching:
    """A best-first search that can be taken up again."""

    def __init__(self, costs: Floats, should_stop: Callable[[], bool]) -> None:
        self._costs, self._should_stop = costs, should_stop
        size = len(costs)
        self._root: Assignment | None = Assignment(
            np.full(size, -1), np.zeros(size), np.zeros(size, bool), np.empty((0, 2), np.int64)
        )
        self._open: list[tuple[float, int, Assignment]] = []
        # Among equal bounds the newest branch comes first, which leads down to a tour.
        self._ages = count(0, -1)
        self.bound = -math.inf
        """No tour is shorter, other than those that `advance` has been told of or has returned."""

    @property
    def can_go_on(self) -> bool:
        return self.bound < math.inf and len(self._open) * len(self._costs) < _MOST_OPEN_CITIES

    def advance(self, branches: int, shortest: float) -> Ints | None:
        """Open up to so many branches. Returns the best tour among them, if it beats `shortest`."""
        if self._root is not None:
            for city in np.flatnonzero(self._root.successors < 0).tolist():
                if self._should_stop():
                    return None
                if not assign(self._costs, self._root, city):
                    break
            else:
                self._push(self._root, math.inf)
            self._root = None
        best = None
        for _ in range(branches):
            if not self._open or self._open[0][0] >= shortest or self._should_stop():
                break
            parent = heapq.heappop(self._open)[-1]
            tour, length = patched(self._costs, parent.successors)
            if length < shortest:
                best, shortest = tour, length
            self._split(parent, shortest)
        if self._open and self._open[0][0] >= shortest:
            self._open = []
        self.bound = self._open[0][0] if self._open else math.inf
        return best

    def _split(self, parent: Assignment, shortest: float) -> None:
        """A tour lacks some edge of each round. Child k lacks edge k, and keeps those before it."""
        rounds, pinned = subtours(parent.successors), parent.pinned.copy()
        if not rounds.any():
            return
        firsts = np.flatnonzero(rounds == np.arange(len(rounds)))
        loosest = firsts[np.bincount(rounds, ~pinned)[firsts].argmin()]
        for city in np.flatnonzero((rounds == loosest) & ~pinned).tolist():
            banned = np.concatenate([parent.banned, [[city, parent.successors[city]]]])
            child = Assignment(
                parent.successors.copy(), parent.prices.copy(), pinned.copy(), banned
            )
            child.successors[city] = -1
            if assign(self._costs, child, city):
                self._push(child, shortest)
            pinned[city] = True

    def _push(self, branch: Assignment, shortest: float) -> None:
        bound = float(self._costs[np.arange(len(self._costs)), branch.successors].sum())
        if bound < shortest:
            heapq.heappush(self._open, (bound, next(self._ages), branch))
