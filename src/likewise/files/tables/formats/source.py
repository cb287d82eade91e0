"""What a format must be able to do."""

from abc import ABC, abstractmethod
from pathlib import Path

import pandas as pd
import pyarrow as pa

from likewise.arrays import Ints
from likewise.files.tables.cells.columns import TypedColumn
from likewise.files.tables.options import ReadOptions


class Source(ABC):
    """An opened table."""

    header = 0
    """The line of the column names, or 0."""

    @abstractmethod
    def __init__(self, path: Path, options: ReadOptions) -> None: ...

    @abstractmethod
    def columns(self) -> dict[str, TypedColumn]:
        """The columns that can be compared."""

    @abstractmethod
    def write(self, rows: Ints, path: Path) -> None:
        """Write these rows as they were."""

    @abstractmethod
    def as_arrow(self, frame: pd.DataFrame) -> pa.Table:
        """What to write where parquet is asked for. `frame` holds the typed columns."""
