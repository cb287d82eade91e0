"""Term 1 of "balance": how hard each row is to predict.

No row is predicted from its own unit, so the rows of a group do not vouch for each other.
"""

import numpy as np

from likewise.arrays import Bools, Floats, Ints
from likewise.split.criteria.balance.pilots import Pilots, linear_ridge
from likewise.split.criteria.base import Task
from likewise.split.maths.algebra import means_by_key, products
from likewise.split.table.columns import Column
from likewise.split.table.encoding import Encoder, NumberCode, Rows

_SEPARATE_TARGETS = 3
_MAX_TARGETS = 64
_HOLDOUTS = 12
_FOLDS = 5


class Scorer:
    """Turns several pilots' predictions into a vector of losses a row.

    It holds each product of two pilots' residuals, and so spans the squared loss of any blend of
    the pilots. With them go the absolute losses, or for classes the 0/1 losses.
    """

    def __init__(self, task: Task) -> None:
        self.targets: list[Column] = []
        for target in [target for target in task.targets if target.used][:_MAX_TARGETS]:
            if target.is_classes():
                self.targets.append(target.as_category())
            # Numbered classes, such as grades, may also be predicted as numbers.
            if target.levels is None and (not target.is_classes() or target.codes().max() > 1):
                self.targets.append(target)
        self.outputs = Encoder(self.targets, task.rows)

    def __call__(self, rows: Rows, predictions: Floats) -> Floats:
        """`predictions` are by pilot, row and output."""
        outputs = self.outputs(rows)
        residuals = (outputs - predictions).T
        blocks = []
        for code, start in zip(self.outputs.codes, self.outputs.starts, strict=False):
            if isinstance(code, NumberCode):
                blocks.append(np.hstack([products(residuals[start]), np.abs(residuals[start])]))
            else:
                marks = slice(start, start + code.width)
                guesses, truth = (
                    code.decode(predictions[..., marks]),
                    code.decode(outputs[:, marks]),
                )
                brier = sum(products(residual) for residual in residuals[marks])
                blocks.append(np.hstack([brier, (guesses != truth).T]))
        return np.hstack(blocks) if len(blocks) <= _SEPARATE_TARGETS else np.sum(blocks, axis=0)


class HoldoutLosses:
    """Each row's mean loss under five pilots, over random holdouts as large as the real one."""

    def __init__(self, task: Task, points: Floats) -> None:
        self.scorer, units = Scorer(task), task.constraints.unit_of_row
        self.pilots = Pilots(points, self.scorer.outputs(slice(None)), units, task.generator)
        count, sizes = len(task.constraints.weights), task.constraints.sizes
        share = np.clip(1 - sizes.max() / task.rows, 1 / _HOLDOUTS, 0.5)
        held = int(np.clip(round(share * count), 1, count - 1))
        # Windows go round the shuffled units, and hold each out at least once.
        windows = np.arange(0, count, held)
        holdouts = []
        for _ in range(max(1, _HOLDOUTS // len(windows))):
            places = task.generator.permutation(count)[units]
            holdouts += [(places - start) % count < held for start in windows]
        losses = np.vstack([self.actual(held_out) for held_out in holdouts])
        self.expected = means_by_key(losses, np.nonzero(holdouts)[1], task.rows)

    def __call__(self, rows: Rows, points: Floats, curves: Floats) -> Floats:
        return self.expected[rows].copy()

    def actual(self, held_out: Bools) -> Floats:
        """The losses on the held-out rows, of pilots fitted on the others."""
        return self.scorer(np.flatnonzero(held_out), self.pilots.predict(held_out))


class RidgeLosses:
    """For a large table: the losses of a linear and a quadratic ridge, fitted on a sample."""

    def __init__(self, task: Task, sample: Ints, points: Floats, curves: Floats) -> None:
        self.scorer, self.units = Scorer(task), task.constraints.unit_of_row
        folds = np.resize(np.arange(_FOLDS, dtype=np.int8), len(task.constraints.weights))
        self.folds = task.generator.permutation(folds)
        outputs, folds = self.scorer.outputs(sample), self.folds[self.units[sample]]
        self.coefficients = []
        for basis in points, np.hstack([points, curves]):
            ridge = linear_ridge(basis, outputs)
            by_fold = [ridge.coefficients(folds == fold)[0] for fold in range(_FOLDS)]
            self.coefficients.append(np.hstack(by_fold))

    def __call__(self, rows: Rows, points: Floats, curves: Floats) -> Floats:
        linear, quadratic = self.coefficients
        width = points.shape[1]
        by_fold = [
            points @ linear[:-1] + linear[-1],
            points @ quadratic[:width] + curves @ quadratic[width:-1] + quadratic[-1],
        ]
        own = np.arange(len(points)), self.folds[self.units[rows]]
        return self.scorer(rows, np.array([p.reshape(len(p), _FOLDS, -1)[own] for p in by_fold]))
