"""Read a user's table for the engines, and write its rows again as they were."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import ArrayLike

from likewise.files.atomic import atomic
from likewise.files.errors import naming
from likewise.files.names import find_name, lookalikes, quoted
from likewise.files.tables.cells.columns import TEXT
from likewise.files.tables.formats import PARQUET, UNREAD, format_of
from likewise.files.tables.formats.source import Source
from likewise.files.tables.options import ReadOptions

_COMPARED_VALUES = 10_000
_MOST_NOTES = 10


class Table:
    """A table as `read_table` found it."""

    def __init__(self, path: Path, source: Source) -> None:
        self.path = path
        columns = source.columns()
        self.frame = pd.DataFrame({name: column.values for name, column in columns.items()})
        """The typed columns, with the rows numbered from 0."""
        self.readings = {name: column.reading for name, column in columns.items()}
        """How each column was read, in words."""
        self._source = source

    @property
    def notes(self) -> list[str]:
        """What a user should know of the reading, in sentences."""
        notes = []
        if (line := self._source.header) > 1:
            notes.append(f"The column names are on line {line}. The lines above were left out.")
        for name, column in self.frame.select_dtypes(TEXT).items():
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
            if format_of(path) != format_of(self.path):
                pq.write_table(self._typed.take(positions), draft, compression="zstd")
            else:
                self._source.write(positions, draft)

    def check_output(self, path: Path) -> None:
        """Raise a ValueError if `write` would refuse `path`."""
        if path.exists() and path.samefile(self.path):
            raise ValueError(f"{path} is the input, which is never replaced")
        if format_of(path) not in (PARQUET, format_of(self.path)):
            raise ValueError(f"{path} must be parquet or in the format of {self.path.name}")

    @cached_property
    def _typed(self) -> pa.Table:
        return self._source.as_arrow(self.frame)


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
    reading = ReadOptions(**options)
    with naming(path):
        if path.suffix.lower() in UNREAD:
            raise ValueError(f"{path.suffix} files are not read. Save it as CSV, parquet or xlsx")
        return Table(path, format_of(path).source()(path, reading))
