"""Gset and Biq Mac edge lists: a line `vertices edges`, then a line `from to weight` an edge."""

from math import isfinite

import numpy as np
from scipy.sparse import csr_array

from likewise.files import limits

_COMMENTS = ("#", "%", "c ")
_MOST_BARE_VERTICES = 100_000


def parse_edges(text: str) -> csr_array:
    """The symmetric weight matrix. Vertices count from 1, and a missing weight is 1."""
    lines = [
        (number, line)
        for number, line in enumerate(map(str.strip, text.splitlines()), 1)
        if line and not line.startswith(_COMMENTS)
    ]
    if not lines:
        raise ValueError("the file is empty")
    size = _size(*lines[0], edges=len(lines) - 1)
    edges = np.array([_edge(*line, size) for line in lines[1:]]).reshape(-1, 3)
    low, high = np.sort(edges[:, :2].astype(np.int64) - 1, axis=1).T
    _, first = np.unique(low * size + high, return_index=True)
    if len(first) < len(edges):
        # Adding them up would double a graph that lists each edge in both directions.
        number, line = lines[1 + np.setdiff1d(np.arange(len(edges)), first)[0]]
        raise ValueError(f"line {number} repeats an edge: {line[:60]!r}. List each edge once")
    # No cut crosses a loop.
    upper = csr_array((edges[:, 2] * (low != high), (low, high)), shape=(size, size))
    return upper + upper.T


def _size(number: int, line: str, edges: int) -> int:
    counts = line.split()
    if len(counts) != 2 or not all(count.isdecimal() and len(count) < 40 for count in counts):
        raise ValueError(
            f"line {number} must give the numbers of vertices and edges, not {line[:60]!r}. "
            "A plain matrix goes in a .csv or .npy file"
        )
    size, declared = map(int, counts)
    limits.check_limit(size, limits.SPARSE_NODES, "vertices")
    if declared != edges:
        raise ValueError(f"line {number} declares {declared:,} edges, but {edges:,} follow")
    if not 0 < size <= 2 * edges + _MOST_BARE_VERTICES:
        raise ValueError(f"line {number} declares {size:,} vertices for {edges:,} edges")
    return size


def _edge(number: int, line: str, size: int) -> tuple[int, int, float]:
    try:
        start, end, *rest = line.split()
        (weight,) = rest or ["1"]
        edge = int(start), int(end), float(weight)
    except ValueError as error:
        raise ValueError(f"line {number} is not 'from to weight': {line[:60]!r}") from error
    if not (1 <= edge[0] <= size and 1 <= edge[1] <= size):
        raise ValueError(f"line {number} has a vertex outside 1 to {size}: {line[:60]!r}")
    if not isfinite(edge[2]):
        raise ValueError(f"line {number} has a weight that is not finite: {line[:60]!r}")
    return edge
