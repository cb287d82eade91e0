"""What the memetic islands for dense and for sparse graphs have in common."""

import math
import zlib
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from likewise.arrays import Array, Ints
from likewise.simeda.family import Setup
from likewise.simeda.maxcut.cuts import cut_values, translated
from likewise.streams import new_stream


class Migrants(NamedTuple):
    cuts: Array
    """One a row, and the best first."""
    earnings: float | None = None
    """What long searches have gained over the first short one, on their graph or an ancestor's."""


def persistence(setup: Setup, affordable: float) -> float:
    """How many times longer than usual an island searches before it is done.

    A few small instances are solved in a blink, so they may as well be solved thoroughly.
    """
    return max(1.0, min(10 / setup.count, affordable))


class CutIsland(ABC):
    """Keeps the best cut and the migrants that wait for repair.

    The search works on rounded weights, but the user's own decide what is best.
    """

    best: Array
    bound: float | None = None
    model = None

    def __init__(self, weights: Any, setup: Setup) -> None:
        self.value = -math.inf
        self.evaluations = 0
        self.done = False
        self._weights = weights
        self._generator, self._stream = setup.generator, new_stream(setup.generator)
        self._should_stop = setup.should_stop
        self._arrivals: list[Array] = []
        self._seen: set[int] = set()
        if setup.initial is not None:
            self._offer(setup.initial)
            self._arrivals.append(setup.initial)
        if setup.legacy is not None:
            self.receive(setup.legacy, setup.places)

    @abstractmethod
    def step(self) -> None:
        """Repair the arrivals and search on."""

    @abstractmethod
    def emigrants(self) -> Migrants:
        """A snapshot of its good cuts."""

    def receive(self, migrants: Migrants, places: Ints | None) -> None:
        # Only news of a better cut wakes an island, or neighbours would keep each other up.
        for cut in translated(migrants.cuts, places, self._weights.shape[0]):
            if self._is_new(cut):
                self._arrivals.append(cut)
                self.done = False
            elif self.done:
                break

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
