"""The tabu search's view of "balance": two parts' sums, which should be in proportion."""

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.kernels import kernel
from likewise.split.search.moves import Pool, draw_moves, flip, keeps_strata
from likewise.split.search.tabu import Move, Objective
from likewise.streams import Stream

_DRAWN_MOVES = 1024


class BalanceObjective(Objective):
    """`excess` is what side 1 holds beyond its share, and `chance` its usual square.

    An iteration chains the random moves that improve. The best moves alone would be those of a few
    extreme rows, and so leave less to chance.
    """

    patience = 4
    progress = 0.05
    restarts = 1
    least_gain = 0.0  # The share of the value that a move must take off to be chained.

    def __init__(
        self,
        pool: Pool,
        vectors: Floats,
        excess: Floats,
        chance: float,
        goal: float,
        stream: Stream,
    ) -> None:
        super().__init__(pool, stream)
        self.vectors, self.excess, self.chance, self.goal = vectors, excess, chance, goal
        self.value = float(excess @ excess) / float(chance)
        self.draws = min(_DRAWN_MOVES, len(vectors) ** 2)
        # A few draws cover all the moves of a small pool.
        if self.draws < _DRAWN_MOVES:
            self.patience, self.restarts = 1, 0

    def propose(self, thorough: bool) -> list[Move]:
        # The strata are checked along the chain, and only for the few moves that improve.
        unchecked = self.pool._replace(flow=self.pool.flow[:0])
        moves = draw_moves(unchecked, self.draws * (4 if thorough else 1), self.stream)
        units, squared = _chain(
            self.pool,
            self.vectors,
            self.excess,
            moves,
            self.goal * self.chance,
            1 - self.least_gain,
        )
        return [Move(tuple(units.tolist()), squared / self.chance)] if len(units) else []

    def update(self, units: Ints) -> None:
        self.excess += (1.0 - 2.0 * self.pool.side[units]) @ self.vectors[units]
        self.value = float(self.excess @ self.excess) / self.chance


@kernel(fastmath={"reassoc", "contract"})
def _chain(
    pool: Pool, vectors: Floats, excess: Floats, moves: Ints, goal: float, keep: float
) -> tuple[Ints, float]:
    """Each move that improves on those before it; failing any, the least harmful one.

    To improve is to leave less than `keep` times the value. Returns their units and
    the squared excess after them, and leaves the pool as it was.
    """
    side, width = pool.side, len(excess)
    now, after = np.empty(width, np.float32), np.empty(width, np.float32)
    value = 0.0
    for term in range(width):
        now[term] = excess[term]
        value += excess[term] ** 2
    units, length = np.empty(moves.size, np.int64), 0
    used = np.zeros(len(side), np.bool_)
    fallback, least = moves[:0].ravel(), np.inf
    for padded in moves:
        size, clashes = 0, False
        for i in padded:
            size, clashes = size + (i >= 0), clashes | (i >= 0 and used[i])
        if clashes:
            continue
        for term in range(width):
            after[term] = now[term]
        for slot in range(size):
            i = padded[slot]
            sign = np.float32(1 - 2 * side[i])
            for term in range(width):
                after[term] += sign * vectors[i, term]
        squared = np.float32(0)
        for term in range(width):
            squared += after[term] * after[term]
        if squared >= (keep * value if length else max(keep * value, least)):
            continue
        move = padded[:size]
        if len(pool.flow) and not keeps_strata(pool, move):
            continue
        if squared >= keep * value:
            fallback, least = move, float(squared)
            continue
        flip(pool, move)
        value, now, after = float(squared), after, now
        for i in move:
            units[length], used[i] = i, True
            length += 1
        if value <= goal:
            break
    flip(pool, units[:length])
    return (units[:length], value) if length else (fallback.copy(), least)
