"""Load the partitioner's kernels, or compile them, so that no search is timed with that."""

import numpy as np

from likewise.split.measures import Measures
from likewise.split.partition import partition


def compile_splitter() -> None:
    points = np.random.default_rng(0).normal(size=(200, 4))
    for criterion in ("balance", "ellipsoid", "density", "energy"):
        labels = partition(points[:, 1:], points[:, 0], criterion=criterion, max_iter=50).labels
    measures = Measures(points)
    for measure in (measures.h, measures.k, measures.energy):
        measure(labels)
