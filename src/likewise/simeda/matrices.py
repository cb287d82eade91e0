"""Read and check the cost matrices of a family."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from likewise.arrays import Array
from likewise.simeda.errors import InstanceError, InstanceTypeError, blaming
from likewise.threads import Map

LARGEST_COST = 1e100
"""Sums of squares of costs up to this stay finite."""


def checked_matrices(instances: Any, check: Callable[[Any], Any], each: Map) -> list[Any]:
    """Turn one matrix or many into a list of square float64 matrices of one size.

    Each is C-ordered or CSR and has a zero diagonal, since no cut or tour uses that. It then goes
    through the problem's own `check`. The user's arrays are never written to.
    """

    def checked(numbered: tuple[int, Any]) -> Any:
        with blaming(numbered[0]):
            return check(_square(numbered[1]))

    matrices = each(checked, enumerate(_listed(instances)))
    for index, matrix in enumerate(matrices):
        if matrix.shape != matrices[0].shape:
            raise InstanceError(
                f"has size {matrix.shape[0]} but the first instance has size "
                f"{matrices[0].shape[0]}: the instances of a family must be of one size",
                [index],
            )
    return matrices


def check_costs(matrix: Any, *, allow_inf: bool) -> None:
    """Refuse NaN, infinities and costs past the limit, naming the first."""
    costs = matrix.data if sparse.issparse(matrix) else matrix.ravel()
    if costs.min(initial=0) >= -LARGEST_COST and costs.max(initial=0) <= LARGEST_COST:
        return
    bad = ~(np.abs(costs) <= LARGEST_COST)
    if allow_inf:
        bad &= costs != np.inf
    if not bad.any():
        return
    first = bad.argmax()
    if sparse.issparse(matrix):
        row, column = matrix.tocoo().row[first], matrix.indices[first]
    else:
        row, column = divmod(first, len(matrix))
    rule = f"costs must be numbers within ±{LARGEST_COST:g}"
    raise InstanceError(
        f"has {'NaN' if np.isnan(costs[first]) else costs[first]} at row {row}, column "
        f"{column}: {rule}{', or inf for a forbidden road' if allow_inf else ''}"
    )


def _listed(instances: Any) -> list[Any]:
    if getattr(instances, "ndim", None) in (1, 2) and not _holds_matrices(instances):
        return [instances]
    if isinstance(instances, str | bytes | dict) or not np.iterable(instances):
        raise TypeError(f"instances must be a matrix or a sequence of them, not {instances!r:.80}")
    items = list(instances)
    if not items:
        raise ValueError("instances is empty")
    first = items[0]
    is_row = not sparse.issparse(first) and np.iterable(first) and all(map(np.isscalar, first))
    return [items] if np.isscalar(first) or (is_row and np.ndim(first) == 1) else items


def _holds_matrices(instances: Any) -> bool:
    return bool(instances.ndim == 1 and instances.dtype == object)


def _square(instance: Any) -> Any:
    matrix = instance if sparse.issparse(instance) else _numbers(instance)
    if matrix.dtype.kind not in "biuf":
        raise InstanceTypeError(f"must hold real numbers, not {matrix.dtype}")
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InstanceError(f"is not a square matrix: its shape is {matrix.shape}")
    if matrix.shape[0] == 0:
        raise InstanceError("is empty")
    diagonal = matrix.diagonal()
    if np.isnan(diagonal).any():
        place = np.isnan(diagonal).argmax()
        raise InstanceError(f"has NaN at row {place}, column {place}")
    if sparse.issparse(matrix):
        edges = sparse.coo_array(matrix, dtype=float)
        kept = (edges.row != edges.col) & (edges.data != 0)
        return sparse.csr_array((edges.data[kept], (edges.row[kept], edges.col[kept])), edges.shape)
    # Kernels would be compiled again for a read-only array.
    if diagonal.any() or not matrix.flags.writeable:
        matrix = np.array(matrix, float, order="C")
        np.fill_diagonal(matrix, 0)
    return np.ascontiguousarray(matrix, float)


def _numbers(instance: Any) -> Array:
    if np.ma.is_masked(instance):
        raise InstanceError("has masked entries: fill them in first")
    try:
        matrix = np.asarray(instance)
        return matrix.astype(float) if matrix.dtype == object else matrix
    except (TypeError, ValueError) as error:
        raise InstanceError(f"is not a square matrix of numbers: {error}") from None
