"""The memetic island for a sparse graph: annealing, tabu search and partition crossover.

Far-apart regions of a sparse graph barely interact. Annealing improves them all at once, where a
tabu search dwells on one, and the crossover keeps each region from the cut that is better there.
"""

import math
from typing import Any

import numpy as np

from likewise.arrays import Array, Floats
from likewise.kernels import kernel
from likewise.simeda.family import Setup
from likewise.simeda.maxcut.crossover import contract, take_better_parts
from likewise.simeda.maxcut.cuts import cut_values
from likewise.simeda.maxcut.graph import RoundedGraph
from likewise.simeda.maxcut.island import CutIsland, persistence
from likewise.simeda.maxcut.tabu import advance, new_walk, start
from likewise.streams import Stream, random_bits

_FIRST_SWEEPS = 32
_GROWTH = 1.25
"""Each generation anneals this much longer than the last."""
_MOST_SWEEPS = 100_000
_DONE_SWEEPS = 2000
"""The island is done when its annealing has become this long."""
_EDGES_A_CALL = 2**22
"""Work between two looks at the clock: some hundredths of a second."""
_HOTTEST = (0.3, 0.55)
_COLDEST = 0.08
"""Temperatures, in units of the spread of a typical vertex's gain."""
_FAINT = (0.15, 0.4)
"""In the same units, the weights above which edges fuse their ends into a block."""
_ALLOWANCES = -np.log((np.arange(2**12) + 0.5) / 2**12)
"""Quantiles of the exponential distribution: the loss that Metropolis accepts at temperature 1."""


class SparseIsland(CutIsland):
    """One cut, which takes the better parts of each migrant and of ever longer annealing runs."""

    def __init__(self, weights: Any, graph: RoundedGraph, setup: Setup) -> None:
        super().__init__(weights, graph, setup)
        self._sweeps = float(_FIRST_SWEEPS)
        self._chance = weights.sum() / 4
        self._sweep_cost = graph.size + len(graph.weights)
        self._done_sweeps = _DONE_SWEEPS * persistence(setup, 1e5 / self._sweep_cost)
        vertices = np.repeat(np.arange(graph.size), np.diff(graph.starts))
        spreads = np.sqrt(np.bincount(vertices, np.square(graph.weights, dtype=float)))
        self._unit = float(np.median(spreads[spreads > 0])) if spreads.any() else 0.0
        lightest = np.abs(graph.weights).min(initial=2**62)
        self._faint = [self._unit * share for share in _FAINT if self._unit * share > lightest]
        self.step()

    def step(self) -> None:
        self._absorb(self._annealed())
        for cut in self._arrivals:
            # A cut that is little better than chance comes from an unrelated graph.
            value = cut_values(self._weights, cut[None])[0]
            if 2 * value >= self._chance + self.value and not self._should_stop():
                self._absorb(cut)
        self._arrivals = []
        self._sweeps = min(self._sweeps * _GROWTH, _MOST_SWEEPS)
        self.done = self._sweeps > self._done_sweeps

    def _annealed(self) -> Array:
        cut = self._generator.integers(2, size=self._graph.size, dtype=np.int8)
        hottest = self._generator.uniform(*_HOTTEST)
        temperatures = self._unit * np.linspace(hottest, _COLDEST, round(self._sweeps))
        calls = min(len(temperatures), len(temperatures) * self._sweep_cost // _EDGES_A_CALL + 1)
        for stretch in np.array_split(temperatures, calls):
            anneal(self._graph, cut, stretch, self._stream)
            self.evaluations += len(stretch) * len(cut)
            if self._should_stop():
                break
        return cut

    def _absorb(self, cut: Array) -> None:
        """Repair the cut by tabu search, and take from it whatever is better than the best."""
        child = self._searched(self._graph, cut, 2)
        if self.value > -math.inf:
            differs = child ^ self.best
            take_better_parts(self._graph, child, self.best)
            for faint in self._faint:
                if self._should_stop():
                    break
                coarse, blocks = contract(self._graph, child, differs, faint)
                if coarse.size > 3:
                    child ^= self._searched(coarse, np.zeros(coarse.size, np.int8), 20)[blocks]
        self._offer(child)

    def _searched(self, graph: RoundedGraph, cut: Array, moves_a_vertex: int) -> Array:
        walk = new_walk(graph)
        walk.cut[:] = cut
        start(graph, walk, max(1, min(graph.size // 30 + 1, graph.size // 6)), self._stream)
        moves = moves_a_vertex * graph.size
        at_once = _EDGES_A_CALL // (64 + len(graph.weights) // graph.size)
        for made in range(0, moves, at_once):
            advance(graph, walk, min(at_once, moves - made), self._stream)
            self.evaluations += min(at_once, moves - made)
            if self._should_stop():
                break
        return walk.cut


@kernel
def anneal(graph: RoundedGraph, cut: Array, temperatures: Floats, stream: Stream) -> None:
    """One Metropolis sweep over the vertices at each temperature."""
    size, _, starts, neighbours, weights, _ = graph
    fields = np.empty(size, np.int64)
    for i in range(size):
        field = 0
        for edge in range(starts[i], starts[i + 1]):
            field += weights[edge] * (2 * cut[neighbours[edge]] - 1)
        fields[i] = field
    for temperature in temperatures:
        for i in range(size):
            sign = 2 * cut[i] - 1
            allowance = temperature * _ALLOWANCES[random_bits(stream) >> np.uint64(52)]
            if -sign * fields[i] < allowance:
                cut[i] ^= 1
                for place in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
                    fields[neighbours[place]] -= 2 * sign * weights[place]
