"""One-flip tabu search for Max-Cut.

The best allowed move is the maximum of the vertices' keys (keys.py), which is found in
the same vectorised pass that updates them.
"""

from typing import NamedTuple

import numpy as np

from likewise.arrays import Array, Ints
from likewise.kernels import kernel
from likewise.simeda.maxcut.dense.graph import LANES, RoundedGraph, aligned_zeros, padded
from likewise.simeda.maxcut.dense.keys import JITTER, gain_of, new_key, tabu_mark, vertex_of
from likewise.streams import Stream, random_bits

STATE = np.dtype(
    [(name, np.int64) for name in ("score", "best", "top", "tenure", "turn", "trailed")]
)
"""A cut's score is four times its rounded weight, less a constant of the graph."""


class Walk(NamedTuple):
    """A search under way, which can be taken up again."""

    cut: Array
    """The cut that it starts from, and then the best that it has met."""
    state: Array
    work: Ints
    """Row 0 holds the keys. Flipping a vertex of side s adds row 1 + s, times its weights."""
    jitter: Ints
    held: Ints
    """The tabu vertices: a queue of `tenure` places, then a bag that they leave by lot."""
    trail: Ints
    """The first flips since the best cut."""


def new_walk(graph: RoundedGraph) -> Walk:
    """Allocate a search on `graph`."""
    key_type = np.int32 if graph.rows.dtype == np.int16 else np.int64
    return Walk(
        cut=np.zeros(graph.size, np.int8),
        state=np.zeros(1, STATE),
        # The key after the padded row belongs to no vertex, and stands for an empty tabu place.
        work=aligned_zeros((3, padded(graph.size) + LANES), key_type),
        jitter=np.zeros(graph.size, np.int8),
        held=np.zeros(graph.size, np.uint32),
        trail=np.zeros(graph.size // 16 + 1, np.uint32),
    )


@kernel
def start(graph: RoundedGraph, walk: Walk, tenure: int, stream: Stream) -> None:
    """Begin at `walk.cut`. 3 × `tenure` vertices, which must not be all, will be tabu at a time."""
    size, rows, index_bits = graph
    cut, states, work, jitter, held, _ = walk
    state, keys = states[0], work[0]
    width, lowest = len(keys) - LANES, -2 * tabu_mark(work.itemsize)
    for j in range(width):
        keys[j] = 0
    for i in range(size):
        sign = np.int16(2 * cut[i] - 1)
        for j in range(width):
            keys[j] += sign * rows[i, j]

    score, top = 0, lowest
    for j in range(size):
        spin = 2 * int(cut[j] > 0) - 1
        gain = spin * keys[j]
        score -= gain
        jitter[j] = np.int64(random_bits(stream)) & (JITTER - 1)
        keys[j] = new_key(gain + jitter[j], j, index_bits)
        top = max(top, keys[j])
        work[1, j], work[2, j] = 2 * spin << index_bits, -2 * spin << index_bits
    for j in range(size, width):
        keys[j] = lowest
    for place in range(3 * tenure):
        held[place] = width
    state["score"] = state["best"] = score
    state["top"], state["tenure"], state["turn"], state["trailed"] = top, tenure, 0, 0


@kernel
def advance(graph: RoundedGraph, walk: Walk, moves: int, stream: Stream) -> None:
    """Flip the best vertex that is not tabu, `moves` times."""
    size, rows, index_bits = graph
    cut, states, work, jitter, held, trail = walk
    state, keys, key_type = states[0], work[0], work.dtype.type
    score, best, top, tenure = state["score"], state["best"], state["top"], state["tenure"]
    turn, trailed = state["turn"], state["trailed"]
    width, mark = len(keys) - LANES, tabu_mark(work.itemsize)

    for move in range(moves):
        vertex = np.uint32(vertex_of(top, index_bits))
        gain = gain_of(top, index_bits) - int(jitter[vertex])
        score += 4 * gain
        trail[np.uint64(min(trailed, len(trail) - 1))] = vertex
        trailed += 1

        bits = int(np.int64(random_bits(stream) >> np.uint64(1)))
        # The oldest of the queue moves into the bag, in place of one that is freed by lot.
        lot = np.uint64(tenure + ((bits >> 31) * 2 * tenure >> 32))
        turn = turn + 1 if turn + 1 < tenure else 0
        freed = held[lot]
        held[lot], held[np.uint64(turn)] = held[np.uint64(turn)], vertex
        keys[freed] += mark
        jitter[vertex] = bits & (JITTER - 1)
        keys[vertex] = (
            new_key((bits & (JITTER - 1)) - gain, vertex_of(top, index_bits), index_bits) - mark
        )
        side = np.uint64(1 + (work[1, vertex] > 0))
        work[1, vertex], work[2, vertex] = work[2, vertex], work[1, vertex]

        highest = key_type(-2 * mark)
        for j in range(width):
            key = key_type(work[0, j] + work[side, j] * rows[vertex, j])
            work[0, j] = key
            highest = max(highest, key)
        top = int(highest)

        # A climb is written down once, at its peak.
        if score > best and (gain_of(top, index_bits) < JITTER or move == moves - 1):
            if trailed <= len(trail):
                for step in range(trailed):
                    cut[trail[step]] ^= 1
            else:
                for j in range(size):
                    cut[j] = work[1, j] > 0
            best, trailed = score, 0
    state["score"], state["best"], state["top"], state["turn"], state["trailed"] = (
        score,
        best,
        top,
        turn,
        trailed,
    )
