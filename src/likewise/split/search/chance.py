"""Plain random splits, to compare others with."""

import numpy as np

from likewise.arrays import Floats, Ints


def cut_shuffled(weights: Ints, sizes: Ints | Floats, generator: np.random.Generator) -> Ints:
    """Shuffle units of `weights` rows each, and cut them into parts of about `sizes` rows.

    Returns each unit's part. The last part takes what is left, and none is empty.

    >>> np.bincount(cut_shuffled(np.full(10, 3), np.array([20, 10]), np.random.default_rng(0)))
    array([7, 3])
    """
    order = generator.permutation(len(weights))
    middles = np.cumsum(weights[order]) - weights[order] / 2
    ends = none_empty(np.searchsorted(middles, np.cumsum(sizes)[:-1]), len(weights))
    labels = np.empty(len(weights), np.int64)
    labels[order] = np.searchsorted(ends, np.arange(len(weights)), side="right")
    return labels


def none_empty(ends: Ints, items: int) -> Ints:
    """Move the inner ends of consecutive parts of so many `items`, until each part has one."""
    fewest = np.arange(1, len(ends) + 1)
    return fewest + np.maximum.accumulate(np.clip(ends - fewest, 0, items - len(ends) - 1))
