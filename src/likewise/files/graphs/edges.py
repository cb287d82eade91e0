"""Lists of edges or terms: a line `nodes entries`, then a line `from to weight` an entry.

That is how Gset and Biq Mac write graphs. A quadratic model may also be in qbsolv's format.
"""

from math import isfinite

import numpy as np
from scipy.sparse import csr_array

from likewise.arrays import Array, Floats
from likewise.files import limits

_COMMENTS = ("#", "%", "c ", "c\t")
_MOST_BARE_VERTICES = 100_000
_NO_GRAPH = "which no cut crosses. If the file holds a QUBO, solve it as qubo. If not, remove"

Line = tuple[int, str]


def parse_edges(text: str) -> csr_array:
    """The symmetric weight matrix. Vertices count from 1, and a missing weight is 1."""
    head, *lines = _lines(text)
    size = _size(*head, edges=len(lines))
    edges = _entries(lines, size, first=1)
    low, high = np.sort(edges[:, :2].astype(np.int64), axis=1).T
    if (loops := (low == high) & (edges[:, 2] != 0)).any():
        raise ValueError(f"line {lines[loops.argmax()][0]} is a loop, {_NO_GRAPH} the loops")
    _check_once(lines, low * size + high)
    upper = csr_array((edges[:, 2], (low, high)), shape=(size, size))
    return upper + upper.T


def parse_terms(text: str) -> csr_array:
    """The matrix of a model in which each line `i j bias` is one term. `i i bias` is linear.

    Variables count from 1, or from 0 under qbsolv's first line `p qubo 0 variables linear others`.

    >>> parse_terms("p qubo 0 2 1 1\\n0 0 -1\\n0 1 3\\n").toarray().tolist()
    [[-1.0, 3.0], [0.0, 0.0]]
    """
    (number, head), *lines = _lines(text)
    words = head.split()
    is_qbsolv = len(words) == 6 and words[:2] == ["p", "qubo"] and "".join(words[3:]).isdecimal()
    if is_qbsolv:
        head = f"{words[3]} {int(words[4]) + int(words[5])}"
    size = _size(number, head, edges=len(lines))
    terms = _entries(lines, size, first=0 if is_qbsolv else 1)
    rows, columns = terms[:, :2].astype(np.int64).T
    _check_once(lines, rows * size + columns)
    return csr_array((terms[:, 2], (rows, columns)), shape=(size, size))


def check_loopless(matrix: Array) -> None:
    """Refuse linear terms. One positive number down the diagonal, as of correlations, is none."""
    diagonal = matrix.diagonal()
    if diagonal.min() < 0 or diagonal.min() < diagonal.max():
        raise ValueError(f"the matrix has a diagonal, {_NO_GRAPH} the diagonal")


def _lines(text: str) -> list[Line]:
    lines = [
        (number, line)
        for number, line in enumerate(map(str.strip, text.splitlines()), 1)
        if line not in ("", "c") and not line.startswith(_COMMENTS)
    ]
    if not lines:
        raise ValueError("the file is empty")
    return lines


def _entries(lines: list[Line], size: int, first: int) -> Floats:
    """Rows of two nodes, counted from 0, and a weight."""
    return np.array([_edge(*line, size, first) for line in lines]).reshape(-1, 3)


def _check_once(lines: list[Line], keys: Array) -> None:
    # Adding repeats up would double a graph that lists each edge in both directions.
    _, first = np.unique(keys, return_index=True)
    if len(first) < len(keys):
        number, line = lines[np.setdiff1d(np.arange(len(keys)), first)[0]]
        raise ValueError(f"line {number} repeats an edge: {line[:60]!r}. List each edge once")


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


def _edge(number: int, line: str, size: int, first: int) -> tuple[int, int, float]:
    try:
        start, end, *rest = line.split()
        (weight,) = rest or ["1"]
        edge = int(start) - first, int(end) - first, float(weight)
    except ValueError as error:
        raise ValueError(f"line {number} is not 'from to weight': {line[:60]!r}") from error
    if not (0 <= edge[0] < size and 0 <= edge[1] < size):
        last = size - 1 + first
        raise ValueError(f"line {number} has a vertex outside {first} to {last}: {line[:60]!r}")
    if not isfinite(edge[2]):
        raise ValueError(f"line {number} has a weight that is not finite: {line[:60]!r}")
    return edge
