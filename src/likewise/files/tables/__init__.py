"""Read a user's table for the engines, and write its rows again as they were."""

from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import ArrayLike

from likewise.arrays import Ints
from likewise.files.atomic import atomic
from likewise.files.errors import naming
from likewise.files.names import find_name, lookalikes, quoted
from likewise.files.tables.cells.columns import Column, type_columns
from likewise.files.tables.formats.delimited import Delimited
from likewise.files.tables.formats.grid import Grid
from likewise.files.tables.formats.parquet import parquet_columns, read_parquet, typed_table
from likewise.files.tables.options import ReadOptions

_COMPARED_VALUES = 10_000
_MOST_NOTES = 10
_FORMATS = {".parquet": "parquet", ".pq": "parquet", ".xlsx": "xlsx", ".xlsm": "xlsx"}
_UNREAD = {".xls", ".xlsb", ".ods", ".json", ".jsonl", ".feather", ".zip", ".bz2", ".xz", ".zst"}


class Sheet(Protocol):
    """A file whose cells are text, and which can write any of its rows again."""

    grid: Grid

    @property
    def separator(self) -> str | None: ...
    def write(self, rows: Ints, path: Path) -> None: ...


class Table:
    """A table as `read_table` found it."""

    def __init__(self, path: Path, columns: dict[str, Column], source: Sheet | pa.Table) -> None:
        self.path = path
        self.frame = pd.DataFrame({name: column.values for name, column in columns.items()})
        """The typed columns, with the rows numbered from 0."""
        self.readings = {name: column.reading for name, column in columns.items()}
        """How each column was read, in words."""
        self._source = source

    @property
    def notes(self) -> list[str]:
        """What a user should know of the reading, in sentences."""
        notes = []
        if not isinstance(self._source, pa.Table) and (line := self._source.grid.header) > 1:
            notes.append(f"The column names are on line {line}. The lines above were left out.")
        for name, column in self.frame.select_dtypes("str").items():
            if alike := lookalikes(column.dropna().unique()[:_COMPARED_VALUES]):
                notes.append(f"In {name!r}, {quoted(alike)} count as different values.")
        return notes[:_MOST_NOTES]

    def column(self, name: str) -> str:
        """The name in `frame` that `name` means, whatever its letter case and stray spaces."""
        with naming(self.path):
            return find_name(name, list(self.readings))

    def write(self, rows: ArrayLike, path: Path | str) -> None:
        """Write `rows` (positions or a mask) whole, in the input's format or as parquet."""
        path, positions = Path(path), np.arange(len(self.frame))[np.asarray(rows)]
        self.check_output(path)
        with atomic(path) as draft:
            if _format(path) == "parquet":
                pq.write_table(self._typed.take(positions), draft, compression="zstd")
            else:
                self._source.write(positions, draft)

    def check_output(self, path: Path) -> None:
        """Raise a ValueError if `write` would refuse `path`."""
        if path.exists() and path.samefile(self.path):
            raise ValueError(f"{path} is the input, which is never replaced")
        if _format(path) not in ("parquet", _format(self.path)):
            raise ValueError(f"{path} must be parquet or in the format of {self.path.name}")

    @cached_property
    def _typed(self) -> pa.Table:
        if isinstance(self._source, pa.Table):
            return self._source
        return typed_table(self._source.grid.cells, self.frame)


def read_table(path: Path | str, **options: Any) -> Table:
    """Read CSV, TSV or space-aligned text (also gzipped), parquet or xlsx.

    `options` are the fields of `ReadOptions`: missing, text, header, separator and so on. Where the
    file leaves a doubt, a ValueError names the option that settles it.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "air.csv").write_text("Site;CO\\nnorth;2,5\\nsouth;-200\\n")
    ...     table = read_table(Path(folder, "air.csv"), missing=["-200"])
    >>> table.frame[table.column("co")].tolist()
    [2.5, nan]
    """
    path = Path(path)
    options["missing"] = [str(marker) for marker in options.get("missing", ())]
    spelling = ReadOptions(**options)
    with naming(path):
        if _format(path) == "parquet":
            stored = read_parquet(path)
            return Table(path, parquet_columns(stored, spelling), stored)
        sheet = _read_sheet(path, spelling)
        return Table(path, type_columns(sheet.grid, spelling, sheet.separator), sheet)


def extension(path: Path) -> str:
    """The end of a file name in the format of the table at `path`, such as ".csv.gz"."""
    last = path.suffix.lower()
    if last == ".gz":
        return extension(Path(path.stem)) + last
    return {".xlsm": ".xlsx", "": ".csv"}.get(last, last)


def _read_sheet(path: Path, spelling: ReadOptions) -> Sheet:
    if path.suffix.lower() in _UNREAD:
        raise ValueError(f"{path.suffix} files are not read. Save it as CSV, parquet or xlsx")
    if _format(path) == "xlsx":
        from likewise.files.tables.formats.workbook import Worksheet

        return Worksheet(path, spelling)
    return Delimited(path, spelling)


def _format(path: Path) -> str:
    return _FORMATS.get(path.suffix.lower(), "text")
