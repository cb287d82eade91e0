"""Max-Cut as a problem for the island loop."""

from itertools import product
from typing import Any

import numpy as np
from scipy import sparse

from likewise.arrays import Array, Floats
from likewise.simeda.errors import InstanceError
from likewise.simeda.family import BuiltInFamily, Setup
from likewise.simeda.island import Island
from likewise.simeda.matrices import check_costs, checked_matrices
from likewise.simeda.maxcut.cuts import cut_values
from likewise.simeda.maxcut.dense import DenseIsland
from likewise.simeda.maxcut.graph import rounded_graph
from likewise.simeda.maxcut.sparse import SparseIsland
from likewise.threads import Map


class MaxCut:
    """The paper's model: for each vertex, the probability that it is on side 1."""

    maximize = True

    def initial_model(self, instance: Any) -> Floats:
        return np.full(instance.shape[0], 0.5)

    def sample(self, model: Floats, count: int, generator: np.random.Generator) -> Array:
        draws = generator.random((count, len(model)), np.float32)
        return (draws < model.astype(np.float32)).view(np.int8)

    def evaluate(self, instance: Any, solutions: Array) -> Floats:
        return cut_values(instance, solutions)

    def encode(self, solution: Array) -> Array:
        return solution

    def mirror(self, model: Floats) -> Floats:
        return 1 - model


class MaxCutFamily(BuiltInFamily):
    """Symmetric weight matrices, all dense or all CSR."""

    problem = MaxCut()
    maximize = True

    def __init__(self, instances: Any, each: Map) -> None:
        self.instances = checked_matrices(instances, _undirected, each)
        if any(map(sparse.issparse, self.instances)):
            self.instances = [sparse.csr_array(weights) for weights in self.instances]
        self.solution_shape = self.instances[0].shape[:1]

    def checked(self, solution: Array) -> Array:
        if (odd := solution[~np.isin(solution, (0, 1))]).size:
            raise InstanceError(f"must hold only 0 and 1, not {odd.tolist()[0]!r}")
        return solution.astype(np.int8)

    def guess(self, index: int, generator: np.random.Generator) -> Array:
        return generator.integers(2, size=self.solution_shape, dtype=np.int8)

    def memetic(self, index: int, setup: Setup) -> Island:
        graph = rounded_graph(self.instances[index])
        kind = DenseIsland if len(graph.rows) else SparseIsland
        return kind(self.instances[index], graph, setup)

    def all_solutions(self) -> list[Array] | None:
        (size,) = self.solution_shape
        if size > 3:
            return None
        return [np.array((0, *rest), np.int8) for rest in product((0, 1), repeat=size - 1)]

    def value(self, index: int, solution: Array) -> float:
        # A cut and its complement then get the same rounding.
        return super().value(index, (solution ^ solution[0]).astype(np.int8))

    def presented(self, solution: Array) -> Array:
        return (solution ^ solution[0]).astype(np.int64)


def _undirected(weights: Any) -> Any:
    """The weights, once they are known to be finite and symmetric up to rounding."""
    check_costs(weights, allow_inf=False)
    differs = weights != weights.T
    if not (differs.nnz if sparse.issparse(differs) else differs.any()):
        return weights
    rows, columns = differs.nonzero()
    there, back = weights[rows, columns], weights[columns, rows]
    apart = ~np.isclose(there, back, rtol=1e-6, atol=1e-15 * abs(weights).max())
    if apart.any():
        first = apart.argmax()
        i, j = rows[first], columns[first]
        raise InstanceError(
            f"is not symmetric, as Max-Cut needs: it has {there[first]} at row {i}, "
            f"column {j} and {back[first]} at row {j}, column {i}"
        )
    return (weights + weights.T) / 2
