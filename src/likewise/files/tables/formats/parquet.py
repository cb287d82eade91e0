"""Parquet tables, whose columns come with their types."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from likewise.arrays import Ints
from likewise.files import limits
from likewise.files.names import distinct_names, find_name
from likewise.files.tables.cells.columns import TEXT, TypedColumn, type_columns, without_markers
from likewise.files.tables.cells.numbers import digits
from likewise.files.tables.formats.source import Source
from likewise.files.tables.grid import Grid
from likewise.files.tables.options import ReadOptions

_STRINGS = (pa.string(), pa.large_string(), pa.string_view())
_BYTES = (pa.binary(), pa.large_binary(), pa.binary_view())
_ROW_LABELS = "__index_level_"
_READINGS = {"b": "true or false", "M": "date", "m": "duration"} | dict.fromkeys("iuf", "number")
_LEADING_ZERO_OR_ZONE = r"^0[\dxX]\w*$|:\d\d(\.\d+)? ?(Z|UTC|[+-]\d\d:?\d\d)$"


class Parquet(Source):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._stored, self._options = read_parquet(path), options

    def columns(self) -> dict[str, TypedColumn]:
        return _typed_columns(self._stored, self._options)

    def write(self, rows: Ints, path: Path) -> None:
        pq.write_table(self._stored.take(rows), path, compression="zstd")

    def as_arrow(self, frame: pd.DataFrame) -> pa.Table:
        return self._stored


def read_parquet(path: Path) -> pa.Table:
    with path.open("rb") as file:
        source = pq.ParquetFile(file)
        rows, columns = source.metadata.num_rows, source.metadata.num_columns
        limits.check_limit(columns, limits.COLUMNS, "columns")
        limits.check_limit(rows * columns, limits.CELLS, "cells")
        if not rows:
            raise ValueError("the table has no rows")
        return source.read()


def _typed_columns(stored: pa.Table, options: ReadOptions) -> dict[str, TypedColumn]:
    """The columns that can be compared. Lists, bytes and pandas' row labels only ride along."""
    names = distinct_names(stored.column_names)
    text = {find_name(name, names) for name in options.text}
    columns = {}
    for name, cells in zip(names, stored.columns, strict=True):
        if pa.types.is_nested(cells.type) or cells.type in _BYTES or name.startswith(_ROW_LABELS):
            continue
        if cells.type in _STRINGS:
            columns[name] = _from_strings(name, cells, options, as_text=name in text)
            continue
        values = without_markers(_series(cells), options.missing)
        if name in text:
            values = values.astype(TEXT)
        columns[name] = TypedColumn(values, _READINGS.get(values.dtype.kind, "text"))
    return columns


def typed_table(cells: pa.Table, frame: pd.DataFrame) -> pa.Table:
    """Text cells under the types of `frame`, but as text wherever a type would lose something."""
    columns = {}
    for name, written in zip(cells.column_names, cells.columns, strict=True):
        values = frame[name]
        if values.dtype == TEXT or _loses(written, values):
            columns[name] = pc.if_else(pc.equal(written, ""), None, written)
        else:
            columns[name] = pa.array(values)
    return pa.table(columns)


def _loses(written: pa.ChunkedArray, values: pd.Series) -> bool:
    """Whether typing dropped leading zeros, a time zone or a unit."""
    cells = pc.utf8_trim_whitespace(written.filter(pa.array(values.notna()))).combine_chunks()
    unit = values.dtype.kind in "iuf" and digits(cells[:1]).unit
    return bool(unit or pc.match_substring_regex(cells, _LEADING_ZERO_OR_ZONE).true_count)


def _series(cells: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_decimal(cells.type):
        cells = cells.cast(pa.float64())
    elif pa.types.is_time(cells.type):
        cells = cells.cast(pa.time64("ns")).cast(pa.int64()).cast(pa.duration("ns"))
    elif isinstance(cells.type, pa.UuidType | pa.FixedSizeBinaryType):
        return cells.to_pandas().map(str, na_action="ignore")
    values = cells.to_pandas(date_as_object=False)
    if cells.null_count and pa.types.is_boolean(cells.type):
        return values.astype("boolean")
    return values


def _from_strings(
    name: str, cells: pa.ChunkedArray, options: ReadOptions, as_text: bool
) -> TypedColumn:
    """Numbers and dates are often stored as strings. In doubt, the stored type holds."""
    table = pa.table({name: cells.cast(pa.large_string()).fill_null("").combine_chunks()})
    options = replace(options, text=[name] if as_text else [], lenient=[name])
    return type_columns(Grid(table, 0, np.arange(len(table))), options, None)[name]
