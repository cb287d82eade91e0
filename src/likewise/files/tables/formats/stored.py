"""What the formats share that store each column with its type. Their rows are streamed."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from likewise.arrays import Ints
from likewise.files import limits
from likewise.files.names import distinct_names
from likewise.files.tables.cells import numbers
from likewise.files.tables.cells.columns import TypedColumn, as_text, type_columns, without_markers
from likewise.files.tables.cells.text import TEXT
from likewise.files.tables.formats.range_index import Reader, with_range_index
from likewise.files.tables.formats.source import Source
from likewise.files.tables.grid import Grid
from likewise.files.tables.options import ReadOptions
from likewise.files.tables.views import plain_schema, recast, selected

BATCH_BYTES = 2**25
_OPEN_FILES = 100
_STRINGS = (pa.string(), pa.large_string(), pa.string_view())
_ROW_LABELS = "__index_level_"
_READINGS = {"b": "true or false", "M": "date", "m": "duration"} | dict.fromkeys("iuf", "number")


class Stored(Source):
    def __init__(self, schema: pa.Schema, rows: int, read: Reader, options: ReadOptions) -> None:
        """`read` gives the columns at some places of the schema, about BATCH_BYTES at a time."""
        limits.check_limit(len(schema), limits.COLUMNS, "columns")
        schema, self.stored = with_range_index(schema, rows, read)
        self.schema, self.rows = schema, rows
        # pandas' unnamed row labels ride along. They change whenever a frame is filtered or reset.
        self._places = {
            name: place
            for place, name in enumerate(distinct_names(schema.names))
            if not name.startswith(_ROW_LABELS)
        }
        self.names = list(self._places)
        self.opaque = [name for name, at in self._places.items() if is_opaque(schema[at].type)]
        self._options = options

    def writer(self, path: Path) -> Any:
        """An Arrow writer of files in this one's form, which is parquet unless a subclass knows."""
        return parquet_writer(path, self.schema, compression="zstd")

    def batches(self, names: Sequence[str]) -> Iterator[pa.Table]:
        for batch in self.stored([self._places[name] for name in names]):
            yield batch.rename_columns(list(names))

    def typed(self, cells: pa.Table) -> dict[str, TypedColumn]:
        options = self._options.for_columns(self.names)
        return {
            name: _typed(name, column, options)
            for name, column in zip(cells.column_names, cells.columns, strict=True)
        }

    def write(self, rows: Ints, path: Path) -> None:
        whole = pa.concat_tables(self.stored(range(len(self.schema))))
        with self.writer(path) as writer:
            writer.write_table(selected(whole, lambda table: table.take(rows)))

    def write_parts(self, labels: Ints, paths: Sequence[Path]) -> None:
        wanted = list(enumerate(paths))
        for first in range(0, len(wanted), _OPEN_FILES):
            self.write_labelled(labels, dict(wanted[first : first + _OPEN_FILES]))

    def write_labelled(self, labels: Ints, paths: dict[int, Path]) -> None:
        """In one pass, write the rows of each of these labels to its path."""
        with ExitStack() as stack:
            writers = {key: stack.enter_context(self.writer(path)) for key, path in paths.items()}
            for batch in self.stored(range(len(self.schema))):
                here, labels = labels[: len(batch)], labels[len(batch) :]
                for label, writer in writers.items():
                    if (mask := here == label).any():
                        writer.write_table(filtered(batch, mask))

    def as_parquet(self) -> Source:
        return Stored(self.schema, self.rows, self.stored, ReadOptions())


@contextmanager
def parquet_writer(path: Path, schema: pa.Schema, **options: Any) -> Iterator[Any]:
    """pyarrow cannot write views inside structs, so views are written as the plain types are."""
    plain = plain_schema(schema)
    if plain.equals(schema):
        with pq.ParquetWriter(path, schema, **options) as writer:
            yield writer
        return
    with pq.ParquetWriter(path, plain, store_schema=False, **options) as writer:
        recorded = {b"ARROW:schema": b64encode(schema.serialize())}
        writer.add_key_value_metadata((schema.metadata or {}) | recorded)
        yield SimpleNamespace(write_table=lambda table: writer.write_table(recast(table, plain)))


def filtered(table: pa.Table, mask: Any) -> pa.Table:
    return selected(table, lambda plain: plain.filter(mask))


def is_opaque(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return is_opaque(kind.value_type)
    if isinstance(kind, pa.BaseExtensionType):
        return kind.extension_name not in ("pandas.period", "arrow.bool8")
    return pa.types.is_nested(kind) or pa.types.is_interval(kind) or "binary" in str(kind)


def _typed(name: str, cells: pa.ChunkedArray, options: ReadOptions) -> TypedColumn:
    if cells.type in _STRINGS:
        return _from_strings(name, cells, options)
    values = without_markers(_series(cells), options.missing)
    if name in options.text:
        values = values.astype(TEXT)
    return TypedColumn(values, _READINGS.get(values.dtype.kind, "text"))


def _from_strings(name: str, cells: pa.ChunkedArray, options: ReadOptions) -> TypedColumn:
    """Numbers and dates are often stored as strings. In doubt, the stored type holds."""
    coded = cells.cast(pa.large_string()).fill_null("").combine_chunks().dictionary_encode()
    distinct = Grid(pa.table({name: coded.dictionary}), 0, np.arange(len(coded.dictionary)))
    column = type_columns(distinct, options, None)[name]
    if column.doubt:
        column = as_text(coded.dictionary, options.missing)
    return replace(column, values=pd.Series(column.values.array.take(coded.indices.to_numpy())))


def _series(cells: pa.ChunkedArray) -> pd.Series:
    if isinstance(cells.type, pa.BaseExtensionType):
        cells = cells.combine_chunks().storage
    if pa.types.is_dictionary(cells.type) and cells.type.value_type == pa.string_view():
        cells = cells.cast(pa.dictionary(cells.type.index_type, pa.large_string()))
    if pa.types.is_time(cells.type):
        cells = cells.cast(pa.time64("ns")).cast(pa.int64()).cast(pa.duration("ns"))
    is_decimal = pa.types.is_decimal(cells.type)
    floats = is_decimal or pa.types.is_float16(cells.type)
    values = (cells.cast(pa.float64()) if floats else cells).to_pandas(date_as_object=False)
    if cells.null_count and pa.types.is_boolean(cells.type):
        return values.astype("boolean")
    was_exact = is_decimal or (cells.null_count and pa.types.is_integer(cells.type))
    if was_exact and (values.abs() >= numbers.EXACT).any():
        # Floats would run long ids together.
        return pd.Series(cells.cast(pa.large_string()), dtype=TEXT)
    return values
