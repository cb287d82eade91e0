from itertools import product

import dimod
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from likewise import solve

NAMES = ["a", ("b", 1), 7, "d", "e", frozenset("f"), 2.5]
GENERATOR = np.random.default_rng(0)
MATRIX = GENERATOR.normal(size=(7, 7)) * (GENERATOR.random((7, 7)) < 0.7) + np.diag([0.1] * 7)
FIELDS, COUPLINGS = MATRIX.diagonal(), MATRIX * (1 - np.eye(7))


def terms(matrix, names=NAMES):
    return {(names[i], names[j]): matrix[i, j] for i, j in np.argwhere(matrix)}


def bqm(vartype):
    return dimod.BQM(dict(zip(NAMES, FIELDS, strict=True)), terms(COUPLINGS), 3, vartype)


def lowest(levels):
    states = np.array(list(product(levels, repeat=7)))
    energies = states @ FIELDS + ((states @ COUPLINGS) * states).sum(axis=1)
    return energies.min(), states[energies.argmin()]


def forms(vartype):
    """Each with its names and its offset."""
    labelled = pd.DataFrame(MATRIX, list("abcdefg"), list("abcdefg"))
    return [
        (MATRIX, range(7), 0),
        (MATRIX.tolist(), range(7), 0),
        (tuple(map(tuple, MATRIX)), range(7), 0),
        (sparse.coo_matrix(MATRIX), range(7), 0),
        (labelled[list("gfedcab")], "abcdefg", 0),
        (terms(MATRIX), NAMES, 0),
        ((terms(MATRIX), 3), NAMES, 3),
        ((MATRIX, -1.5), range(7), -1.5),
        ((FIELDS, COUPLINGS), range(7), 0),
        ((list(FIELDS), terms(COUPLINGS, range(7)), 2), range(7), 2),
        ((dict(zip(NAMES, FIELDS, strict=True)), terms(COUPLINGS)), NAMES, 0),
        (bqm(vartype), NAMES, 3),
        (bqm(vartype).change_vartype({"SPIN": "BINARY"}.get(vartype, "SPIN"), False), NAMES, 3),
    ]


@pytest.mark.parametrize("method", ["memetic", "pbil"])
@pytest.mark.parametrize(
    ("problem", "vartype", "levels"), [("qubo", "BINARY", (0, 1)), ("ising", "SPIN", (-1, 1))]
)
def test_every_form_agrees_with_brute_force_alone_and_in_a_family(problem, vartype, levels, method):
    energy, state = lowest(levels)
    given = forms(vartype)
    together = solve(problem, [model for model, *_ in given], method=method, random_state=0)
    for index, (model, names, offset) in enumerate(given):
        alone = solve(problem, model, method=method, random_state=0)
        assert alone.values[0] == pytest.approx(energy + offset) == together.values[index]
        assert alone.named[0] == dict(zip(names, state, strict=True)) == together.named[index]
        assert (np.diff(alone.history[:, 0]) <= 0).all()


def test_pixels_as_names_are_told_from_pairs_of_names():
    fields, couplings = {(0, 0): 1, (0, 1): -3}, {((0, 0), (0, 1)): -2}
    assert solve("ising", (fields, couplings)).named == [{(0, 0): 1, (0, 1): 1}]
    assert solve("qubo", ({(0, 0): -1}, {(0, 0): -2})).values.tolist() == [-1, -2]


def test_variables_that_are_numbered_stand_at_their_numbers():
    assert solve("qubo", {(2, 2): -1, (0, 0): 1, (1, 1): 1}).solutions.tolist() == [[0, 0, 1]]


def test_start_goes_by_name_and_is_never_made_worse():
    generator = np.random.default_rng(0)
    model = terms(generator.normal(size=(60, 60)), [f"v{i}" for i in range(60)])
    best = solve("ising", model, random_state=0)
    shuffled = dict(reversed(model.items()))
    for initial in (best, best.named[0] | {"gone": 1}, pd.Series(best.named[0])):
        again = solve("ising", shuffled, initial=initial, time_limit=1e-9)
        assert again.values[0] == pytest.approx(best.values[0])


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ({("a", "b"): np.nan}, "has NaN at row 'a', column 'b'"),
        ({("a", "a"): np.inf}, "has inf as the linear term of 'a'"),
        (({"a": np.nan}, {}), "has NaN as the linear term of 'a'"),
        (({(0, 0): 1}, np.nan), "has NaN as its offset"),
        ({"a": 1}, "has the key 'a', where a pair"),
        ({(0, 1): "x"}, "must hold one real number"),
        (([1, 2], np.ones((3, 3))), "has 2 linear terms for 3 variables"),
        (np.ones((2, 3)), "is not a square matrix"),
    ],
)
def test_bad_model_is_named_with_the_cause(model, cause):
    with pytest.raises(ValueError, match=f"instance 1 {cause}"):
        solve("ising", [MATRIX, model])
