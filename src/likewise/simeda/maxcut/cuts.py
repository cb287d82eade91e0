"""The weight of a cut, in float64 and without BLAS, whose rounding depends on its threads."""

from typing import Any

import numpy as np
from scipy import sparse

from likewise.arrays import Array, Floats, Ints
from likewise.kernels import kernel


def cut_values(weights: Any, cuts: Array) -> Floats:
    """The weight of each row of `cuts`, an int8 array of 0 and 1, on a dense or CSR graph."""
    if sparse.issparse(weights):
        return _sparse_values(weights.indptr, weights.indices, weights.data, cuts)
    return _dense_values(weights, cuts)


def translated(cuts: Array, places: Ints | None, size: int) -> Array:
    """Another graph's cuts on the `size` vertices of this one. New vertices go to side 0."""
    if places is None:
        return cuts
    own = np.zeros((len(cuts), size), np.int8)
    own[:, places[places >= 0]] = cuts[:, places >= 0]
    return own


@kernel
def _sparse_values(starts: Array, neighbours: Array, weights: Floats, cuts: Array) -> Floats:
    values = np.zeros(len(cuts))
    for row, cut in enumerate(cuts):
        total = 0.0
        for i in range(len(cut)):
            if cut[i]:
                for edge in range(starts[i], starts[i + 1]):
                    total += weights[edge] * (1 - cut[neighbours[edge]])
        values[row] = total
    return values


@kernel(fastmath={"reassoc", "contract"})
def _dense_values(weights: Floats, cuts: Array) -> Floats:
    """Weigh the majority's cut, then each row by the vertices where it departs from that.

    A population agrees on most vertices, so this reads far fewer weights than a matrix product.
    """
    count, size = cuts.shape
    votes = np.zeros(size, np.int32)
    for row in range(count):
        for i in range(size):
            votes[i] += cuts[row, i]
    ones = np.empty(size)
    for i in range(size):
        ones[i] = 2 * votes[i] > count

    gains = np.empty(size)
    majority_value = 0.0
    for i in range(size):
        to_ones = to_zeros = 0.0
        for j in range(size):
            to_ones += weights[i, j] * ones[j]
            to_zeros += weights[i, j] * (1 - ones[j])
        majority_value += ones[i] * to_zeros
        gains[i] = (2 * ones[i] - 1) * (to_ones - to_zeros)

    values = np.empty(count)
    moved = np.empty(size + 1, np.uint32)
    signs = np.empty(size + 1)
    for row in range(count):
        found = 0
        for i in range(size):
            moved[found] = i
            found += cuts[row, i] != ones[i]
        value = majority_value
        for a in range(found):
            vertex = moved[a]
            signs[a] = 2 * ones[vertex] - 1
            # An edge between two moved vertices stays as it was, though both gains count it.
            shared = 0.0
            for b in range(a):
                shared += weights[vertex, moved[b]] * signs[b]
            value += gains[vertex] - 2 * signs[a] * shared
        values[row] = value
    return values
