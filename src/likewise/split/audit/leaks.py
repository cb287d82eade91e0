"""What the parts of a split share that they should not, and what train lacks."""

from typing import Any

import numpy as np
import pandas as pd

from likewise.arrays import Ints
from likewise.split.table.columns import Column


def crossing_groups(group_of_row: Ints, names: "pd.Index[Any]", labels: Ints) -> list[Any]:
    """The groups that have rows in more than one part."""
    part = np.empty(len(names), labels.dtype)
    part[group_of_row] = labels
    return names[np.unique(group_of_row[part[group_of_row] != labels])].tolist()


def crossing_duplicates(features: list[Column], targets: list[Column], labels: Ints) -> int:
    """How many rows equal a row of an earlier part, identifiers aside."""
    if all(column.kind in ("identifier", "constant") for column in features):
        return 0
    rows, keys = np.arange(len(labels)), np.zeros(len(labels), np.int64)
    # Each column refines the sets of equal rows, and a row that is left alone drops out.
    for column in features + targets:
        if column.kind != "identifier" and len(rows):
            codes, distinct = pd.factorize(column.values[rows], use_na_sentinel=False)
            keys = pd.factorize(keys * len(distinct) + codes)[0]
            repeated = np.bincount(keys)[keys] > 1
            rows, keys = rows[repeated], keys[repeated]
    earliest = np.full(keys.max(initial=0) + 1, labels.max())
    np.minimum.at(earliest, keys, labels[rows])
    return int(np.count_nonzero(labels[rows] != earliest[keys]))


def unseen_levels(
    features: list[Column], targets: list[Column], labels: Ints
) -> dict[str, list[Any]]:
    """The levels of each category, and the classes of each target, that part 0 lacks."""
    columns = [column for column in features if column.kind == "category"]
    columns += [column.as_category() for column in targets if column.is_classes()]
    unseen = {}
    for column in columns:
        assert column.levels is not None
        counts = np.bincount(column.values[labels == 0], minlength=len(column.levels))
        if not counts.all():
            unseen[column.name] = column.levels[counts == 0].tolist()
    return unseen
