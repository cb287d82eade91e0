"""Simulated annealing of 32 cuts at once. Bit r of a vertex's word is its side in cut r."""

from typing import Any, NamedTuple

import numpy as np

from likewise.arrays import Array, Floats, Ints
from likewise.kernels import kernel
from likewise.simeda.maxcut.sparse.graph import SparseGraph
from likewise.simeda.maxcut.sparse.lanes import WIDTH, added_where, filled, is_below, store
from likewise.streams import Stream, random_bits

_TABLE_BITS = 12
_RANKS = np.random.RandomState(0).permutation(2**_TABLE_BITS)
_QUANTILES = np.resize(-np.log((_RANKS + 0.5) / len(_RANKS)), len(_RANKS) + WIDTH)
"""Of the exponential distribution: the losses that Metropolis accepts at temperature 1."""


class Couplings(NamedTuple):
    """A graph laid out for annealing. A flip loses `idle`, plus its cut edges' `pulls`."""

    starts: Ints
    neighbours: Ints
    pulls: Floats
    idle: Floats
    allowances: Floats
    """The quantiles in a random order. A flip draws 32 in a row."""


def couplings(graph: SparseGraph, dtype: Any) -> Couplings:
    """For a graph whose vertices all have edges, and stand by rising degree."""
    idle = -np.add.reduceat(graph.weights, graph.starts[:-1].astype(np.intp))
    # A cut equals its complement, so one vertex may rest. A hub hardly ever flips, and costs much.
    if 2 * (graph.starts[-1] - graph.starts[-2]) > graph.size:
        idle = idle[:-1]
    pulls, allowances = (2 * graph.weights).astype(dtype), _QUANTILES.astype(dtype)
    return Couplings(graph.starts, graph.neighbours, pulls, idle.astype(dtype), allowances)


@kernel
def anneal(graph: Couplings, sides: Array, temperatures: Floats, stream: Stream) -> None:
    """One Metropolis sweep over the vertices at each temperature."""
    starts, neighbours, pulls, idle, allowances = graph
    for temperature in temperatures:
        state, heat = random_bits(stream), pulls.dtype.type(temperature)
        for vertex in range(len(idle)):
            own, loss = sides[vertex], filled(idle[vertex])
            for edge in range(starts[vertex], starts[vertex + 1]):
                loss = added_where(own ^ sides[neighbours[edge]], loss, pulls[edge])
            # The top bits of Knuth's linear congruential generator, which is quicker than a stream.
            state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            first = np.int64(state >> np.uint64(64 - _TABLE_BITS))
            sides[vertex] = own ^ is_below(loss, heat, allowances, first)


@kernel
def weigh(graph: SparseGraph, sides: Array) -> Floats:
    """The weight of each cut."""
    starts, neighbours, weights = graph
    totals, row = np.zeros(WIDTH), np.empty(WIDTH)
    for vertex in range(len(sides)):
        cut = filled(0.0)
        for edge in range(starts[vertex], starts[vertex + 1]):
            cut = added_where(sides[vertex] ^ sides[neighbours[edge]], cut, weights[edge])
        store(cut, row)
        for lane in range(WIDTH):
            totals[lane] += row[lane] / 2
    return totals


@kernel
def copy_lanes(sides: Array, sources: Ints, targets: Ints) -> None:
    """Put copies of some cuts in place of others."""
    for pair in range(len(sources)):
        source, target = np.uint32(sources[pair]), np.uint32(targets[pair])
        for vertex in range(len(sides)):
            word = sides[vertex]
            sides[vertex] = word ^ ((word >> source ^ word >> target) & np.uint32(1)) << target


@kernel
def link_distance(graph: SparseGraph, sides: Array, others: Array, step: int) -> int:
    """How often an edge is cut on one side and not on the other, at every `step`-th vertex."""
    total = np.int64(0)
    for vertex in range(0, len(sides), step):
        # A hub's edges would outvote all others.
        first = graph.starts[vertex]
        for edge in range(first, min(graph.starts[vertex + 1], first + 8)):
            other = graph.neighbours[edge]
            differ = np.int64(sides[vertex] ^ sides[other] ^ others[vertex] ^ others[other])
            for lane in range(WIDTH):
                total += differ >> lane & 1
    return int(total)
