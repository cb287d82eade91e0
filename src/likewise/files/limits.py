"""The largest inputs that the readers take. docs/command-line.md states the same."""

TEXT_BYTES = 4 * 2**30
"""Of a text file or workbook, once it is decompressed."""
CELLS = 500_000_000
COLUMNS = 20_000
DENSE_NODES = 20_000
"""Rows of a matrix."""
POINTS = 2_000_000
"""Cities that are given by their coordinates."""
SPARSE_NODES = 10_000_000


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise ValueError(f"{count:,} {what} are past the limit of {limit:,}")
