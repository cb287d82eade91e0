"""CSV, TSV and space-aligned text, plain or gzipped."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from likewise.arrays import Ints
from likewise.files import limits
from likewise.files.tables.formats.lines import Lines
from likewise.files.tables.formats.sheet import Sheet
from likewise.files.tables.grid import Row, find_grid
from likewise.files.tables.options import ReadOptions
from likewise.files.text import sniff_separator

_BLOCK_BYTES = 2**22
_SAMPLE_LINES = 40
_SEPARATORS = {"tab": "\t", "space": " "}


class Delimited(Sheet):
    """A text table that keeps its lines, so that they can be written again as they were."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._lines = Lines(path, options.encoding)
        self._broken: dict[int, str] = {}
        """By its first line, the text of each row that has a quoted line break."""
        given = options.separator
        self.separator = _SEPARATORS.get(given, given) if given else _separator(self._lines)
        grid = find_grid(self._rows(), options, read_at_once=self._regular_rows)
        super().__init__(grid, options, self.separator)

    def write(self, rows: Ints, path: Path) -> None:
        header = [self.grid.header] if self.grid.header else []
        lines = header + self.grid.lines[rows].tolist()
        chosen = [self._broken.get(line) or self._lines[line - 1] for line in lines]
        self._lines.write(chosen, path)

    def _regular_rows(self, header: int, width: int) -> pa.Table | None:
        """Arrow's parser is several times as fast, but takes only rows of one line and width."""
        if self._broken or self.separator == " " or not self.separator.isascii():
            return None
        lines = self._lines[header:]
        limits.check_limit(len(lines) * width, limits.CELLS, "cells")
        data = "".join(lines).encode()
        # Arrow would not see a quote after a space.
        if b' "' in data and re.search(re.escape(self.separator.encode()) + b' +"|\n +"', data):
            return None
        names = list(map(str, range(width)))
        try:
            cells = pyarrow.csv.read_csv(
                pa.BufferReader(data),
                pyarrow.csv.ReadOptions(column_names=names, block_size=_BLOCK_BYTES),
                pyarrow.csv.ParseOptions(
                    delimiter=self.separator, newlines_in_values=True, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
            )
        except pa.ArrowInvalid:
            return None
        regular = len(cells) == len(lines) and "\n" not in cells[-1][-1].as_py()
        return cells if regular else None

    def _rows(self) -> Iterator[Row]:
        """Parse the lines, and note the rows that take up more than one."""
        lines = self._lines
        aligned = self.separator == " "
        csv.field_size_limit(2**31 - 1)
        reader = csv.reader(
            (line.strip().replace("\t", " ") + "\n" for line in lines) if aligned else lines,
            delimiter=self.separator,
            skipinitialspace=True,
        )
        start = 0
        for cells in reader:
            end = reader.line_num
            if end > start + 1 or (end == len(lines) and "\n" in "".join(cells)):
                self._broken[start + 1] = "".join(lines[start:end])
                self._check_quotes(start + 1)
            yield start + 1, cells
            start = end

    def _check_quotes(self, line: int) -> None:
        """A quote that is left open would swallow the rows below it."""
        record = self._broken[line].strip()
        try:
            next(csv.reader([record], delimiter=self.separator, skipinitialspace=True, strict=True))
        except csv.Error as error:
            raise ValueError(f"a quote on line {line} is not closed") from error


def _separator(lines: list[str]) -> str:
    """Tabs count as spaces where that gives every line the same width, and tabs alone do not."""
    sniffed = sniff_separator(lines)
    if sniffed != "\t":
        return sniffed
    sample = [line.strip("\r\n") for line in islice(filter(str.strip, lines), _SAMPLE_LINES)]
    spaced = (line.strip().replace("\t", " ") for line in sample)
    widths = set(map(len, csv.reader(spaced, delimiter=" ", skipinitialspace=True)))
    tabs = {line.count("\t") for line in sample}
    return (
        " "
        if len(widths) == 1 < len(tabs) and min(widths) > 1 + sample[-1].count("\t")
        else sniffed
    )
