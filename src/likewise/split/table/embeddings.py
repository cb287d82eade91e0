"""Columns whose cells are lists of numbers of one length, such as a text's embedding."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from likewise.arrays import LONGEST_EMBEDDING, Floats


def as_embedding(series: "pd.Series[Any]") -> Floats | None:
    """The numbers by position and row, with NaN for a missing list. None for any other column.

    >>> as_embedding(pd.Series([[1, 2], None, [3, 4.5]]))
    array([[1. , nan, 3. ],
           [2. , nan, 4.5]])
    """
    if series.dtype.kind != "O" or isinstance(series.dtype, pd.StringDtype | pd.CategoricalDtype):
        return None
    present = series.notna().to_numpy()
    first = series.iloc[present.argmax()]
    is_list = isinstance(first, list | tuple) or (isinstance(first, np.ndarray) and first.ndim == 1)
    if not is_list or not 0 < len(first) <= LONGEST_EMBEDDING:
        return None
    try:
        lists = pa.array(series[present])
    except (pa.ArrowException, OverflowError):  # Cells of several types.
        return None
    kind, lengths = lists.type.value_type, pc.list_value_length(lists).to_numpy()
    if not (pa.types.is_integer(kind) or pa.types.is_floating(kind)) or np.ptp(lengths):
        return None
    numbers = pc.list_flatten(lists).to_numpy(zero_copy_only=False)
    lines = np.full((len(first), len(series)), np.nan, np.result_type(numbers, np.float32))
    lines[:, present] = numbers.reshape(-1, len(first)).T
    return lines
