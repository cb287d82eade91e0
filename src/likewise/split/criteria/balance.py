"""The default criterion: each part's mean vector of terms should equal the whole's."""

from collections.abc import Iterator

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.kernels import kernel
from likewise.split.assignment import Pair
from likewise.split.criteria.base import Tally, Task
from likewise.split.criteria.terms import K, Terms, bounds, outlier_limit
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
        sizes, units = task.assignment.sizes, len(task.constraints.weights)
        rows, owners = task.constraints.weights[tally.units], task.assignment.labels[tally.units]
        other_rows = sizes - np.bincount(owners, rows, len(sizes))

        def centre() -> None:
            mean = (tally.vectors.sum(axis=0) + tally.others.sum(axis=0)) / task.rows
            tally.vectors -= np.outer(rows, mean)
            tally.others -= np.outer(other_rows, mean)

        centre()
        self.movable = tally.units
        if not len(tally.units):
            return
        limit = outlier_limit(task)
        if task.constraints.grouped:
            np.clip(tally.vectors, *bounds(tally.vectors, limit), out=tally.vectors)
            centre()
        deviations = np.sqrt(np.einsum("ij,ij->j", tally.vectors, tally.vectors) / len(rows))
        scale = 1 / np.where(deviations > 1e-9, deviations, np.inf)
        tally.vectors *= scale
        tally.others *= scale
        losses = terms.losses
        extreme = np.abs(tally.vectors).max(axis=1, initial=0) > K["freeze"] * limit
        self.movable = tally.units[~extreme]
        is_position = np.arange(len(scale)) >= losses
        if losses and K["white"]:
            block = tally.vectors[:, :losses]
            variances, axes = np.linalg.eigh(block.T @ block / len(block))
            mix = axes / np.sqrt(variances + K["white"])
            tally.vectors[:, :losses] = block @ mix
            tally.others[:, :losses] = tally.others[:, :losses] @ mix
        tally.vectors *= terms.weights
        tally.others *= terms.weights
        if K["norm"]:
            norms = np.column_stack(
                [
                    np.einsum("ij,ij->i", b, b)
                    for b in (tally.vectors[:, :losses], tally.vectors[:, losses:])
                ]
            )
            norms -= norms.mean(axis=0)
            norms *= K["norm"] / np.maximum(norms.std(axis=0), 1e-9)
            tally.vectors = np.hstack([tally.vectors, norms])
            tally.others = np.hstack([tally.others, np.zeros((len(sizes), 2))])
            is_position = np.append(is_position, [False, True])
        total = np.sqrt(np.einsum("ij,ij->", tally.vectors, tally.vectors) / len(rows)) or 1
        tally.vectors /= total
        tally.others /= total
        tally.others -= min(1, SMALL_SAMPLE / units) * is_position * tally.of_parts()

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
        self.value = float(excess @ excess) / self.chance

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
        self.value = float(self.excess @ self.excess) / self.chance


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
            fallback, least = row, float(squared)
        if squared < value and not clashes:
            value, taken = float(squared), taken + 1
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
