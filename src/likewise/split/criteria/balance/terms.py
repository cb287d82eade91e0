"""The vector of terms that "balance" gives each row: how hard it is, and where it lies.

Products of X with y, signed residuals and neighbourhoods are never terms. Balancing those would
make test rows mirror train rows, and hide overfitting.
"""

from typing import NamedTuple

import numpy as np

from likewise.arrays import Bools, Floats
from likewise.split.criteria.balance.losses import HoldoutLosses, RidgeLosses
from likewise.split.criteria.base import Task
from likewise.split.maths.algebra import means_by_key, principal_axes, products
from likewise.split.search.constraints import pool_singletons
from likewise.split.table.encoding import Encoder, Rows, sample_rows

_SAMPLE_ROWS = 10_000
_MAX_COLUMNS = 128
_WIDE_COMPONENTS = 48
_CURVED_COMPONENTS = 6
_CLIP = 3.0
_FAR = 1000


class Kind(NamedTuple):
    """A part keeps a share min(1, `small_sample` / units) of its chance imbalance in such terms."""

    weight: float
    small_sample: int


LOSSES = Kind(2.0, 0)
MEANS = Kind(1.0, 100)
# Rows far from the centre are the hardest to balance, and would otherwise drift into train.
REMOTENESS = Kind(2.0, 100)
SECOND_MOMENTS = Kind(0.3, 400)
TARGET_SHAPES = Kind(0.5, 100)
COLUMN_SHAPES = Kind(0.5, 1000)


def bulk(values: Floats, limit: float) -> tuple[Floats, Floats]:
    """Each column's mean and deviation, once outliers are drawn in to `limit` deviations."""
    values = values[:: 1 + len(values) // _SAMPLE_ROWS]
    for _ in range(50):
        mean, deviation = values.mean(axis=0), values.std(axis=0)
        if (np.abs(values - mean) <= 1.1 * limit * deviation + 1e-12).all():
            break
        values = np.clip(values, mean - limit * deviation, mean + limit * deviation)
    return mean, deviation


class Terms:
    """Gives the terms of any run of rows. The first `loss_count` are losses."""

    def __init__(self, task: Task) -> None:
        sample = sample_rows(task.rows, _SAMPLE_ROWS, task.generator)
        self.features = Encoder(task.features, task.rows)
        self.outcome = Encoder([t for t in task.targets if not t.is_classes()], task.rows)
        self.reduction: Floats | None = None
        if self.features.width > _MAX_COLUMNS:
            some = sample[:: 1 + len(sample) * self.features.width // 4_000_000]
            self.reduction = principal_axes(self.features(some), _WIDE_COMPONENTS)[0]
        points = self._points(sample)
        self.dimension = points.shape[1]

        # Without y any column may be the target, so only each column's own marginal is safe.
        self.supervised = any(target.used for target in task.targets)
        axes, deviations = principal_axes(points, _CURVED_COMPONENTS if self.supervised else 0)
        self.whitening = axes / deviations
        shaped = self.outcome(sample) if self.supervised else points
        self.quartiles = np.quantile(shaped, [0.25, 0.5, 0.75], axis=0)

        self.folds = task.folds
        self.losses: HoldoutLosses | RidgeLosses | None = None
        if self.supervised and self.dimension and not task.folds:
            if len(sample) == task.rows:
                self.losses = HoldoutLosses(task, points)
            else:
                self.losses = RidgeLosses(task, sample, points, self._curves(points))

        blocks = self._blocks(sample)
        self.loss_count = blocks[0].shape[1]
        shapes = TARGET_SHAPES if self.supervised else COLUMN_SHAPES
        kinds = LOSSES, MEANS, REMOTENESS, SECOND_MOMENTS, shapes
        widths = [block.shape[1] for block in blocks]
        self.weights, small_samples = np.repeat(kinds, widths, axis=0).T
        self.kept = np.minimum(1, small_samples / len(task.constraints.weights))

        # A sample misses the rare wild value, which must not swamp a part's sums.
        self.ranges = []
        for block in blocks[: 3 if len(sample) < task.rows else 0]:
            mean, deviation = bulk(block, np.sqrt(len(sample)) / 2)
            self.ranges.append((mean - _FAR * deviation, mean + _FAR * deviation))

        classes = [target for target in task.targets if target.is_classes()]
        self.classes = pool_singletons(classes[0].codes()) if classes else None
        if self.classes is not None:
            count = self.classes.max() + 1
            self.class_losses = means_by_key(blocks[0], self.classes[sample], count)

    def __call__(self, rows: slice) -> Floats:
        blocks = self._blocks(rows)
        for block, (low, high) in zip(blocks, self.ranges, strict=False):
            np.clip(block, low, high, out=block)
        blocks[0] = self._within_class(rows, blocks[0])
        return np.vstack([block.T for block in blocks]).T

    def actual_losses(self, held_out: Bools) -> Floats:
        """The loss terms of the held-out rows, had the pilots been fitted on just the others."""
        assert isinstance(self.losses, HoldoutLosses)
        return self._within_class(np.flatnonzero(held_out), self.losses.actual(held_out))

    def _within_class(self, rows: Rows, losses: Floats) -> Floats:
        """Class counts are fixed, and no row should make up for how they were rounded."""
        return losses if self.classes is None else losses - self.class_losses[self.classes[rows]]

    def _points(self, rows: Rows) -> Floats:
        if self.reduction is None:
            return self.features(rows)
        return self.features.project(rows, self.reduction)

    def _curves(self, points: Floats) -> Floats:
        return products(np.clip(self.whitening.T @ points.T, -_CLIP, _CLIP).T)

    def _blocks(self, rows: Rows) -> list[Floats]:
        """Losses, means, remoteness, second moments, and the shapes of marginals."""
        points, outcome = self._points(rows), self.outcome(rows)
        means, none = np.hstack([points, outcome]), points[:, :0]
        shaped = outcome if self.supervised else points
        if self.folds:
            # What evens out the losses does not improve the mean over folds, and it shrinks the
            # spread that error bars are made from.
            return [none, means, none, none, (shaped > self.quartiles[1]).astype(float)]
        curves = self._curves(points)
        losses = self.losses(rows, points, curves) if self.losses else none
        shapes = [np.minimum(shaped**2, _CLIP**2), *(shaped > edge for edge in self.quartiles)]
        remoteness = np.einsum("ij,ij->i", means, means)[:, None]
        return [losses, means, remoteness, curves, np.hstack(shapes)]
