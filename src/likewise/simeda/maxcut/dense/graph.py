"""A graph with its weights rounded to integers, laid out for the tabu search."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from likewise.arrays import Array, Floats, Ints
from likewise.kernels import kernel
from likewise.simeda.maxcut.dense.keys import gain_room
from likewise.simeda.similarity import spread_places

LANES = 64
"""Rows are padded to a multiple of this, so that vectorised loops have no remainder."""
_SPARSE_BELOW = 0.05
"""The share of vertex pairs with an edge, below which a graph is searched as a sparse one."""
_HUB_ABOVE = 0.1
"""A vertex with this share of all weight marks a penalty model. Its objective lies in small
differences between large weights, which 16 bits would lose."""
_SAMPLE = 64


class RoundedGraph(NamedTuple):
    size: int
    rows: Ints
    index_bits: int
    """The bits of a key that name its vertex (keys.py)."""


def rounded_graph(weights: Any) -> RoundedGraph | None:
    """Scale the weights as far as no key can overflow, and round them. None for a sparse graph.

    Weights get 16 bits, with 32-bit keys. If that would blur them, both get 64 bits, which is
    nearly as fine as the floats themselves.
    """
    size = weights.shape[0]
    if sparse.issparse(weights):
        if weights.nnz < _SPARSE_BELOW * size * size:
            return None
        weights = weights.toarray()
    index_bits = (padded(size) - 1).bit_length()
    totals, squares, largest = _survey(weights)
    hub, reach = totals.argmax(), totals.max()
    # A row counts as (Σ|w|)² / Σw² edges, so a few heavy ones among many faint ones count as few.
    # The heaviest vertex is left out, since a QUBO's linear terms would outweigh all else.
    others, spread = totals - np.abs(weights[hub]), squares - np.square(weights[hub])
    if np.sum(np.square(others[spread > 0]) / spread[spread > 0]) < _SPARSE_BELOW * size * size:
        return None
    # Rounding may add up to 1 to each weight of a row, and LANES is more than the jitter.
    scale = min(_scale(gain_room(4, index_bits) - size - LANES, reach), _scale(2**15 - 1, largest))
    weight_type: type = np.int16
    if reach > _HUB_ABOVE * totals.sum() or _blurs(weights, scale):
        # Half the room is ample for rounding and jitter.
        scale = _scale(gain_room(8, index_bits) // 2, reach)
        weight_type = np.int64
    rows = aligned_zeros((size, padded(size)), weight_type)
    _round_into(rows, weights, scale)
    return RoundedGraph(size, rows, index_bits)


def _scale(room: float, magnitude: float) -> float:
    """The largest power of two that keeps `magnitude` within `room`. Integers stay exact."""
    if room < 1 or magnitude == 0:
        return float(room >= 1)
    return 2.0 ** min(1000, math.floor(math.log2(room) - math.log2(magnitude) - 1e-9))


def _blurs(weights: Floats, scale: float) -> bool:
    """Whether rounding leaves a sample of the weights too few steps, or merges many of them."""
    sample = weights.ravel()[spread_places(weights.size, 16 * _SAMPLE)]
    distinct = np.unique(np.append(sample[sample != 0][:_SAMPLE], 0))
    merged = np.count_nonzero(np.diff(np.rint(distinct * scale)) == 0)
    # The larger the graph, the more a search falls short anyway, and the less fine detail matters.
    coarse = np.sort(np.abs(distinct))[len(distinct) // 2] * scale < min(1024, 2**15 / len(weights))
    return bool(coarse or merged > 0.3 * len(distinct))


def padded(size: int) -> int:
    """The length of a row that holds `size` vertices."""
    return -(-size // LANES) * LANES


def aligned_zeros(shape: tuple[int, int], dtype: Any) -> Array:
    """Zeros that begin on a cache line. Vectors that straddle two cost a fifth more."""
    length = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(length + 64, np.uint8)
    start = -memory.ctypes.data % 64
    return memory[start : start + length].view(dtype).reshape(shape)


@kernel(fastmath={"reassoc", "nnan", "nsz"})
def _survey(weights: Floats) -> tuple[Floats, Floats, float]:
    """Each row's sums of magnitudes and of squares, and the largest magnitude."""
    totals, squares, largest = np.empty(len(weights)), np.empty(len(weights)), 0
    # Magnitudes are ordered as their bit patterns are, and an integer maximum vectorises.
    patterns = weights.view(np.int64)
    for i in range(len(weights)):
        total = square = 0.0
        for j in range(len(weights)):
            square += weights[i, j] * weights[i, j]
            total += abs(weights[i, j])
            largest = max(largest, patterns[i, j] & (2**63 - 1))
        totals[i], squares[i] = total, square
    return totals, squares, np.int64(largest).view(np.float64)


@kernel
def _round_into(rows: Ints, weights: Floats, scale: float) -> None:
    for i in range(len(weights)):
        for j in range(len(weights)):
            rows[i, j] = np.rint(weights[i, j] * scale)
