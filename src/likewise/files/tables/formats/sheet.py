"""What the formats share whose cells are text."""

import pandas as pd
import pyarrow as pa

from likewise.files.tables.cells.columns import TypedColumn, type_columns
from likewise.files.tables.formats.parquet import typed_table
from likewise.files.tables.formats.source import Source
from likewise.files.tables.grid import Grid
from likewise.files.tables.options import ReadOptions


class Sheet(Source):
    def __init__(self, grid: Grid, options: ReadOptions, separator: str | None = None) -> None:
        self.grid, self.header = grid, grid.header
        self._columns = type_columns(grid, options, separator)

    def columns(self) -> dict[str, TypedColumn]:
        return self._columns

    def as_arrow(self, frame: pd.DataFrame) -> pa.Table:
        return typed_table(self.grid.cells, frame)
