"""The default criterion: each part's mean vector of terms should equal the whole's."""

from collections.abc import Iterator

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.kernels import kernel
from likewise.split.criteria.balance.losses import HoldoutLosses
from likewise.split.criteria.balance.pilots import FEW_ROWS
from likewise.split.criteria.balance.terms import Terms, bulk
from likewise.split.criteria.base import Task, UnitSums
from likewise.split.maths.algebra import add_rows
from likewise.split.search.assignment import Pair
from likewise.split.search.moves import Pool, draw_moves
from likewise.split.search.tabu import Move, Objective
from likewise.streams import Stream, new_stream

_DRAWN_MOVES = 512


class Balance:
    """The score is the squared gap between a part's mean and the rest's; chance gives about 1."""

    def __init__(self, task: Task) -> None:
        self.task, self.terms = task, Terms(task)
        self.dimension = self.terms.dimension
        self.sums = tally = UnitSums(task, self.terms, len(self.terms.weights))
        labels, sizes = task.assignment.labels, task.assignment.sizes
        self.rows = task.constraints.weights[tally.units]
        other_rows = sizes - np.bincount(labels[tally.units], self.rows, len(sizes))
        self.mean = tally.of_parts().sum(axis=0) / task.rows
        tally.vectors -= np.outer(self.rows, self.mean)
        tally.others -= np.outer(other_rows, self.mean)

        deviation = self._freeze_outliers()
        weights = self.terms.weights * (deviation > 1e-9)
        self.scale = weights / (np.linalg.norm(weights) or 1) / np.maximum(deviation, 1e-9)
        tally.vectors *= self.scale
        tally.others *= self.scale
        sums = tally.of_parts()
        due = np.outer(sizes / task.rows, sums.sum(axis=0))
        tally.others -= due + self.terms.kept * (sums - due)

    def objectives(self, pair: Pair) -> Iterator[Objective]:
        if len(self.movable):
            yield (first := self._objective(pair))
            if self._can_refit():
                for _ in range(4 if self.task.rows <= FEW_ROWS else 2):
                    self._refit()
                    again = self._objective(pair)
                    # Each needless swap makes the refit a little stale.
                    again.goal = max(again.goal, 1.3 * first.value)
                    again.patience, again.restarts = 4, 0
                    yield again

    def score(self) -> float:
        sizes, sums = self.task.assignment.sizes, self.sums.of_parts()
        return float(max((sums**2).sum(axis=1) / self._chance(sizes, self.task.rows - sizes)))

    def _freeze_outliers(self) -> Floats:
        """Leave outliers where chance put them: a search would put them in the largest part.

        Returns the deviations of the terms among the other units.
        """
        vectors, fewest = self.sums.vectors, np.bincount(self.task.assignment.labels).min()
        # Without y, no loss term keeps hard rows from drifting, so more rows count as outliers.
        caution = 1 if self.terms.supervised or self.task.folds else 0.4
        limit = max(3, caution * np.sqrt(fewest))
        middle, deviation = bulk(vectors, limit)
        outlying = np.abs(vectors - middle) > 1.1 * limit * deviation + 1e-9
        self.movable = self.sums.units[self.sums.free & ~outlying.any(axis=1)]
        # An outlier counts for no more than easy rows can offset when it is tested. Otherwise it
        # would be made up for only when it is in train, and test scores would be pessimistic.
        offset = 0.6 * fewest * (middle - vectors.min(axis=0))
        reach = np.clip(offset, limit * deviation, 3 * limit * deviation)
        self.low, self.high = middle - reach, middle + reach
        np.clip(vectors, self.low, self.high, out=vectors)
        return deviation

    def _objective(self, pair: Pair) -> Objective:
        assignment = self.task.assignment
        pool = assignment.pool(pair, self.movable[assignment.within(pair, self.movable)])
        first, second = assignment.sizes[list(pair)]
        sums = [self.sums.of_part(part) for part in pair]
        excess = (first * sums[1] - second * sums[0]) / (first + second)
        vectors = self.sums.of_pool(pool).astype(np.float32)
        chance = self._chance(first, second)
        objective = BalanceObjective(pool, vectors, excess, chance, new_stream(self.task.generator))
        objective.goal *= len(assignment.sizes) - 1  # Later pairs would undo finer work.
        return objective

    def _can_refit(self) -> bool:
        """Whether there are pilots, a train part to fit them on, and a tally of each unit."""
        return (
            isinstance(self.terms.losses, HoldoutLosses)
            and 2 * self.task.assignment.sizes.max() >= self.task.rows
            and len(self.sums.units) == len(self.task.constraints.weights)
        )

    def _refit(self) -> None:
        """Give held-out units the losses of pilots fitted on the train part as it now stands.

        A row's loss depends on which rows are left to learn from. This evens out that luck too.
        """
        labels, owners = self.task.assignment.labels, self.task.constraints.unit_of_row
        train, losses = self.task.assignment.sizes.argmax(), slice(self.terms.loss_count)
        held = labels != train
        actual = -np.outer(self.rows, self.mean[losses])
        add_rows(actual, owners[held[owners]], self.terms.actual_losses(held[owners]))
        actual = np.clip(actual[held], self.low[losses], self.high[losses]) * self.scale[losses]
        self.sums.others[train, losses] -= (actual - self.sums.vectors[held, losses]).sum(axis=0)
        self.sums.vectors[held, losses] = actual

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
