"""Anneal many cuts, fuse what they agree on, and search the smaller graph of the rest likewise.

That is Houdayer and Martin's renormalisation. It moves whole regions, which single flips cannot.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from likewise.arrays import Array, Floats
from likewise.simeda.maxcut.sparse.annealing import (
    Couplings,
    anneal,
    copy_lanes,
    couplings,
    link_distance,
    weigh,
)
from likewise.simeda.maxcut.sparse.graph import SparseGraph, contracted
from likewise.simeda.maxcut.sparse.lanes import WIDTH
from likewise.simeda.maxcut.sparse.reduction import reduced
from likewise.streams import Stream, new_stream

_FORGETTING = 0.85
"""Annealing starts where ten sweeps take a cut this much of the way to an independent one. That is
within a fifth of the best start on cuts, penalty models and grids alike."""
_COOLING = 2.5
"""It ends this many times colder, and a short quench follows."""
_STAGES, _SWEEPS_A_STAGE = 50, 16
"""The most stages of cooling, and the fewest sweeps in one. Cuts are culled between stages."""
_COARSE_SHARE, _FEWEST_SWEEPS = 4, 32
"""A graph of blocks gets this many times fewer sweeps. More gained nothing."""
_SHRINKING = 0.6
"""A graph of blocks is searched only if it has at most this share of the vertices."""
_SINGLE_PRECISION = 1e-4
"""float32 does while the temperature is above this share of a typical vertex's weights."""
_PRECISIONS: tuple[type, type] = np.float32, np.float64
_EDGES_A_CALL = 2**25
"""Work between two looks at the clock: some hundredths of a second."""


@dataclass
class Search:
    """One search, on one thread. Its graphs are reduced, and their weights are at most about 1."""

    generator: np.random.Generator
    culled: int
    """After each stage of cooling, so many of the lightest cuts become copies of the heaviest."""
    should_stop: Callable[[], bool]
    evaluations: int = 0
    _stream: Stream = field(init=False)

    def __post_init__(self) -> None:
        self._stream = new_stream(self.generator)

    def temperature(self, graph: SparseGraph) -> float:
        """Where annealing should start, or 0 if time runs out.

        It is measured, since no formula in the weights sees through a large penalty.
        """
        sides, step = self._random_sides(graph), 1 + graph.size // 500
        temperature, earlier = _typical_weight(graph), 1.0
        layouts = {dtype: couplings(graph, dtype) for dtype in _PRECISIONS}
        typical = temperature
        while temperature > 1e-14 * typical:
            if self.should_stop():
                return 0.0
            layout = layouts[_precision(temperature, typical)]
            anneal(layout, sides, np.full(5, temperature), self._stream)
            before = sides.copy()
            anneal(layout, sides, np.full(10, temperature), self._stream)
            apart = link_distance(graph, sides, before >> 1 | before << WIDTH - 1, step)
            forgetting = link_distance(graph, sides, before, step) / (apart or np.inf)
            if forgetting < _FORGETTING:
                return temperature * 1.6 ** ((_FORGETTING - forgetting) / (earlier - forgetting))
            temperature, earlier = temperature / 1.6, forgetting
        return temperature

    def annealed(
        self, graph: SparseGraph, temperature: float, sweeps: int, start: Array | None = None
    ) -> Array:
        """A good cut, from random ones or from copies of `start`."""
        layout = couplings(graph, _precision(temperature, _typical_weight(graph)))
        sides = self._random_sides(graph) if start is None else (-start).astype(np.uint32)
        coldest = temperature / _COOLING
        stages = min(_STAGES, 1 + sweeps // _SWEEPS_A_STAGE)
        for stage in np.array_split(np.linspace(temperature, coldest, sweeps), stages):
            self._sweep(layout, sides, stage)
            if self.culled and not self.should_stop():
                ranking = np.argsort(weigh(graph, sides), kind="stable")
                copy_lanes(sides, ranking[-self.culled :], ranking[: self.culled])
        self._sweep(layout, sides, coldest * 0.1 ** np.linspace(0, 1, sweeps // 10 + 2))
        anneal(layout, sides, np.zeros(2), self._stream)
        return self.fused(graph, sides, WIDTH, sweeps)

    def fused(self, graph: SparseGraph, sides: Array, count: int, sweeps: int) -> Array:
        """A cut from the parts of the first `count` in `sides`, and as good as any of them."""
        ranking = np.argsort(-weigh(graph, sides)[:count], kind="stable")
        first = (sides >> int(ranking[0]) & 1).astype(np.int8)
        differences = sides ^ (-first).astype(np.uint32)
        sweeps = max(sweeps // _COARSE_SHARE, min(sweeps, _FEWEST_SWEEPS))
        while count > 1 and not self.should_stop():
            marks = differences & int((1 << ranking[:count]).sum())
            coarse, blocks = contracted(graph, first, marks)
            reduction = reduced(coarse)
            if (core := reduction.core).size <= _SHRINKING * graph.size:
                flips = np.zeros(core.size, np.int8)
                if core.size:
                    flips = self.annealed(core, self.temperature(core), sweeps)
                flips = reduction.extended(flips)
                is_better = weigh(coarse, flips.astype(np.uint32))[0] > 0
                return first ^ flips[blocks] if is_better else first
            count = count * 2 // 3
        return first

    def _sweep(self, layout: Couplings, sides: Array, temperatures: Floats) -> None:
        at_once = max(1, _EDGES_A_CALL // len(layout.pulls))
        for first in range(0, len(temperatures), at_once):
            if self.should_stop():
                return
            stretch = temperatures[first : first + at_once]
            anneal(layout, sides, stretch, self._stream)
            self.evaluations += len(stretch) * len(sides) * WIDTH

    def _random_sides(self, graph: SparseGraph) -> Array:
        return self.generator.integers(2**WIDTH, size=graph.size, dtype=np.uint32)


def packed(cuts: list[Array]) -> Array:
    """Up to 32 cuts as the bits of one word for each vertex."""
    return np.bitwise_or.reduce([cut.astype(np.uint32) << lane for lane, cut in enumerate(cuts)])


def _typical_weight(graph: SparseGraph) -> float:
    """The spread of a middling vertex's gain among random cuts."""
    squares = np.add.reduceat(np.square(graph.weights), graph.starts[:-1].astype(np.intp))
    return float(np.sqrt(np.median(squares))) or float(np.abs(graph.weights).max())


def _precision(temperature: float, typical: float) -> type:
    return np.float32 if temperature > max(_SINGLE_PRECISION * typical, 1e-30) else np.float64
