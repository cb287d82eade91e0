"""What the formats share whose cells are text. They are held in memory, as one batch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from likewise.files.tables.cells.columns import TypedColumn, type_columns
from likewise.files.tables.cells.numbers import digits
from likewise.files.tables.cells.text import TEXT
from likewise.files.tables.doubts import line_doubts
from likewise.files.tables.formats.source import Source
from likewise.files.tables.formats.stored import Stored
from likewise.files.tables.grid import Grid
from likewise.files.tables.options import ReadOptions

_LEADING_ZERO_OR_ZONE = r"^0[\dxX]\w*$|:\d\d(\.\d+)? ?(Z|UTC|[+-]\d\d:?\d\d)$"


class Sheet(Source):
    def __init__(self, grid: Grid, options: ReadOptions, separator: str | None = None) -> None:
        self.grid, self.rows, self.names = grid, len(grid.lines), grid.cells.column_names
        options = options.for_columns(self.names)
        self._columns = type_columns(grid, options, separator)
        self.opaque = [name for name in self.names if name not in self._columns]
        # A grid without titles is of a format that says itself which lines are rows.
        if grid.titles:
            self.doubts, odd = line_doubts(grid, self._columns, options)
            if 0 < len(odd) < self.rows:
                # A column's own doubts are those that remain without these rows.
                rest = np.delete(np.arange(self.rows), odd)
                cleared = Grid(grid.cells.take(rest), grid.header, grid.lines[rest])
                for name, column in type_columns(cleared, options, separator).items():
                    self._columns[name] = replace(self._columns[name], doubt=column.doubt)
        self.notes = grid.notes

    def batches(self, names: Sequence[str]) -> Iterator[pa.Table]:
        yield self.grid.cells.select(names)

    def typed(self, cells: pa.Table) -> dict[str, TypedColumn]:
        return {name: self._columns[name] for name in cells.column_names}

    def as_parquet(self) -> Source:
        table = pa.table({name: self._lossless(name) for name in self.names})
        return Stored(
            table.schema, self.rows, lambda at: iter([table.select(list(at))]), ReadOptions()
        )

    def _lossless(self, name: str) -> pa.Array:
        """A column under its type, or as text wherever that would lose something."""
        written, column = self.grid.cells[name], self._columns.get(name)
        if column is None:
            return written
        if column.values.dtype == TEXT or column.doubt or _loses(written, column.values):
            return pc.if_else(pc.equal(written, ""), None, written)
        return pa.array(column.values)


def _loses(written: pa.ChunkedArray, values: pd.Series) -> bool:
    """Whether typing dropped leading zeros, a time zone or a unit."""
    cells = pc.utf8_trim_whitespace(written.filter(pa.array(values.notna()))).combine_chunks()
    unit = values.dtype.kind in "iuf" and digits(cells[:1]).unit
    return bool(unit or pc.match_substring_regex(cells, _LEADING_ZERO_OR_ZONE).true_count)
