"""Three cross-validation splitters for scikit-learn."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from sklearn.model_selection import BaseCrossValidator

from likewise.arguments import new_generator
from likewise.arrays import Ints, Seed
from likewise.split.holdout import Size, holdout_sizes, shuffled_parts
from likewise.split.partition import check_criterion, partition
from likewise.split.table.frames import count_rows

Splits = Iterator[tuple[Ints, Ints]]


class _Splitter(BaseCrossValidator):  # type: ignore[misc]
    # With metadata routing on, `groups` arrives only at a splitter that asks for it.
    __metadata_request__split: ClassVar = {"groups": True}
    n_splits: int
    criterion: str
    random_state: Seed

    def __init__(self, n_splits: int, fewest: int, criterion: str, random_state: Seed) -> None:
        if not isinstance(n_splits, Integral) or n_splits < fewest:
            raise ValueError(f"n_splits must be an integer of {fewest} or more, not {n_splits!r}")
        check_criterion(criterion)
        self.n_splits, self.criterion, self.random_state = int(n_splits), criterion, random_state

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits


class HomogeneousKFold(_Splitter):
    """K folds that are alike. Classes are kept in proportion, and groups whole if given.

    >>> X = np.random.default_rng(0).normal(size=(90, 3))
    >>> [len(test) for _, test in HomogeneousKFold(3, random_state=0).split(X, X[:, 0])]
    [30, 30, 30]
    """

    def __init__(
        self, n_splits: int = 5, *, criterion: str = "balance", random_state: Seed = None
    ) -> None:
        super().__init__(n_splits, 2, criterion, random_state)

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Splits:
        """Yield the train and test rows of each fold."""
        labels = partition(
            X,
            y,
            sizes=[1 / self.n_splits] * self.n_splits,
            groups=groups,
            criterion=self.criterion,
            folds=True,
            random_state=self.random_state,
        ).labels
        for fold in range(self.n_splits):
            yield np.flatnonzero(labels != fold), np.flatnonzero(labels == fold)


class HomogeneousGroupKFold(HomogeneousKFold):
    """`HomogeneousKFold` that refuses to run without groups, so that none can leak unnoticed.

    >>> X, groups = np.arange(12.0), np.arange(12) // 4
    >>> [len(set(groups[test])) for _, test in HomogeneousGroupKFold(3).split(X, groups=groups)]
    [1, 1, 1]
    """

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Splits:
        """Yield the train and test rows of each fold."""
        if groups is None:
            raise ValueError(
                "HomogeneousGroupKFold needs groups, but got None. In nested cross-validation, "
                "call sklearn.set_config(enable_metadata_routing=True) and pass "
                "params={'groups': groups}."
            )
        return super().split(X, y, groups)


class HomogeneousShuffleSplit(_Splitter):
    """Independent train/test splits. Sizes are as in `ShuffleSplit`, with 10% test by default.

    >>> X = np.random.default_rng(0).normal(size=(90, 3))
    >>> [len(test) for _, test in HomogeneousShuffleSplit(2, random_state=0).split(X, X[:, 0])]
    [9, 9]
    """

    def __init__(
        self,
        n_splits: int = 10,
        *,
        test_size: Size = None,
        train_size: Size = None,
        criterion: str = "balance",
        random_state: Seed = None,
    ) -> None:
        super().__init__(n_splits, 1, criterion, random_state)
        self.test_size, self.train_size = test_size, train_size

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Splits:
        """Yield the train and test rows of each split."""
        sizes = holdout_sizes(count_rows(X, "X"), self.test_size, self.train_size, default=0.1)
        generator = new_generator(self.random_state)
        for _ in range(self.n_splits):
            result = partition(
                X,
                y,
                sizes=sizes,
                groups=groups,
                criterion=self.criterion,
                folds=False,
                random_state=generator,
            )
            yield shuffled_parts(result.labels, generator)
