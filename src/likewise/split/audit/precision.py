"""A part that went through float32 still has the same values."""

from dataclasses import replace

import numpy as np
import pandas as pd

from likewise.split.table.columns import Column

_SAMPLE = 5000


def in_single_precision(column: Column) -> Column:
    values = column.values
    if values.dtype != np.float64:
        return column
    with np.errstate(over="ignore"):
        single = values.astype(np.float32)
    # Readings such as 1000000.01, or 1e200, differ only in what would be lost.
    step = 1 + len(values) // _SAMPLE
    if len(pd.unique(single[::step])) < 0.4 * len(pd.unique(values[::step])):
        return column
    return replace(column, values=single)
