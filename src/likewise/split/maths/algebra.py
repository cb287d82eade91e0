"""Linear algebra whose result does not depend on the number of BLAS threads."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from likewise.arrays import Floats, Ints
from likewise.kernels import kernel

_MAX_EXACT_WIDTH = 256
_controller = cache(ThreadpoolController)
_lock = threading.Lock()
_limit = ExitStack()
_holders = 0


@contextmanager
def serial_blas() -> Iterator[None]:
    """Hold BLAS to one thread: a search turns a last-bit difference into another partition.

    The limit is the whole process's, so it is lifted only when the last caller leaves.
    """
    global _holders
    with _lock:
        if not _holders:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()


def leading_subspace(matrix: Any, count: int) -> Floats:
    """An orthonormal basis near the `count` leading right singular vectors, by power iteration."""
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], min(count, *matrix.shape)))
    for _ in range(3):
        basis = np.linalg.qr(matrix.T @ (matrix @ basis))[0]
    return basis


def principal_axes(points: Floats, count: int) -> tuple[Floats, Floats]:
    """Up to `count` leading axes (as columns) and the deviations along them, none of them flat."""
    centred = points - points.mean(axis=0)
    if points.shape[1] > _MAX_EXACT_WIDTH:
        basis = leading_subspace(centred, min(count + 16, _MAX_EXACT_WIDTH))
        axes, deviations = principal_axes(centred @ basis, count)
        return basis @ axes, deviations
    variances, axes = np.linalg.eigh(centred.T @ centred / len(points))
    kept = np.flatnonzero(variances > 1e-12 * variances.max(initial=1e-12))[::-1][:count]
    return axes[:, kept], np.sqrt(variances[kept])


def products(factors: Floats) -> Floats:
    """Each row's products of two entries, in the order of `np.triu_indices`."""
    count, width = factors.shape
    factors = np.asfortranarray(factors)
    result = np.empty((count, width * (width + 1) // 2), factors.dtype, order="F")
    start = 0
    for j in range(width):
        np.multiply(factors[:, j:], factors[:, j, None], out=result[:, start : start + width - j])
        start += width - j
    return result


def add_rows(sums: Floats, keys: Ints, rows: Floats) -> None:
    """Add each row to the row of `sums` that its key names."""
    if rows.flags.c_contiguous and rows.dtype in (np.float32, np.float64):
        _add_rows(sums, keys.astype(np.int64), rows)
    else:
        _add_columns(sums, keys.astype(np.int64), np.ascontiguousarray(rows.T, dtype=float))


def means_by_key(rows: Floats, keys: Ints, count: int) -> Floats:
    """The mean of the rows with each key, or 0 where there are none."""
    sums = np.zeros((count, rows.shape[1]))
    add_rows(sums, keys, rows)
    return sums / np.maximum(1, np.bincount(keys, minlength=count))[:, None]


@kernel
def _add_rows(sums: Floats, keys: Ints, rows: Floats) -> None:
    for row in range(len(keys)):
        total, own = sums[keys[row]], rows[row]
        for j in range(len(own)):
            total[j] += own[j]


@kernel
def _add_columns(sums: Floats, keys: Ints, columns: Floats) -> None:
    # Eight columns at a time fill one cache line of `sums`.
    for first in range(0, len(columns), 8):
        last = min(first + 8, len(columns))
        for row in range(len(keys)):
            key = keys[row]
            for j in range(first, last):
                sums[key, j] += columns[j, row]
