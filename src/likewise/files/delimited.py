"""CSV, TSV and space-aligned text, plain or gzipped."""

import csv
from collections.abc import Iterator
from pathlib import Path

from likewise.arrays import Ints
from likewise.files.grid import Row, gather
from likewise.files.spelling import Spelling
from likewise.files.text import BOM, read_lines, sniff_separator, write_lines

_SEPARATORS = {"tab": "\t", "space": " "}


class Delimited:
    """A text table that keeps its lines, so that they can be written again as they were."""

    def __init__(self, path: Path, spelling: Spelling) -> None:
        self._encoding = spelling.encoding
        self._lines = read_lines(path, spelling.encoding) or [""]
        self._mark = BOM if self._lines[0].startswith(BOM) else ""
        self._lines[0] = self._lines[0].removeprefix(BOM)
        if not self._lines[-1].endswith(("\r", "\n")):
            self._lines[-1] += "\r\n" if self._lines[0].endswith("\r\n") else "\n"
        given = spelling.separator
        self.separator = _SEPARATORS.get(given, given) if given else sniff_separator(self._lines)
        self.grid = gather(self._rows(), spelling)

    def write(self, rows: Ints, path: Path) -> None:
        header = [self.grid.header] if self.grid.header else []
        chosen = [self._lines[line - 1] for line in header + self.grid.lines[rows].tolist()]
        write_lines(path, [self._mark, *chosen], self._encoding)

    def _rows(self) -> Iterator[Row]:
        """Parse the lines. Those of a row with a quoted line break are joined into its first."""
        lines = self._lines
        aligned = self.separator == " "
        csv.field_size_limit(2**31 - 1)
        reader = csv.reader(
            (line.strip() + "\n" for line in lines) if aligned else lines,
            delimiter=self.separator,
            skipinitialspace=True,
        )
        start = 0
        for cells in reader:
            end = reader.line_num
            if end > start + 1 or (end == len(lines) and "\n" in "".join(cells)):
                lines[start] = "".join(lines[start:end])
                self._check_quotes(start)
            yield start + 1, cells
            start = end

    def _check_quotes(self, start: int) -> None:
        """A quote that is left open would swallow the rows below it."""
        record = self._lines[start].strip()
        try:
            next(csv.reader([record], delimiter=self.separator, skipinitialspace=True, strict=True))
        except csv.Error as error:
            raise ValueError(f"a quote on line {start + 1} is not closed") from error
