"""Square matrices in .npy and CSV files."""

import csv
from pathlib import Path

import numpy as np

from likewise.arrays import Array, Floats
from likewise.files import limits
from likewise.files.text import read_text, sniff_separator


def read_npy(path: Path) -> Array:
    """One matrix, or a stack of them."""
    # Mapping the file checks the declared shape against its size before anything is allocated.
    stored = np.lib.format.open_memmap(path, mode="r")
    if stored.dtype.kind not in "biuf":
        raise ValueError(f"the array must hold real numbers, not {stored.dtype}")
    if stored.ndim not in (2, 3) or stored.shape[-1] != stored.shape[-2] or not stored.size:
        raise ValueError(f"the shape must be (n, n) or (count, n, n), not {stored.shape}")
    limits.check_limit(stored.shape[-1], limits.DENSE_NODES, "rows")
    limits.check_limit(stored.size, limits.CELLS, "cells")
    return np.array(stored)


def read_csv_matrix(path: Path) -> Floats:
    """A matrix with or without names along its top and left edges. The diagonal may be blank."""
    every_line = read_text(path).splitlines()
    lines = [(number, line) for number, line in enumerate(every_line, 1) if line.strip(" \t,;")]
    if not lines:
        raise ValueError("the file is empty")
    limits.check_limit(len(lines) - 1, limits.DENSE_NODES, "rows")
    separator = sniff_separator(every_line)
    names = _names(_cells(lines[0][1], separator), len(lines) - 1)
    body = lines[1:] if names else lines
    rows = []
    for index, (number, line) in enumerate(body):
        cells = _cells(line, separator)
        if names and len(cells) > len(names) and cells.pop(0) != names[index]:
            raise ValueError(f"line {number} must start with {names[index]!r}, as its column does")
        rows.append(_row(index, number, cells, len(body)))
    return np.array(rows)


def _cells(line: str, separator: str) -> list[str]:
    # Where commas do not separate the cells, they are decimal marks.
    line = line if separator == "," else line.replace(",", ".")
    cells = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _names(first: list[str], below: int) -> list[str]:
    """The columns' names, if the first row has one for each of the `below` other rows."""
    if len(first) == below + 1 and not _is_number(first[0]):
        first = first[1:]
    return first if len(first) == below and _are_names(first) else []


def _are_names(cells: list[str]) -> bool:
    """Words, or a count from 0 or 1."""
    counts = [[str(start + i) for i in range(len(cells))] for start in (0, 1)]
    return cells in counts or not any(map(_is_number, cells))


def _is_number(cell: str) -> bool:
    try:
        float(cell)
    except ValueError:
        return False
    return True


def _row(index: int, line: int, cells: list[str], size: int) -> Floats:
    if len(cells) < size or any(cells[size:]):
        raise ValueError(
            f"the matrix is not square: it has {size} rows, and line {line} has {len(cells)} cells"
        )
    if cells[index] in ("", "-"):
        cells[index] = "0"
    try:
        return np.array(cells[:size], dtype=float)
    except ValueError as error:
        cell = next(cell for cell in cells if not _is_number(cell))
        raise ValueError(f"line {line} has {cell[:60]!r} where a number is due") from error
