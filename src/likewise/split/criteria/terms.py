"""The terms that "balance" evens out."""

import numpy as np

from likewise.arrays import Floats
from likewise.split.criteria.base import Task
from likewise.split.encoding import Encoder


class Terms:
    def __init__(self, task: Task) -> None:
        self.encoder = Encoder(task.features + task.targets, task.rows)
        self.dimension = self.encoder.width
        self.weights = np.ones(2 * self.dimension)
        self.is_position = np.ones(2 * self.dimension, bool)

    def __call__(self, rows: slice) -> Floats:
        points = self.encoder(rows)
        return np.hstack([points, np.minimum(points**2, 9)])
