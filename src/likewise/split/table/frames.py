"""Tables in whatever container users hold them: count, convert and take their rows."""

from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
import pyarrow as pa

from likewise.arrays import Array, Ints


def count_rows(table: Any, name: str) -> int:
    shape = getattr(table, "shape", None)
    if shape:
        return int(shape[0])
    if shape is None and hasattr(table, "__len__") and not isinstance(table, str | dict | set):
        return len(table)
    raise TypeError(f"{name} must be an array, a frame or a list, not {table!r:.80}")


def check_rows(table: Any, name: str, rows: int) -> None:
    if (found := count_rows(table, name)) != rows:
        raise ValueError(f"{name} has {found} rows, but X has {rows}")


def as_frame(table: Any) -> pd.DataFrame | None:
    """A frame or series of any library as a pandas frame, or None for anything else."""
    if isinstance(table, pd.DataFrame | pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return pd.DataFrame(table)
    if (frame := _in_narwhals(table)) is None:
        return None
    arrow = (frame.to_frame() if isinstance(frame, nw.Series) else frame).to_arrow()
    # Integers with gaps would otherwise become floats, in which long ids merge.
    return arrow.to_pandas(integer_object_nulls=True, ignore_metadata=True)


def as_array(table: Any) -> Array:
    """Anything but a frame as an array in the machine's byte order. Cells keep their types."""
    if np.ma.isMaskedArray(table):
        return np.ma.filled(table.astype(float if table.dtype.kind == "f" else object), np.nan)
    if isinstance(table, list | tuple | range):
        try:
            table = np.asarray(table, dtype=None if hasattr(table[0], "shape") else object)
        except ValueError:  # Rows of unequal shape, such as images, become one cell each.
            table = np.fromiter(table, dtype=object)
    array = np.asarray(table.detach().cpu() if hasattr(table, "detach") else table)
    return array.astype(array.dtype.newbyteorder("="), copy=False)


def take_rows(table: Any, rows: Ints) -> Any:
    """These rows, by position, in the table's own type."""
    if table is None:
        return None
    if isinstance(table, pd.DataFrame | pd.Series | pd.Index | pa.Array | pa.RecordBatch):
        return table.take(rows)  # narwhals refuses repeated column names, and Arrow's chunks.
    if (frame := _in_narwhals(table)) is not None:
        return frame[rows].to_native()
    if hasattr(table, "tocsr"):
        return table.tocsr()[rows]
    return table[rows] if hasattr(table, "shape") else [table[row] for row in rows]


def column_names(table: Any) -> list[Any] | None:
    """The names of a frame's columns, or None for anything else."""
    frame = table if isinstance(table, pd.DataFrame) else _in_narwhals(table)
    return list(frame.columns) if isinstance(frame, pd.DataFrame | nw.DataFrame) else None


def select_columns(table: Any, names: str | list[Any]) -> Any:
    """One column of a frame, or a frame of several, in the frame's own library."""
    if isinstance(table, pd.DataFrame):
        if isinstance(names, str):
            return table[names]
        return table.loc[:, table.columns.isin(names)]
    frame = _in_narwhals(table)
    assert isinstance(frame, nw.DataFrame)
    if not names:  # Other libraries' frames lose their rows with their last column.
        return np.empty((len(frame), 0))
    return (frame[names] if isinstance(names, str) else frame.select(names)).to_native()


def _in_narwhals(table: Any) -> "nw.DataFrame[Any] | nw.Series[Any] | None":
    if isinstance(table, pa.Array):
        table = pa.chunked_array([table])
    elif isinstance(table, pa.RecordBatch):
        table = pa.table(table)
    frame = nw.from_native(table, eager_only=True, allow_series=True, pass_through=True)
    return frame if isinstance(frame, nw.DataFrame | nw.Series) else None
