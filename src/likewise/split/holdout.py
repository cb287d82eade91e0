"""A drop-in for scikit-learn's `train_test_split`."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np

from likewise.arguments import new_generator
from likewise.arrays import Ints, Seed
from likewise.split.partition import partition
from likewise.split.table.frames import check_rows, count_rows, take_rows

Size = float | int | None


def holdout_sizes(rows: int, test_size: Size, train_size: Size, default: float) -> list[int]:
    """Rows in train, in test and, if there are any, left out. Rounds as scikit-learn does."""
    if test_size is None and train_size is None:
        test_size = default
    test = _count("test_size", test_size, rows, math.ceil)
    train = _count("train_size", train_size, rows, math.floor)
    if test_size is None:
        test = rows - train
    if train_size is None:
        train = rows - test
    if min(train, test) < 1 or train + test > rows:
        raise ValueError(
            f"train_size={train_size!r} and test_size={test_size!r} ask for {train} and {test} of "
            f"{rows} rows: neither part may be empty, and both must fit"
        )
    return [train, test] if train + test == rows else [train, test, rows - train - test]


def _count(name: str, size: Any, rows: int, rounded: Any) -> int:
    if size is None:
        return 0
    if isinstance(size, Integral) and 0 < int(size) < rows:
        return int(size)
    if isinstance(size, Real) and 0 < float(size) < 1:
        return rounded(size * rows)
    raise ValueError(
        f"{name} must be a share between 0 and 1 or a count between 0 and {rows}, not {size!r}"
    )


def train_test_split(
    *arrays: Any,
    test_size: Size = None,
    train_size: Size = None,
    random_state: Seed = None,
    shuffle: bool = True,
    stratify: Any = None,
    groups: Any = None,
    criterion: str = "balance",
) -> list[Any]:
    """Split each array into train and test rows, which keep their type and index.

    The first array is X, the second y; further arrays are carried along. With `shuffle=False` the
    first rows are train and the next are test, as in scikit-learn.

    >>> X = np.random.default_rng(0).normal(size=(200, 3))
    >>> X_train, X_test, y_train, y_test = train_test_split(X, X.sum(axis=1), random_state=0)
    >>> X_train.shape, y_test.shape
    ((150, 3), (50,))
    """
    if not arrays:
        raise ValueError("train_test_split needs at least one array")
    rows = count_rows(arrays[0], "X")
    for position, array in enumerate(arrays[1:], start=2):
        if array is not None:
            check_rows(array, f"array {position}", rows)
    sizes = holdout_sizes(rows, test_size, train_size, default=0.25)
    if shuffle:
        generator = new_generator(random_state)
        labels = partition(
            *arrays[:2],
            sizes=sizes,
            groups=groups,
            stratify=stratify,
            criterion=criterion,
            folds=False,
            random_state=generator,
        ).labels
        parts = shuffled_parts(labels, generator)
    elif stratify is None and groups is None:
        parts = np.arange(sizes[0]), sizes[0] + np.arange(sizes[1])
    else:
        raise ValueError("shuffle=False cuts the rows in order, so it takes no stratify or groups")
    return [take_rows(array, part) for array in arrays for part in parts]


def shuffled_parts(labels: Ints, generator: np.random.Generator) -> tuple[Ints, Ints]:
    """Train and test rows in random order, as unshuffled cross-validation downstream expects."""
    train, test = (generator.permutation(np.flatnonzero(labels == part)) for part in (0, 1))
    return train, test
