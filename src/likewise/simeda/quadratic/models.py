"""Read a quadratic model in any of the forms that people hold them in."""

import sys
from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from likewise.arrays import Array, Floats
from likewise.simeda.errors import InstanceError, InstanceTypeError
from likewise.simeda.matrices import (
    LARGEST_COST,
    check_costs,
    is_instance_of,
    numbers,
    square,
    without_diagonal,
)
from likewise.simeda.names import Names, positions


class Model(NamedTuple):
    """The energy `offset + linear · x + x · quadratic · x`."""

    linear: Floats
    quadratic: Any
    """Dense or CSR, with a zero diagonal. Both triangles count."""
    offset: float
    names: Names

    def energy(self, values: Array) -> float:
        """Summed without BLAS, whose rounding depends on its threads."""
        if sparse.issparse(self.quadratic):
            pulls = self.quadratic @ values
        else:
            pulls = np.einsum("ij,j->i", self.quadratic, values.astype(float))
        return float(((self.linear + pulls) * values).sum() + self.offset)


def is_model(value: Any) -> bool:
    """Whether this is one model that is no plain matrix. A tuple may also be several models."""
    if isinstance(value, tuple) and len(value) in (2, 3):
        has_offset = isinstance(value[-1], Real) and not np.isscalar(value[0])
        return has_offset or _is_fields_and_couplings(*value[:2])
    return isinstance(value, Mapping) or is_instance_of(value, "dimod", "BinaryQuadraticModel")


def read_model(given: Any, vartype: str) -> Model:
    """A model over the variables of `vartype`, which is dimod's "BINARY" or "SPIN"."""
    if is_instance_of(given, "dimod", "BinaryQuadraticModel"):
        model = _from_dimod(given, vartype)
    else:
        parts = list(given) if isinstance(given, tuple) and is_model(given) else [given]
        offset = parts.pop() if len(parts) > 1 and isinstance(parts[-1], Real) else 0
        if len(parts) > 2:
            raise InstanceTypeError(f"needs a number as its offset, not {parts[2]!r:.80}")
        model = _from_terms(parts[-1])._replace(offset=float(offset))
        if len(parts) == 2:
            model = _with_linear(model, parts[0], vartype)
    if not (sound := np.abs(model.linear) <= LARGEST_COST).all():
        name, bias = model.names[int(sound.argmin())], model.linear[sound.argmin()]
        raise InstanceError(f"has {_worded(bias)} as the linear term of {name!r}")
    if not abs(model.offset) <= LARGEST_COST:
        raise InstanceError(f"has {_worded(model.offset)} as its offset")
    check_costs(model.quadratic, allow_inf=False, names=model.names)
    return model


def _worded(number: float) -> str:
    return "NaN" if np.isnan(number) else str(number)


def _is_fields_and_couplings(first: Any, second: Any) -> bool:
    """Whether a pair is (h, J), and not two models or two rows of a matrix."""
    if isinstance(first, Mapping):
        if not all(isinstance(key, tuple) and len(key) == 2 for key in first):
            return True
        # Variables may be pairs themselves, as pixels are. Then the keys of J are pairs of those.
        if not (first and isinstance(second, Mapping) and second):
            return not first or isinstance(second, Mapping)
        return any(isinstance(pair, tuple) and not first.keys().isdisjoint(pair) for pair in second)
    return _is_flat(first) and not _is_flat(second)


def _is_flat(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(np.isscalar, value))
    return getattr(value, "ndim", None) == 1


def _from_dimod(given: Any, vartype: str) -> Model:
    names = list(given.variables)
    # A copy in float64, since a change of variables rounds.
    model = sys.modules["dimod"].BinaryQuadraticModel(given, dtype=np.float64)
    model.change_vartype(vartype, inplace=True)
    linear, (rows, columns, biases), offset = model.to_numpy_vectors(names)
    quadratic = sparse.csr_array((biases, (rows, columns)), (len(names),) * 2)
    return Model(linear, quadratic, float(offset), names)


def _from_terms(terms: Any) -> Model:
    """A matrix, or a dict from pairs of names. The diagonal holds the linear terms."""
    if isinstance(terms, Mapping):
        places: dict[Any, int] = {}
        for pair in terms:
            if not isinstance(pair, tuple) or len(pair) != 2:
                raise InstanceError(f"has the key {pair!r:.80}, where a pair of variables is due")
        ends = [places.setdefault(name, len(places)) for pair in terms for name in pair]
        rows, columns = np.array(ends, int).reshape(-1, 2).T
        names = _in_order(list(places))
        ranks = np.array(list(map(positions(names).get, places)), int)
        entries = _biases(list(terms.values())), (ranks[rows], ranks[columns])
        matrix = sparse.coo_array(entries, (len(names),) * 2)
    else:
        matrix, names = square(terms)
    return Model(matrix.diagonal().astype(float), without_diagonal(matrix), 0.0, names)


def _in_order(names: list[Any]) -> Names:
    """Variables that are called 0 to n - 1 stand at those positions."""
    counting = range(len(names))
    return counting if set(names) == set(counting) else names


def _biases(values: Any) -> Floats:
    biases = numbers(values, "made")
    if biases.dtype.kind not in "biuf" or biases.ndim != 1:
        raise InstanceTypeError(f"must hold one real number for each term, not {values!r:.80}")
    return biases.astype(float)


def _with_linear(model: Model, linear: Any, vartype: str) -> Model:
    """Add linear terms that were given apart. They may name further variables."""
    if vartype == "SPIN":
        # Beside fields, the diagonal is what it says: a spin times itself, which is 1.
        model = model._replace(linear=0 * model.linear, offset=model.offset + model.linear.sum())
    if is_instance_of(linear, "pandas", "Series"):
        linear = linear.to_dict()
    elif not isinstance(linear, Mapping):
        biases = _biases(linear)
        has_numbers = set(model.names) <= set(range(len(biases)))
        if not has_numbers and len(biases) not in (0, len(model.names)):
            raise InstanceError(
                f"has {len(biases):,} linear terms for {len(model.names):,} variables"
            )
        linear = dict(zip(range(len(biases)) if has_numbers else model.names, biases, strict=False))
    names = _in_order(list(dict.fromkeys([*linear, *model.names])))
    places = positions(names)
    known = np.array([places[name] for name in model.names], int)
    total = np.zeros(len(names))
    total[[places[name] for name in linear]] = _biases(list(linear.values()))
    total[known] += model.linear
    quadratic = model.quadratic
    if not np.array_equal(known, np.arange(len(names))):
        terms = sparse.coo_array(quadratic)
        entries = terms.data, (known[terms.row], known[terms.col])
        quadratic = sparse.csr_array(entries, (len(names),) * 2)
    return Model(total, quadratic, model.offset, names)
