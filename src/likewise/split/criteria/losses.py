"""Term 1 of "balance": the pilots' losses on each row."""

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.split.algebra import products
from likewise.split.columns import Column
from likewise.split.criteria import pilots
from likewise.split.criteria.base import Task
from likewise.split.encoding import Encoder, Rows

_MAX_TARGETS = 3
_MAX_OUTPUTS = 64


class Losses:
    """Where the sample is the whole table, five pilots; in a larger table, two ridges."""

    def __init__(self, task: Task, sample: Ints, points: Floats, curves: Floats) -> None:
        self.targets = _as_predicted(task.targets)
        self.encoder = Encoder(self.targets, task.rows)
        self.units = task.constraints.unit_of_row
        self.folds = task.generator.integers(
            pilots.FOLDS, size=len(task.constraints.weights), dtype=np.int8
        )
        if len(self.folds) <= len(sample):
            self.folds = task.generator.permutation(len(self.folds)) % pilots.FOLDS
        outputs, units = self.encoder(sample), self.units[sample]
        folds = self.folds[units]
        self.linear = pilots.FoldRidge(points, outputs, folds, [np.eye(points.shape[1])])
        self.flexible: list[Floats] = []
        if len(sample) == task.rows:
            self.flexible = [
                *pilots.kernel_ridge(points, outputs, folds, task.generator),
                pilots.nearest_neighbours(points, outputs, units),
                pilots.extra_trees(points, outputs, units, task.generator),
            ]
        else:
            basis = np.hstack([points, curves])
            self.quadratic = pilots.FoldRidge(basis, outputs, folds, [np.eye(basis.shape[1])])

    def __call__(self, rows: Rows, points: Floats, curves: Floats) -> Floats:
        outputs, folds = self.encoder(rows), self.folds[self.units[rows]]
        predictions = self.linear.predict(points, folds) + [whole[rows] for whole in self.flexible]
        if not self.flexible:
            predictions += self.quadratic.predict(np.hstack([points, curves]), folds)
        predicted = np.stack(predictions, axis=2)
        residuals = outputs[:, :, None] - predicted
        blocks = []
        for target, start, stop in zip(
            self.targets, self.encoder.starts, self.encoder.starts[1:], strict=False
        ):
            if target.levels is None:
                squares, others = products(residuals[:, start]), np.abs(residuals[:, start])
            else:
                squares = sum(products(residuals[:, j]) for j in range(start, stop))
                # The marks are centred. With their shares added back, the largest is the class.
                scores = predicted[:, start:stop] - outputs[:, start:stop].min(axis=0)[:, None]
                others = scores.argmax(axis=1) != outputs[:, start:stop].argmax(axis=1)[:, None]
            blocks.append(np.hstack([squares, others]))
        return np.hstack(blocks) if len(blocks) <= _MAX_TARGETS else np.sum(blocks, axis=0)


def _as_predicted(targets: list[Column]) -> list[Column]:
    """Classes as categories. Numbered classes, such as grades, may also be predicted as numbers."""
    columns = []
    for target in [target for target in targets if target.used][:_MAX_OUTPUTS]:
        if target.is_classes():
            columns.append(target.as_category())
        if target.levels is None and (not target.is_classes() or target.codes().max() > 1):
            columns.append(target)
    return columns
