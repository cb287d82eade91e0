"""The memetic search on one instance."""

import math
import sys
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.simeda.tsp.memetic.breeder import Breeder
from likewise.simeda.tsp.memetic.graph import cities_of, new_graph, nodes_of
from likewise.simeda.tsp.memetic.landscape import explore
from likewise.streams import new_stream

_POPULATIONS = (8, 16, 32, 64, 128)
"""The sizes of the fresh populations that an island tries once it is done, the last for ever."""

_SEEDED_BROOD = 4
"""A tour from the undirected search leaves so little to gain that a few new tours will do."""


class Migrant(NamedTuple):
    """An island's best tour, with what its legs cost there and that instance's α scale."""

    cities: Ints
    legs: Floats
    scale: float


class MemeticTsp:
    """An island that crosses its best tour with repaired migrants and with new local optima.

    >>> places = np.array([0, 3, 1, 4, 2.0])
    >>> costs = abs(places[:, None] - places)
    >>> generator = np.random.default_rng(0)
    >>> MemeticTsp(costs, generator, relative=None, initial=None, should_stop=lambda: False).value
    8.0
    """

    best: Ints
    value: float
    model = None

    def __init__(
        self,
        costs: Floats,
        generator: np.random.Generator,
        *,
        relative: Self | None,
        initial: Ints | None,
        should_stop: Callable[[], bool],
    ) -> None:
        self._costs, self._generator, self._should_stop = costs, generator, should_stop
        self._rank = (math.inf, math.inf)
        self._arrivals: list[Ints] = []
        self._seen: deque[Migrant] = deque(maxlen=32)
        self._broods = self._fruitless = self._restarts = 0
        self._largest_brood = sys.maxsize

        graph, stream = new_graph(costs), new_stream(generator)
        penalties, style = None, None
        if relative is not None:
            self.receive(relative.emigrants())
            kin = relative._breeder
            if self._arrivals and kin.landscape.graph.directed == graph.directed:
                penalties, style = kin.landscape.graph.penalties, kin.style
        self._explore = partial(explore, graph, penalties, stream, should_stop)
        self._breeder: Breeder = Breeder(self._explore(), style, stream, should_stop)
        self._was_cut_short = should_stop()

        tours = self._repaired_arrivals() or self._breeder.brood(1)
        if initial is not None:
            start = nodes_of(graph, initial)
            tours += [start, self._breeder.improved(start.copy())]
        for tour in tours:
            self._offer(tour)

    @property
    def evaluations(self) -> int:
        """The tours that have gone through local search."""
        return self._breeder.descents

    @property
    def done(self) -> bool:
        """Whether the best tour meets the bound, or nothing new has improved it for a while."""
        return self._breeder.is_optimal or (self._is_stale and not self._arrivals)

    def step(self) -> None:
        """Cross the best tour with the migrants that have arrived and with new tours."""
        breeder = self._breeder
        if breeder.is_optimal:
            return
        if self._was_cut_short:
            breeder.landscape = self._explore()
            breeder.follow(self._tour)
            self._was_cut_short = self._should_stop()
        if self._broods == 0 and self._is_nearly_symmetric():
            cities = self._best_without_directions()
            self._arrivals += [cities, cities[::-1].copy()]
            self._largest_brood = _SEEDED_BROOD
        tours = self._repaired_arrivals()
        if not self._is_stale:
            tours += breeder.brood(min(breeder.style.brood, self._largest_brood))
            self._broods += 1
            self._fruitless += 1
        elif not tours:
            tours.append(breeder.outsider(_POPULATIONS[min(self._restarts, len(_POPULATIONS) - 1)]))
            self._restarts += 1
        if self._offer(breeder.winner([self._tour, *tours])):
            self._fruitless = 0

    def emigrants(self) -> Migrant:
        """The best tour so far."""
        return self._emigrant

    def receive(self, migrants: Migrant) -> None:
        """Keep a new tour for the next step, if most of its legs cost here what they did there."""
        if any(migrants is seen for seen in self._seen):
            return
        self._seen.append(migrants)
        cities, theirs, scale = migrants
        ours = self._legs(cities)
        alike = (theirs - scale / 2 <= ours) & (ours <= theirs + scale / 2)
        if np.count_nonzero(alike) >= 0.7 * len(cities):
            self._arrivals.append(cities)

    @property
    def _is_stale(self) -> bool:
        return self._fruitless >= self._breeder.style.patience

    def _is_nearly_symmetric(self) -> bool:
        """Whether directions matter, but the best tour is not much longer backwards."""
        graph, _, _, scale = self._breeder.landscape
        if not graph.directed or self.value == math.inf:
            return False
        surcharges = self._costs[np.roll(self.best, -1), self.best] - self._emigrant.legs
        return np.minimum(surcharges, scale).mean() < scale / 4

    def _best_without_directions(self) -> Ints:
        """A good tour for the mean of the two directions, where moves may reverse stretches."""
        costs, should_stop = (self._costs + self._costs.T) / 2, self._should_stop
        island = MemeticTsp(
            costs, self._generator, relative=None, initial=None, should_stop=should_stop
        )
        while not (island.done or should_stop()):
            island.step()
        return island.best

    def _repaired_arrivals(self) -> list[Ints]:
        arrivals, self._arrivals = self._arrivals, []
        graph = self._breeder.landscape.graph
        return [self._breeder.improved(nodes_of(graph, cities)) for cities in arrivals]

    def _legs(self, cities: Ints) -> Floats:
        return self._costs[cities, np.concatenate([cities[1:], cities[:1]])]

    def _offer(self, tour: Ints) -> bool:
        """Keep a tour if it has fewer forbidden roads than the best, or as many and is shorter."""
        landscape = self._breeder.landscape
        cities = cities_of(landscape.graph, tour)
        legs = self._legs(cities)
        allowed = legs[legs < np.inf]
        rank = len(legs) - len(allowed), math.fsum(allowed.tolist())
        if rank >= self._rank:
            return False
        self._rank, self._tour = rank, tour
        self.best, self.value = cities, math.inf if rank[0] else rank[1]
        self._emigrant = Migrant(cities, legs, landscape.scale)
        self._breeder.follow(tour)
        return True
