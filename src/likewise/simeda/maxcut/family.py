"""Max-Cut as a problem for the island loop."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from scipy import sparse

from likewise.arrays import Array, Floats, Ints
from likewise.simeda.errors import InstanceError
from likewise.simeda.family import BuiltInFamily, Setup
from likewise.simeda.island import Island
from likewise.simeda.matrices import (
    check_costs,
    checked_instances,
    is_instance_of,
    square,
    without_diagonal,
)
from likewise.simeda.maxcut.cuts import cut_values, translated
from likewise.simeda.maxcut.dense.graph import rounded_graph
from likewise.simeda.maxcut.dense.island import DenseIsland
from likewise.simeda.maxcut.sparse.island import SparseIsland
from likewise.simeda.names import Names, Register, numbered, sketch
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
    """Symmetric weight matrices, dense or CSR."""

    problem = MaxCut()
    maximize = True
    levels = (0, 1)
    """What users call the two sides."""
    hidden = 0
    """How many vertices come before the user's."""

    def __init__(self, instances: Any, each: Map) -> None:
        self._hold(*zip(*checked_instances(instances, _is_graph, _graph, each), strict=True))

    def _hold(self, weights: Sequence[Any], names: Sequence[Names]) -> None:
        self.instances, self.names = weights, names
        self.register = Register([np.pad(ids, (self.hidden, 0)) for ids in numbered(names)])

    def start(self, index: int, given: Any) -> Array:
        names = self.names[index]
        if is_instance_of(given, "pandas", "Series") and given.index.isin(names).all():
            given = given.to_dict()
        if isinstance(given, Mapping):
            if names and not any(name in given for name in names):
                raise InstanceError(f"has none of its names, such as {names[0]!r}")
            given = [given.get(name, self.levels[0]) for name in names]
        sides = np.array(given)
        if sides.shape != (len(names),):
            raise InstanceError(f"has shape {sides.shape}, not {(len(names),)}")
        if (odd := sides[~np.isin(sides, self.levels)]).size:
            low, high = self.levels
            raise InstanceError(f"must hold only {low} and {high}, not {odd.tolist()[0]!r}")
        return np.pad(sides == self.levels[1], (self.hidden, 0)).astype(np.int8)

    def guess(self, index: int, generator: np.random.Generator) -> Array:
        return generator.integers(2, size=self.instances[index].shape[0], dtype=np.int8)

    def adopted(self, index: int, solution: Array, places: Ints | None) -> Array:
        return translated(solution[None], places, self.instances[index].shape[0])[0]

    def comparable(self, *, exact: bool) -> Sequence[Any]:
        if not self.register.is_uniform:
            graphs = zip(map(sparse.coo_array, self.instances), self.register.ids, strict=True)
            return [sketch(ids[edges.row], ids[edges.col], edges.data) for edges, ids in graphs]
        if any(map(sparse.issparse, self.instances)):
            return [sparse.csr_array(weights) for weights in self.instances]
        return self.instances

    def memetic(self, index: int, setup: Setup) -> Island:
        weights = self.instances[index]
        if graph := rounded_graph(weights):
            return DenseIsland(weights, graph, setup)
        return SparseIsland(sparse.csr_array(weights), setup)

    def all_solutions(self, index: int) -> list[Array] | None:
        if (size := self.instances[index].shape[0]) > 3:
            return None
        return [np.array((0, *rest), np.int8) for rest in product((0, 1), repeat=size - 1)]

    def presented(self, index: int, solution: Array) -> Array:
        return np.array(self.levels)[(solution ^ solution[0])[self.hidden :]]

    def value(self, index: int, solution: Array) -> float:
        return super().value(index, solution.astype(np.int8))


def _is_graph(instance: Any) -> bool:
    return is_instance_of(instance, "networkx", "Graph")


def _graph(instance: Any) -> tuple[Any, Names]:
    if not _is_graph(instance):
        weights, names = square(instance)
    elif names := list(instance):
        import networkx

        try:
            weights = networkx.to_scipy_sparse_array(instance, dtype=float)
        except (TypeError, ValueError) as error:
            raise InstanceError(f"has a weight that is no number: {error}") from None
    else:
        raise InstanceError("is empty")
    return _undirected(without_diagonal(weights), names), names


def _undirected(weights: Any, names: Names) -> Any:
    """The weights, once they are known to be finite and symmetric up to rounding."""
    check_costs(weights, allow_inf=False, names=names)
    differs = weights != weights.T
    if not (differs.nnz if sparse.issparse(differs) else differs.any()):
        return weights
    rows, columns = differs.nonzero()
    there, back = weights[rows, columns], weights[columns, rows]
    apart = ~np.isclose(there, back, rtol=1e-6, atol=1e-15 * abs(weights).max())
    if apart.any():
        first = apart.argmax()
        i, j = repr(names[rows[first]]), repr(names[columns[first]])
        raise InstanceError(
            f"is not symmetric, as Max-Cut needs: it has {there[first]} at row {i}, "
            f"column {j} and {back[first]} at row {j}, column {i}"
        )
    return (weights + weights.T) / 2
