"""The paper's table of move values, for any quadratic form uᵀGu.

Given Gu, the effect of a swap takes O(1), and a swap updates Gu in O(n).
"""

import numpy as np

from likewise.arrays import Bools, Floats, Ints
from likewise.kernels import kernel
from likewise.split.search.moves import MOVE_UNITS, Pool, draw_moves
from likewise.streams import Stream, below

POOL_UNITS = 2048
_DRAWN_MOVES = 512
_BARRED = 1e30


class MoveTable:
    """The effect of moves on uᵀGu, where a unit's u rises by 1 as it goes to side 1."""

    def __init__(self, pool: Pool, gram: Floats, potential: Floats, stream: Stream) -> None:
        self.pool, self.gram, self.potential, self.stream = pool, gram, potential, stream
        self.diagonal = gram.diagonal().copy()
        self.everyone = np.ones(len(gram), bool)

    def best_moves(
        self, count: int, breadth: int, eligible: Bools | None = None
    ) -> tuple[Ints, Floats]:
        """The `count` best moves found, padded with -1, and their effects.

        Rows are scanned: `breadth` eligible ones of the smaller side against all of the larger.
        Moves of groups, which have more to respect, are drawn at random.
        """
        pool = self.pool
        if pool.uneven or len(pool.flow):
            moves = draw_moves(pool, _DRAWN_MOVES, self.stream)
            effects = _effects(self.gram, self.potential, pool.side, moves)
            best = np.argsort(effects, kind="stable")[:count]
            return moves[best], effects[best]
        eligible = self.everyone if eligible is None else eligible
        arrays = self.gram, self.diagonal, self.potential, pool.side, pool.cells, eligible
        return _scan(*arrays, count, breadth, self.stream)

    def update(self, units: Ints) -> float:
        """Update Gu for units that are about to change sides, and return their effect."""
        return _update(self.gram, self.potential, self.pool.side, units)


@kernel
def _update(gram: Floats, potential: Floats, side: Ints, units: Ints) -> float:
    effect = 0.0
    for i in units:
        sign = 1.0 - 2.0 * side[i]
        effect += 2 * sign * potential[i] + gram[i, i]
        for j in range(len(potential)):
            potential[j] += sign * gram[i, j]
    return effect


@kernel
def _effects(gram: Floats, potential: Floats, side: Ints, moves: Ints) -> Floats:
    effects = np.empty(len(moves))
    for row in range(len(moves)):
        effect = 0.0
        for i in moves[row]:
            if i >= 0:
                effect += 2 * (1 - 2 * side[i]) * potential[i]
                for j in moves[row]:
                    if j >= 0:
                        effect += gram[i, j] if side[i] == side[j] else -gram[i, j]
        effects[row] = effect
    return effects


@kernel
def _scan(
    gram: Floats,
    diagonal: Floats,
    potential: Floats,
    side: Ints,
    cells: Ints,
    eligible: Bools,
    count: int,
    breadth: int,
    stream: Stream,
) -> tuple[Ints, Floats]:
    """The best swaps within cells, in order, with at most one for each unit scanned."""
    size, ones = len(side), 0
    for i in range(size):
        ones += side[i]
    smaller = 1 if 2 * ones <= size else 0
    # A swap's effect is 2·(half[i] + half[j] − G[i, j]).
    half, scanned, waiting = np.empty(size, np.float32), np.empty(size, np.int64), 0
    for i in range(size):
        partner = eligible[i] & (side[i] != smaller)
        half[i] = (1 - 2 * side[i]) * potential[i] + diagonal[i] / 2 if partner else _BARRED
        scanned[waiting] = i
        waiting += eligible[i] & (side[i] == smaller)

    moves, effects, found = np.empty((count, MOVE_UNITS), np.int64), np.empty(count), 0
    for turn in range(min(breadth, waiting)):
        pick = turn + below(stream, waiting - turn)
        j = scanned[pick]
        scanned[pick] = scanned[turn]
        own, cell = (1 - 2 * side[j]) * potential[j] + diagonal[j] / 2, cells[j]
        bar = np.float32(effects[-1] / 2 - own if found == count else _BARRED / 2)
        # Counting compiles to vector instructions, and most rows have nothing under the bar.
        hits = np.int32(0)
        for i in range(size):
            hits = np.int32(hits + np.int32((half[i] - gram[j, i] < bar) & (cells[i] == cell)))
        if hits == 0:
            continue
        best = 0
        for i in range(size):
            if half[i] - gram[j, i] < bar and cells[i] == cell:
                best, bar = i, half[i] - gram[j, i]
        found = min(found + 1, count)
        slot = found - 1
        while slot and effects[slot - 1] > 2 * (own + bar):
            effects[slot] = effects[slot - 1]
            moves[slot, 0], moves[slot, 1] = moves[slot - 1, 0], moves[slot - 1, 1]
            slot -= 1
        moves[slot, 0], moves[slot, 1], effects[slot] = best, j, 2 * (own + bar)
        moves[found - 1, 2] = moves[found - 1, 3] = -1
    return moves[:found], effects[:found]
