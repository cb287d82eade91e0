"""The default criterion: each part's mean vector of terms should equal the whole's."""

from collections.abc import Iterator

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.kernels import kernel
from likewise.split.assignment import Pair
from likewise.split.criteria.base import Tally, Task
from likewise.split.criteria.terms import Terms
from likewise.split.moves import Pool, draw_moves
from likewise.split.tabu import Move, Objective
from likewise.streams import Stream, new_stream

SMALL_SAMPLE = 100
_DRAWN_MOVES = 512


class Balance:
    """The score is the squared gap between a part's mean and the rest's; chance gives about 1."""

    def __init__(self, task: Task) -> None:
        self.task = task
        terms = Terms(task)
        self.dimension = terms.dimension
        self.tally = tally = Tally(task, terms, len(terms.weights))
        weights, sizes = task.constraints.weights, task.assignment.sizes
        mean = tally.of_parts().sum(axis=0) / task.rows
        tally.vectors -= np.outer(weights[tally.units], mean)
        own = np.bincount(task.assignment.labels[tally.units], weights[tally.units], len(sizes))
        tally.others -= np.outer(sizes - own, mean)
        self.movable = tally.units
        deviations = np.sqrt((tally.vectors**2).sum(axis=0) / max(1, len(tally.units)))
        scale = terms.weights / np.where(deviations > 1e-9, deviations, np.inf)
        scale /= np.sqrt(np.sum((scale * deviations) ** 2)) or 1
        tally.vectors *= scale
        tally.others *= scale
        kept = min(1, SMALL_SAMPLE / len(weights)) * terms.is_position
        tally.others -= kept * tally.of_parts()

    def objectives(self, pair: Pair) -> Iterator[Objective]:
        assignment = self.task.assignment
        pool = assignment.pool(pair, self.movable[assignment.within(pair, self.movable)])
        first, second = assignment.sizes[list(pair)]
        sums = [self.tally.of_part(part) for part in pair]
        excess = (first * sums[1] - second * sums[0]) / (first + second)
        vectors = self.tally.of_pool(pool).astype(np.float32)
        chance = self._chance(first, second)
        yield BalanceObjective(pool, vectors, excess, chance, new_stream(self.task.generator))

    def score(self) -> float:
        sizes, sums = self.task.assignment.sizes, self.tally.of_parts()
        return float(max((sums**2).sum(axis=1) / self._chance(sizes, self.task.rows - sizes)))

    def _chance(self, first: Ints, second: Ints) -> Floats:
        """The mean squared excess of a random part over its share of the two."""
        return (
            first / (first + second) * second * len(self.task.constraints.weights) / self.task.rows
        )


class BalanceObjective(Objective):
    """Takes random moves as long as they improve. The best moves would favour some rows."""

    goal = 1e-4
    patience = 8
    progress = 0.05

    def __init__(
        self, pool: Pool, vectors: Floats, excess: Floats, chance: Floats, stream: Stream
    ) -> None:
        super().__init__(pool, stream)
        self.vectors, self.excess, self.chance = vectors, excess, float(chance)
        self.value = excess @ excess / self.chance

    def propose(self, thorough: bool) -> list[Move]:
        pool = self.pool
        moves = draw_moves(pool, _DRAWN_MOVES * (4 if thorough else 1), self.stream)
        # Moves that each keep the strata within their bands may not do so together.
        most = 1 if len(pool.flow) else len(moves)
        goal = self.goal * self.chance
        units, squared = _first_improving(self.vectors, self.excess, pool.side, moves, most, goal)
        return [Move(tuple(units.tolist()), squared / self.chance)] if len(units) else []

    def update(self, units: Ints) -> None:
        self.excess += (1.0 - 2.0 * self.pool.side[units]) @ self.vectors[units]
        self.value = self.excess @ self.excess / self.chance


@kernel(fastmath={"reassoc", "contract"})
def _first_improving(
    vectors: Floats, excess: Floats, side: Ints, moves: Ints, most: int, goal: float
) -> tuple[Ints, float]:
    """Chain up to `most` moves, each the next to improve; failing any, take the least harmful.

    Returns their units, and the squared excess after them.
    """
    width = len(excess)
    now, after = np.empty(width, np.float32), np.empty(width, np.float32)
    value = 0.0
    for term in range(width):
        now[term] = excess[term]
        value += excess[term] ** 2
    units, length, taken = np.empty(moves.size, np.int64), 0, 0
    used = np.zeros(len(side), np.bool_)
    fallback, least = -1, np.inf
    for row in range(len(moves)):
        for term in range(width):
            after[term] = now[term]
        clashes = False
        for slot in range(moves.shape[1]):
            i = moves[row, slot]
            if i >= 0:
                clashes |= used[i]
                sign = np.float32(1 - 2 * side[i])
                for term in range(width):
                    after[term] += sign * vectors[i, term]
        squared = np.float32(0)
        for term in range(width):
            squared += after[term] * after[term]
        if squared < least:
            fallback, least = row, squared
        if squared < value and not clashes:
            value, taken = squared, taken + 1
            for term in range(width):
                now[term] = after[term]
            for i in moves[row]:
                if i >= 0:
                    units[length], used[i] = i, True
                    length += 1
            if taken == most or value <= goal:
                break
    if taken == 0 and fallback >= 0:
        value = least
        for i in moves[fallback]:
            if i >= 0:
                units[length] = i
                length += 1
    return units[:length], value
