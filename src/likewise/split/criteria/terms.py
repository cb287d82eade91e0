"""The terms that "balance" evens out."""

import numpy as np

from likewise.arrays import Floats
from likewise.split.algebra import principal_axes, products
from likewise.split.criteria.base import Task
from likewise.split.criteria.losses import Losses
from likewise.split.encoding import Encoder, Rows, sample_rows

K = {
    "freeze": 0.9,
    "white": 0.1,
    "norm": 1.0,
    "loss": 1.0,
    "first": 1.0,
    "second": 0.3,
    "marg": 0.5,
    "lim": 1.0,
    "comps": 6,
}
_SAMPLE_ROWS = 10_000
_MAX_COLUMNS = 128
_WIDE_COMPONENTS = 48
_CLIP = 3.0


def outlier_limit(task: Task) -> float:
    return max(3, K["lim"] * np.sqrt(np.bincount(task.assignment.labels).min()))


def bounds(values: Floats, limit: float) -> tuple[Floats, Floats]:
    """For each column, the mean ± `limit` deviations, once outliers are drawn in to those."""
    for _ in range(8):
        mean, reach = values.mean(axis=0), limit * values.std(axis=0)
        low, high = mean - reach, mean + reach
        if (values >= low - 0.1 * reach).all() and (values <= high + 0.1 * reach).all():
            break
        values = np.clip(values, low, high)
    return low, high


class Terms:
    def __init__(self, task: Task) -> None:
        self.encoder = Encoder(task.features, task.rows)
        self.outcome = Encoder([t for t in task.targets if not t.is_classes()], task.rows)
        sample = sample_rows(task.rows, _SAMPLE_ROWS, task.generator)
        points = self.encoder(sample)
        self.reduction = None
        if points.shape[1] > _MAX_COLUMNS:
            self.reduction = principal_axes(points, _WIDE_COMPONENTS)[0]
            points = points @ self.reduction
        self.dimension = points.shape[1]
        self.supervised = any(target.used for target in task.targets)
        axes, deviations = principal_axes(points, K["comps"] if self.supervised else 0)
        self.whitening = axes / deviations
        shaped = self.outcome(sample) if self.supervised else points
        self.edges = np.quantile(shaped, [0.25, 0.5, 0.75], axis=0)
        self.pilots = None
        if self.supervised and self.dimension and not task.folds:
            self.pilots = Losses(task, sample, points, self._curves(points))
        blocks = self._blocks(sample)
        self.losses = blocks[0].shape[1]
        self.weights = np.repeat(
            [K["loss"], K["first"], K["first"], K["second"], K["marg"]],
            [b.shape[1] for b in blocks],
        )
        self.bounds = [bounds(block, outlier_limit(task)) for block in blocks[:3]]

    def __call__(self, rows: slice) -> Floats:
        blocks = self._blocks(rows)
        for block, (low, high) in zip(blocks, self.bounds, strict=False):
            np.clip(block, low, high, out=block)
        return np.vstack([block.T for block in blocks]).T

    def _curves(self, points: Floats) -> Floats:
        return products(np.clip(points @ self.whitening, -_CLIP, _CLIP))

    def _blocks(self, rows: Rows) -> list[Floats]:
        points, outcome = self.encoder(rows), self.outcome(rows)
        if self.reduction is not None:
            points = points @ self.reduction
        curves = self._curves(points)
        losses = self.pilots(rows, points, curves) if self.pilots else points[:, :0]
        shaped = outcome if self.supervised else points
        shapes = np.hstack(
            [np.minimum(shaped**2, _CLIP**2), *(shaped > edge for edge in self.edges)]
        )
        return [losses, points, outcome, curves, shapes]
