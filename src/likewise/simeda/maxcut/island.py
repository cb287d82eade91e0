"""What the memetic islands for dense and for sparse graphs have in common."""

import math
import zlib
from abc import ABC, abstractmethod
from typing import Any

from likewise.arrays import Array
from likewise.simeda.family import Setup
from likewise.simeda.maxcut.cuts import cut_values
from likewise.simeda.maxcut.graph import Graph
from likewise.streams import new_stream


class CutIsland(ABC):
    """Keeps the best cut and the migrants that wait for repair.

    The search works on rounded weights, but the user's own decide what is best.
    """

    best: Array
    done: bool

    def __init__(self, weights: Any, graph: Graph, setup: Setup) -> None:
        self.value = -math.inf
        self.evaluations = 0
        self._weights, self._graph = weights, graph
        self._generator, self._stream = setup.generator, new_stream(setup.generator)
        self._should_stop = setup.should_stop
        self._arrivals: list[Array] = []
        self._seen: set[int] = set()
        if setup.initial is not None:
            self._offer(setup.initial)
            self._arrivals.append(setup.initial)

    @abstractmethod
    def step(self) -> None:
        """Repair the arrivals and search on."""

    def emigrants(self) -> Array:
        return self.best

    def receive(self, migrants: Array) -> None:
        if self._is_new(migrants):
            self._arrivals.append(migrants)
            self.done = False

    def _offer(self, cut: Array) -> None:
        value = float(cut_values(self._weights, cut[None])[0])
        if value > self.value:
            self.best, self.value = cut ^ cut[0], value
            self._is_new(self.best)

    def _is_new(self, cut: Array) -> bool:
        """Whether this is the first sight of the cut, which is then remembered."""
        known = len(self._seen)
        self._seen.add(zlib.crc32(cut.data))
        return len(self._seen) > known
