"""Square matrices in .npy and CSV files."""

import csv
from functools import partial
from itertools import dropwhile
from pathlib import Path
from tokenize import TokenError

import numpy as np
import pyarrow as pa

from likewise.arrays import Array, Floats
from likewise.files import limits
from likewise.files.names import folded
from likewise.files.tables.cells import numbers
from likewise.files.text import read_text, sniff_separator

_SAMPLE_ROWS = 20


def read_npy(path: Path) -> Array:
    """One matrix, or a stack of them."""
    # Mapping the file checks the declared shape against its size before anything is allocated.
    try:
        stored = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, OverflowError, TokenError) as error:
        raise ValueError(f"this is not a whole .npy file of numbers ({error})") from error
    if stored.dtype.kind not in "biuf":
        raise ValueError(f"the array must hold real numbers, not {stored.dtype}")
    if stored.ndim not in (2, 3) or stored.shape[-1] != stored.shape[-2] or not stored.size:
        raise ValueError(f"the shape must be (n, n) or (count, n, n), not {stored.shape}")
    limits.check_limit(stored.shape[-1], limits.DENSE_NODES, "rows")
    limits.check_limit(stored.size, limits.CELLS, "cells")
    return np.asarray(stored)


def read_csv_matrix(path: Path) -> tuple[Floats, list[str] | None]:
    """A matrix, and any names along its top and left edges. The diagonal may be blank."""
    every_line = read_text(path).splitlines()
    lines = [(number, line) for number, line in enumerate(every_line, 1) if line.strip(" \t,;")]
    if not lines:
        raise ValueError("the file is empty")
    separator = sniff_separator(every_line)
    split = partial(_cells, separator=separator)
    # A title is much narrower than the matrix.
    width = len(split(lines[-1][1]))
    lines = list(dropwhile(lambda line: 2 * len(split(line[1])) <= width, lines))
    limits.check_limit(len(lines) - 1, limits.DENSE_NODES, "rows")
    names = _names(split(lines[0][1]), len(lines) - 1)
    body = lines[1:] if names else lines
    sample = pa.array(
        [cell for _, line in body[:_SAMPLE_ROWS] for cell in split(line)], pa.string()
    )
    mark = "." if separator == "," else numbers.usual_mark(sample, separator)
    named = bool(names) and any(len(split(line)) > len(names) for _, line in body[:2])
    rows, unused = {}, dict(enumerate(map(folded, names)))
    for index, (number, line) in enumerate(body):
        cells = split(line)
        if named:
            # Rows may come in another order than the columns.
            label = folded("".join(cells[:1]))
            if (index := next((i for i in unused if unused[i] == label), -1)) < 0:
                raise ValueError(
                    f"line {number} starts with {cells[0][:60]!r}, which has no column of its own"
                )
            del unused[index]
        rows[index] = _row(cells[named:], index, number, len(body), mark)
    is_telling = len(set(names)) == len(rows) and names != list(map(str, range(len(rows))))
    return np.array([rows[index] for index in sorted(rows)]), names if is_telling else None


def _cells(line: str, separator: str) -> list[str]:
    """A line's cells, without the empty ones at its end."""
    line = line.lstrip(" ").rstrip(" " + separator)
    return [c.strip() for c in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _names(first: list[str], below: int) -> list[str]:
    """The columns' names, if the first row has one for each of the `below` other rows."""
    if len(first) == below + 1 and not _numeric(first[:1]):
        first = first[1:]
    counts = [[str(start + i) for i in range(below)] for start in (0, 1)]
    return first if len(first) == below and (first in counts or not _numeric(first)) else []


def _numeric(cells: list[str]) -> bool:
    return numbers.fits_either(pa.array(cells, pa.string())).true_count > 0


def _row(cells: list[str], index: int, line: int, size: int, mark: str | None) -> Floats:
    if index == len(cells) == size - 1:
        cells.append("")
    if len(cells) != size:
        raise ValueError(
            f"the matrix is not square: it has {size} rows, and line {line} has {len(cells)} costs"
        )
    if cells[index] in ("", "-"):
        cells[index] = "0"
    written = pa.array(cells)
    if mark == "." and (plain := numbers.plain_numbers(written)) is not None:
        return np.array(plain, dtype=float)
    written = numbers.digits(written).cells
    if mark is None and (marked := [cell for cell in cells if "." in cell or "," in cell]):
        raise ValueError(
            f"{marked[0]!r} on line {line} may have decimals or thousands. "
            "Save the matrix with commas between the cells"
        )
    if (place := numbers.fits(written, mark or ".").index(False).as_py()) >= 0:
        raise ValueError(f"line {line} has {cells[place][:60]!r} where a number is due")
    return np.array(numbers.to_numbers(written, mark or "."), dtype=float)
