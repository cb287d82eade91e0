"""QUBO and Ising models as problems for the island loop.

A variable has its high value where its vertex is across the cut from vertex 0, whose edges carry
the linear terms. The energy is then that of all low values, less the weight of the cut.
"""

from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from likewise.arrays import Array
from likewise.simeda.matrices import checked_instances
from likewise.simeda.maxcut.family import MaxCutFamily
from likewise.simeda.quadratic.models import Model, is_model, read_model
from likewise.threads import Map


class QuboFamily(MaxCutFamily):
    """Variables are 0 or 1."""

    maximize = False
    hidden = 1
    vartype = "BINARY"

    def __init__(self, instances: Any, each: Map) -> None:
        read = partial(read_model, vartype=self.vartype)
        self._models: list[Model] = checked_instances(instances, is_model, read, each)
        self._hold(each(self._graph, self._models), [model.names for model in self._models])
        self._low_energies = [
            model.energy(np.full(len(model.names), self.levels[0])) for model in self._models
        ]

    def value(self, index: int, solution: Array) -> float:
        return self._models[index].energy(solution)

    def reported(self, index: int, value: float) -> float:
        return self._low_energies[index] - value

    def _graph(self, model: Model) -> Any:
        # With x = middle + half · s, the couplings and fields of spins s follow. An edge that is
        # cut turns its product of spins from 1 to -1, and vertex 0 has spin -1.
        low, high = self.levels
        middle, half = (high + low) / 2, (high - low) / 2
        both_ways = model.quadratic + model.quadratic.T
        fields = half * (model.linear + middle * both_ways.sum(axis=1))
        edges, hub = 2 * half * half * both_ways, -2 * fields[None]
        if sparse.issparse(edges):
            blocks = [[None, sparse.coo_array(hub)], [sparse.coo_array(hub.T), edges]]
            return sparse.block_array(blocks, format="csr")
        return np.ascontiguousarray(np.block([[np.zeros((1, 1)), hub], [hub.T, edges]]))


class IsingFamily(QuboFamily):
    """Variables are spins: -1 or 1."""

    levels = (-1, 1)
    vartype = "SPIN"
