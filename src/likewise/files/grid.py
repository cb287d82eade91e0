"""Find the table among the rows of a text file or worksheet, and gather its cells as text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from statistics import median_low

import numpy as np
import pyarrow as pa

from likewise.arrays import Ints
from likewise.files import limits
from likewise.files.names import distinct_names
from likewise.files.spelling import Spelling

Row = tuple[int, list[str]]
"""The line on which a row starts, counted from 1, and its cells."""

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


def gather(rows: Iterable[Row], spelling: Spelling, *, padded: bool = False) -> Grid:
    """Leave out titles and empty rows and columns. If `padded`, a row may stop short."""
    skipped = set(spelling.skip)
    filled = (row for row in rows if row[0] not in skipped and any(map(str.strip, row[1])))
    sample = list(islice(filled, _SAMPLE_ROWS + max(spelling.header or 0, 0)))
    if not sample:
        raise ValueError("the file is empty")
    header, titles = _header(sample, spelling.header, padded)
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

    lines: list[int] = []
    batches = []
    for batch in _batches(_rectangular(chain(body, filled), least, width, lines), width):
        limits.check_limit(len(lines) * width, limits.CELLS, "cells")
        batches.append(batch)
    cells = pa.Table.from_batches(batches).rename_columns(distinct_names(titles))
    kept = [i for i, title in enumerate(titles) if title.strip() or _has_text(cells[i])]
    grid = Grid(cells.select(kept).combine_chunks(), header, np.array(lines))
    _refuse_totals(grid)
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


def _rectangular(
    rows: Iterable[Row], least: int, width: int, lines: list[int]
) -> Iterator[list[str]]:
    """Give each row's `width` cells, of which it must have `least`, and note its line."""
    for line, cells in rows:
        if len(cells) != width:
            if _used(cells) > width or len(cells) < least:
                raise ValueError(
                    f"line {line} has {len(cells)} cells where the table has {width}. Mend it, "
                    f"leave it out with --skip {line}, or set --header or --separator"
                )
            cells = (cells + [""] * width)[:width]
        lines.append(line)
        yield cells


def _batches(rows: Iterator[list[str]], width: int) -> Iterator[pa.RecordBatch]:
    """Turn rows into columns, so few at a time that the Python strings stay in the cache."""
    height = max(100, _BATCH_CELLS // width)
    names = [""] * width
    while batch := list(islice(rows, height)):
        flat = pa.array(batch, pa.list_(pa.large_string())).values
        by_column = flat.take(np.arange(len(flat)).reshape(-1, width).T.ravel())
        columns = [by_column.slice(i * len(batch), len(batch)) for i in range(width)]
        yield pa.RecordBatch.from_arrays(columns, names)


def _has_text(column: pa.ChunkedArray) -> bool:
    return any(cell.strip() for cell in column.unique().to_pylist())


def _refuse_totals(grid: Grid) -> None:
    for column in grid.cells.columns:
        label, line = column[-1].as_py(), grid.lines[-1]
        if _SUMMARY.fullmatch(label.strip()) and column.index(label).as_py() == len(column) - 1:
            raise ValueError(
                f"line {line} says {label!r}, so it seems to sum up the others. "
                f"Leave it out with --skip {line}"
            )
