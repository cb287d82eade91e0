from itertools import permutations, product
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse


def _value(problem, matrix, solution):
    matrix = matrix.toarray() if sparse.issparse(matrix) else np.asarray(matrix)
    solution = np.asarray(solution)
    if problem == "maxcut":
        return matrix[np.ix_(solution == 1, solution == 0)].sum()
    assert sorted(solution) == list(range(len(matrix)))
    return matrix[solution, np.roll(solution, -1)].sum() if len(matrix) > 1 else 0


def _optimum(problem, matrix):
    matrix = matrix.toarray() if sparse.issparse(matrix) else np.asarray(matrix)
    size = len(matrix)
    if problem == "maxcut":
        cuts = np.array(list(product((0, 1), repeat=size)))
        return ((cuts @ matrix) * (1 - cuts)).sum(axis=1).max()
    tours = np.array([(0, *rest) for rest in permutations(range(1, size))])
    return matrix[tours, np.roll(tours, -1, axis=1)].sum(axis=1).min()


def _sparse_graph(size, degree, seed, weights="normal"):
    generator = np.random.default_rng(seed)
    tails = generator.integers(size, size=size * degree // 2)
    heads = (tails + generator.integers(1, size, len(tails))) % size
    data = generator.normal(size=len(tails))
    half = sparse.coo_array(
        (np.sign(data) if weights == "signs" else data, (tails, heads)), (size, size)
    )
    return sparse.csr_array(half + half.T)


@pytest.fixture(scope="session")
def plain():
    """Slow statements of the two objectives, their optima by brute force, and a sparse graph."""
    return SimpleNamespace(value=_value, optimum=_optimum, sparse_graph=_sparse_graph)
