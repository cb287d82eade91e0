"""The `time` and `gap` arguments as numbers on one scale."""

import datetime
import re
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from likewise.arrays import Array
from likewise.split.table.columns import read_columns
from likewise.split.table.frames import as_array, as_frame


def read_times(time: Any, gap: Any, rows: int) -> tuple[Array, float]:
    """Each row's time and the gap, both in seconds for dates. Without times, rows are counted."""
    if time is None:
        return np.arange(rows), _read_gap(gap, in_seconds=False)
    columns = read_columns(time, "time", rows)
    if len(columns) != 1:
        raise ValueError(f"time must be one column, not {len(columns)}")
    column = columns[0]
    if column.kind == "constant":
        raise ValueError("time is the same in every row, so it cannot order them")
    if column.times is None and column.levels is not None:
        raise ValueError(
            f"time must hold numbers, dates, or text such as 2024-01-31, not {column.levels[0]!r}"
        )
    times = column.values if column.times is None else column.times
    if (missing := np.flatnonzero(~np.isfinite(times))).size:
        raise ValueError(
            f"time is missing or unreadable in {len(missing):,} rows, first at index {missing[0]}"
        )
    return times, _read_gap(gap, in_seconds=column.times is not None or _is_duration(time))


def _is_duration(time: Any) -> bool:
    frame = as_frame(time)
    values = as_array(time).ravel() if frame is None else frame.iloc[:, 0]
    return pd.api.types.infer_dtype(values).startswith("timedelta")


def _read_gap(gap: Any, in_seconds: bool) -> float:
    if gap is None:
        return 0.0
    if isinstance(gap, str) and re.fullmatch(r"\s*[-+]?[\d.]+\s*", gap):
        gap = float(gap)
    is_duration = isinstance(gap, str | datetime.timedelta | np.timedelta64)
    if not is_duration and not isinstance(gap, Real):
        raise TypeError(f"gap must be a duration or a number, not {gap!r}")
    if is_duration != in_seconds and (is_duration or gap != 0):
        kind = "a duration such as '3d' or '12h'" if in_seconds else "a number"
        cause = "holds dates" if in_seconds else "holds no dates"
        raise ValueError(f"gap must be {kind}, not {gap!r}, since time {cause}")
    length = _seconds(gap) if is_duration else float(gap)
    if not 0 <= length < np.inf:
        raise ValueError(f"gap must be 0 or more, not {gap!r}")
    return length


def _seconds(duration: Any) -> float:
    if isinstance(duration, str):
        if re.search(r"\d\s*(m|M)\b", duration):
            raise ValueError(f"gap {duration!r} could be minutes or months: write min, or days")
        # pandas wants days and weeks in capitals.
        duration = re.sub(r"(?<=[\d ])[dw]\b", lambda unit: unit[0].upper(), duration)
    try:
        return pd.Timedelta(duration).total_seconds()
    except ValueError:
        raise ValueError(
            f"gap must be a duration such as '3d' or '12h', not {duration!r}"
        ) from None
