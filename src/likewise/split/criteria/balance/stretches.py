"""What "balance" does with the stretches of a sequence.

A test stretch borders on train at both ends, so even whole stretches flatter a model a little, and
a dozen units leave much to chance. Lots would keep both faults. Instead, the pilots are refitted on
each split that is tried, and the search looks for one on which they do as they do on average when
one long block is held out.
"""

from collections.abc import Iterator

import numpy as np

from likewise.arrays import Bools, Floats, Ints
from likewise.split.criteria.base import Pairwise, Task
from likewise.split.maths.algebra import means_by_key
from likewise.split.pilots.boosting import Boosting
from likewise.split.pilots.estimator import Estimator
from likewise.split.pilots.inputs import Inputs, Pilot
from likewise.split.pilots.neighbours import Neighbours, nearest
from likewise.split.pilots.ridge import Linear
from likewise.split.search.assignment import Assignment, Pair
from likewise.split.search.constraints import FREE
from likewise.split.search.moves import Pool, draw_moves
from likewise.split.search.tabu import Move, Objective
from likewise.streams import new_stream

_LISTED_NEIGHBOURS = 40  # Many, since most of a row's neighbours may be held out with it.
_DRAWN, _TRIED, _MOST_TRIALS = 64, 3, 24


class Stretches(Pairwise):
    """The task's rows are in order of time, and its units are stretches of equally many rows.

    The score is the mean squared log ratio of the pilots' test errors to their usual ones.
    """

    def __init__(self, task: Task) -> None:
        table, generator = task.table, task.generator
        self.task, self.units = task, task.constraints.unit_of_row
        self.inputs = inputs = Inputs(table.features, table.targets, table.rows, generator)
        self.dimension, self.batch = inputs.dimension, inputs.batch(slice(None))
        lists = nearest(self.batch.points, self.units, _LISTED_NEIGHBOURS, 1, generator).rows
        self.pilots: list[Pilot] = [
            Linear(inputs.is_mark),
            Boosting(inputs.is_mark),
            Neighbours(lists, self.batch.outputs),
        ]
        if task.pilot is not None:
            self.pilots.append(Estimator(task.pilot, table, inputs, generator))

        sizes = task.constraints.sizes
        self.train = int(sizes.argmax())
        count = int(np.clip(round(table.rows / (table.rows - sizes.max())), 2, 5))
        usual = np.zeros((table.rows, len(self.pilots) + inputs.is_mark.sum()))
        for shift in 0, 0.5:
            blocks = (np.arange(table.rows) * count / table.rows + shift).astype(int) % count
            for block in np.unique(blocks):
                usual[blocks == block] += self._losses(blocks == block) / 2
        self.usual = means_by_key(usual, self.units, len(task.constraints.weights))
        self.tried: dict[bytes, Floats] = {}

    def objectives(self, pair: Pair) -> Iterator[Objective]:
        assignment = self.task.assignment
        free = np.flatnonzero(self.task.constraints.pins == FREE)
        pool = assignment.pool(pair, free[assignment.within(pair, free)])
        if not self.task.table.strata:  # Classes are among the losses, and need no bands.
            pool = pool._replace(load_starts=np.zeros_like(pool.load_starts))
        yield _Trials(self, assignment, pair, pool)

    def score(self) -> float:
        return self.value(self.errors(self.task.assignment.labels))

    def errors(self, labels: Ints) -> Floats:
        """By held-out part and pilot, the error with the pilots refitted on the train part."""
        if (key := labels.tobytes()) not in self.tried:
            parts = labels[self.units]
            held = parts != self.train
            errors = means_by_key(self._losses(held), parts[held], int(parts.max()) + 1)
            self.tried[key] = np.delete(errors, self.train, axis=0)
        return self.tried[key]

    def expected(self, labels: Ints) -> Floats:
        """As `errors`, but from the stretches' usual losses, at no cost."""
        return np.delete(
            means_by_key(self.usual, labels, int(labels.max()) + 1), self.train, axis=0
        )

    def value(self, errors: Floats) -> float:
        aim = self.usual.mean(axis=0)
        floor = 0.02 * aim + 1e-12  # A class that a part lacks is far off, but not infinitely.
        return float(np.mean(np.log((errors + floor) / (aim + floor)) ** 2))

    def _losses(self, held: Bools) -> Floats:
        """For the held-out rows: each pilot's squared loss, and the marks of the classes."""
        train, test = (self.batch.take(np.flatnonzero(rows)) for rows in (~held, held))
        guesses = np.concatenate([pilot.fit(train, held)(test) for pilot in self.pilots])
        losses = ((guesses - test.outputs) ** 2).sum(axis=2).T
        return np.hstack([losses, test.outputs[:, self.inputs.is_mark]])


class _Trials(Objective):
    """Screens swaps by the stretches' usual losses, and refits the pilots on the likeliest few."""

    goal = 0.03**2
    patience = 3
    restarts = 1

    def __init__(self, judge: Stretches, assignment: Assignment, pair: Pair, pool: Pool) -> None:
        super().__init__(pool, new_stream(judge.task.generator))
        self.judge, self.labels, self.pair = judge, assignment.labels, pair
        self.most_tried = len(judge.tried) + _MOST_TRIALS // (len(assignment.sizes) - 1)
        self.update(np.empty(0, np.int64))

    def propose(self, thorough: bool) -> list[Move]:
        judge, now = self.judge, self._after(())
        drawn = {
            tuple(sorted(move[move >= 0].tolist()))
            for move in draw_moves(self.pool, _DRAWN, self.stream)
        }
        moves = [move for move in sorted(drawn) if self._after(move).tobytes() not in judge.tried]
        leak = (judge.errors(now) + 1e-12) / (judge.expected(now) + 1e-12)
        moves.sort(key=lambda move: judge.value(leak * judge.expected(self._after(move))))
        likeliest = moves[: min(_TRIED, max(0, self.most_tried - len(judge.tried)))]
        tried = [Move(move, judge.value(judge.errors(self._after(move)))) for move in likeliest]
        return sorted(tried, key=lambda move: move.value)

    def update(self, units: Ints) -> None:
        self.value = self.judge.value(self.judge.errors(self._after(tuple(units.tolist()))))

    def _after(self, move: tuple[int, ...]) -> Ints:
        side, labels = self.pool.side.copy(), self.labels.copy()
        side[list(move)] ^= 1
        labels[self.pool.units] = np.array(self.pair)[side]
        return labels
