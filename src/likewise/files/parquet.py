"""Parquet tables, whose columns come with their types."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from likewise.files import limits
from likewise.files.columns import Column, without_markers
from likewise.files.names import distinct_names, find_name
from likewise.files.spelling import Spelling

_READINGS = {"b": "true or false", "M": "date", "m": "duration"} | dict.fromkeys("iuf", "number")
# Leading zeros, and time zones.
_LOST_IN_TYPING = r"^\s*0\d+\s*$|:\d\d(\.\d+)? ?(Z|UTC|[+-]\d\d:?\d\d)\s*$"


def read_parquet(path: Path) -> pa.Table:
    with path.open("rb") as file:
        source = pq.ParquetFile(file)
        rows, columns = source.metadata.num_rows, source.metadata.num_columns
        limits.check_limit(columns, limits.COLUMNS, "columns")
        limits.check_limit(rows * columns, limits.CELLS, "cells")
        if not rows:
            raise ValueError("the table has no rows")
        return source.read()


def parquet_columns(stored: pa.Table, spelling: Spelling) -> dict[str, Column]:
    """The columns that can be compared. Lists, structs and pandas' row labels only ride along."""
    names = distinct_names(stored.column_names)
    text = {find_name(name, names) for name in spelling.text}
    columns = {}
    for name, cells in zip(names, stored.columns, strict=True):
        if pa.types.is_nested(cells.type) or name.startswith("__index_level_"):
            continue
        values = _series(cells)
        if spelling.missing:
            values = without_markers(values, list(spelling.missing))
        if name in text:
            values = values.astype("str")
        columns[name] = Column(values, _READINGS.get(values.dtype.kind, "text"))
    return columns


def typed_table(cells: pa.Table, frame: pd.DataFrame) -> pa.Table:
    """Text cells under the types of `frame`, but as text wherever a type would lose something."""
    columns = {}
    for name, written in zip(cells.column_names, cells.columns, strict=True):
        values = frame[name]
        if (
            values.dtype == "str"
            or pc.any(pc.match_substring_regex(written, _LOST_IN_TYPING)).as_py()
        ):
            columns[name] = pc.if_else(pc.equal(written, ""), None, written)
        else:
            columns[name] = pa.array(values)
    return pa.table(columns)


def _series(cells: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_decimal(cells.type):
        cells = cells.cast(pa.float64())
    elif pa.types.is_time(cells.type):
        cells = cells.cast(pa.time64("ns")).cast(pa.int64()).cast(pa.duration("ns"))
    values = cells.to_pandas(date_as_object=False)
    if cells.null_count and pa.types.is_boolean(cells.type):
        return values.astype("boolean")
    return values
