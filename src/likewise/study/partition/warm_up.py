"""Load the partitioner's kernels, or compile them, so that no search is timed with that."""

import numpy as np

from likewise.split.criteria import CRITERIA
from likewise.split.measures import Measures
from likewise.split.partition import partition


def compile_splitter() -> None:
    points = np.random.default_rng(0).normal(size=(200, 4))
    X, y = points[:, 1:], points[:, 0]
    # Groups of unequal size and classes have kernels of their own.
    partition(X, y > 0, groups=np.arange(200) ** 0.7 // 1, max_iter=50)
    for criterion in CRITERIA:
        labels = partition(X, y, criterion=criterion, max_iter=50).labels
    measures = Measures(points)
    for measure in (measures.h, measures.k, measures.energy):
        measure(labels)
