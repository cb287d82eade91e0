"""Find the table among the rows of a text file or worksheet, and gather its cells as text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from statistics import median_low

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from likewise.arrays import Bools, Ints
from likewise.files import limits
from likewise.files.errors import InputError, Option
from likewise.files.names import distinct_names, folded
from likewise.files.tables.options import ReadOptions

Row = tuple[int, list[str]]
"""The line on which a row starts, counted from 1, and its cells."""
ReadAtOnce = Callable[[int, int], pa.Table | None]
"""Reads every line below a header at once, if each is one row of the given width."""

_SAMPLE_ROWS = 200
_BATCH_CELLS = 20_000
_SUMMARY = re.compile(r"((grand|sub) ?)?(totals?|sum|average|mean):?", re.IGNORECASE)


@dataclass(frozen=True)
class Grid:
    """A table's cells, before any is given a type."""

    cells: pa.Table
    header: int
    """The line of the column names, or 0."""
    lines: Ints
    """The line of each row."""


def find_grid(
    rows: Iterable[Row],
    options: ReadOptions,
    *,
    padded: bool = False,
    read_at_once: ReadAtOnce | None = None,
) -> Grid:
    """Leave out titles and empty rows and columns. If `padded`, a row may stop short."""
    skipped = set(options.skip)
    filled = (row for row in rows if row[0] not in skipped and any(map(str.strip, row[1])))
    sample = list(islice(filled, _SAMPLE_ROWS + max(options.header or 0, 0)))
    if not sample:
        raise ValueError("the file is empty")
    header, titles = _header(sample, options.header, padded)
    body = [row for row in sample if row[0] > header]
    if not body:
        raise ValueError("there are no rows below the column names")
    if padded:
        body += filled
        least, usual = 0, max(_used(cells) for _, cells in body)
    else:
        usual = median_low(len(cells) for _, cells in body)
        least = _used(titles) or usual
    width = max(_used(titles), usual)
    limits.check_limit(width, limits.COLUMNS, "columns")
    titles = (titles + [""] * width)[:width]

    if read_at_once and (cells := read_at_once(header, width)) is not None:
        lines: Ints = header + 1 + np.arange(len(cells))
        wanted = ~(_blank_rows(cells) | np.isin(lines, options.skip))
        cells, lines = (cells, lines) if wanted.all() else (cells.filter(wanted), lines[wanted])
    else:
        cells, lines = _row_by_row(chain(body, filled), least, width)
    cells = cells.rename_columns(distinct_names(titles))
    kept = [i for i, title in enumerate(titles) if title.strip() or not _blank(cells[i]).all()]
    grid = Grid(cells.select(kept).combine_chunks(), header, lines)
    _refuse_totals(grid, options.text)
    return grid


def _header(sample: list[Row], line: int | None, padded: bool) -> Row:
    """The first row that spans the table: titles and export details above it are narrower."""
    if line == 0:
        return 0, []
    if line is not None:
        if line not in dict(sample):
            raise ValueError(f"there are no column names on line {line}")
        return line, dict(sample)[line]
    lower = [cells for _, cells in sample[len(sample) // 2 :]]
    span = 0 if padded else median_low(map(_used, lower))
    full = median_low(map(_filled, lower))
    return next(row for row in sample if len(row[1]) >= span and 2 * _filled(row[1]) > full)


def _filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _used(cells: list[str]) -> int:
    """How many cells there are without the empty ones at the end."""
    return next((i for i in range(len(cells), 0, -1) if cells[i - 1].strip()), 0)


def _row_by_row(rows: Iterator[Row], least: int, width: int) -> tuple[pa.Table, Ints]:
    """Turn rows into columns, so few at a time that the Python strings stay in the cache."""
    lines: list[int] = []
    batches = []
    while batch := list(islice(rows, max(100, _BATCH_CELLS // width))):
        lines += (line for line, _ in batch)
        limits.check_limit(len(lines) * width, limits.CELLS, "cells")
        cells = [row[1] if len(row[1]) == width else _fitted(*row, least, width) for row in batch]
        flat = pa.array(cells, pa.list_(pa.large_string())).values
        by_column = flat.take(np.arange(len(flat)).reshape(-1, width).T.ravel())
        columns = [by_column.slice(i * len(batch), len(batch)) for i in range(width)]
        batches.append(pa.RecordBatch.from_arrays(columns, [""] * width))
    return pa.Table.from_batches(batches), np.array(lines)


def _fitted(line: int, cells: list[str], least: int, width: int) -> list[str]:
    """Add or drop empty cells at the end of a row that has the `least` that it needs."""
    if _used(cells) > width or len(cells) < least:
        raise InputError(
            f"line {line} has {len(cells)} cell{'s' * (len(cells) > 1)} where the table has "
            f"{width}. Mend it, leave it out with ",
            Option("skip", [line]),
            ", or set ",
            Option("header"),
            " or ",
            Option("separator"),
        )
    return (cells + [""] * width)[:width]


def _blank(column: pa.ChunkedArray) -> Bools:
    return pc.or_(pc.equal(column, ""), pc.utf8_is_space(column)).to_numpy()


def _blank_rows(cells: pa.Table) -> Bools:
    blank = np.ones(len(cells), dtype=bool)
    for column in cells.columns:
        if blank.any():
            blank &= _blank(column)
    return blank


def _refuse_totals(grid: Grid, text: Sequence[str]) -> None:
    exempt = set(map(folded, text))
    for name, column in zip(grid.cells.column_names, grid.cells.columns, strict=True):
        label, line = column[-1].as_py(), int(grid.lines[-1])
        summary = _SUMMARY.fullmatch(label.strip()) and folded(name) not in exempt
        if summary and column.index(label).as_py() == len(column) - 1:
            raise InputError(
                f"line {line} says {label!r}, so it seems to sum up the others. Leave it out with ",
                Option("skip", [line]),
                ", or keep it with ",
                Option("text", [name]),
            )
