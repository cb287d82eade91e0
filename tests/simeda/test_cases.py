"""Inputs that have broken other solvers."""

import signal
import threading

import numpy as np
import pytest
from scipy import sparse

from likewise import similar_instances, solve
from likewise.simeda.budget import Clock
from likewise.simeda.maxcut.family import MaxCutFamily
from likewise.simeda.result import Interrupted

both_problems = pytest.mark.parametrize("problem", ["maxcut", "tsp"])
both_methods = pytest.mark.parametrize("method", ["memetic", "pbil"])


@both_problems
@both_methods
@pytest.mark.parametrize(
    ("scale", "offset"),
    [(1e-3, 0), (1e-200, 0), (1e10, 0), (1, 1e12), (1e90, 0), (1, -50), (-1, 0), (0, 0), (0, 3)],
)
def test_costs_of_any_scale_are_solved_as_given(plain, problem, method, scale, offset):
    family = (similar_instances(8, 3, change=0.5, random_state=1) * scale + offset) * (
        1 - np.eye(8)
    )
    result = solve(problem, family, method=method, random_state=0)
    for matrix, solution, value in zip(family, result.solutions, result.values, strict=True):
        assert value == pytest.approx(plain.value(problem, matrix, solution), rel=1e-14, abs=0)
        assert value == pytest.approx(plain.optimum(problem, matrix), rel=1e-14, abs=0)


@both_problems
@both_methods
@pytest.mark.parametrize("size", [1, 2, 3])
def test_tiny_instance_gets_the_exact_answer_at_once(plain, problem, method, size):
    matrix = np.random.default_rng(size).normal(size=(size, size)) * (1 - np.eye(size))
    matrix = matrix + matrix.T if problem == "maxcut" else matrix
    result = solve(problem, [matrix, -matrix], method=method, time_limit=1000)
    assert (result.stop_reason, result.history.shape) == ("optimal", (1, 2))
    np.testing.assert_allclose(
        result.values, [plain.optimum(problem, m) for m in (matrix, -matrix)]
    )


@both_methods
def test_asymmetric_tsp_keeps_its_directions(plain, method):
    family = np.random.default_rng(0).random((3, 8, 8))
    family[1] += family[1].T.copy()
    result = solve("tsp", family, method=method, random_state=0)
    for matrix, tour, value in zip(family, result.solutions, result.values, strict=True):
        assert value == pytest.approx(plain.value("tsp", matrix, tour))
        assert value == pytest.approx(plain.optimum("tsp", matrix))


def spoiled(value):
    matrix = np.ones((5, 5))
    matrix[2, 3] = value
    return matrix


@pytest.mark.parametrize(
    ("problem", "matrix", "cause"),
    [
        ("tsp", spoiled(np.nan), "has NaN at row 2, column 3"),
        ("maxcut", spoiled(np.nan), "has NaN at row 2, column 3"),
        ("maxcut", sparse.csr_array(spoiled(np.nan)), "has NaN at row 2, column 3"),
        ("maxcut", spoiled(np.inf), "has inf at row 2, column 3"),
        ("tsp", spoiled(-np.inf), "has -inf at row 2, column 3"),
        ("tsp", spoiled(1e308), r"has 1e\+308 .* inf for a forbidden road"),
        ("tsp", np.ones((5, 4)), r"is not a square matrix: its shape is \(5, 4\)"),
        ("tsp", [[1, 2], [3]], "is not a square matrix"),
        ("maxcut", spoiled(2), "is not symmetric.* 2.0 at row 2, column 3"),
        ("maxcut", sparse.triu(np.ones((5, 5))), "is not symmetric"),
    ],
)
def test_bad_instance_is_named_with_the_cause(problem, matrix, cause):
    with pytest.raises(ValueError, match=f"instance 1 {cause}"):
        solve(problem, [np.ones((5, 5)), matrix])


def test_asymmetry_from_rounding_is_accepted():
    assert solve("maxcut", spoiled(1 + 1e-15)).values == pytest.approx([6])


@both_methods
@pytest.mark.parametrize("symmetric", [True, False])
def test_forbidden_roads_are_avoided(plain, method, symmetric):
    generator = np.random.default_rng(0)
    family = similar_instances(30, 3, random_state=0)
    closed = generator.random((30, 30)) < 0.7
    ring = generator.permutation(30)
    closed[ring, np.roll(ring, -1)] = False
    family[:, closed & closed.T if symmetric else closed] = np.inf
    result = solve("tsp", family, method=method, random_state=0)
    assert all(
        plain.value("tsp", *pair) < np.inf for pair in zip(family, result.solutions, strict=True)
    )


@both_methods
@pytest.mark.parametrize("size", [3, 9])
def test_no_allowed_tour_gets_a_message(method, size):
    family = similar_instances(size, 2, random_state=0)
    family[1, 2, :] = np.inf
    with pytest.raises(ValueError, match=r"no tour without a forbidden .* for instance 1$"):
        solve("tsp", family, method=method, random_state=0)


@both_problems
@both_methods
@pytest.mark.parametrize("looks", [1, 12, 30, 100])
def test_time_limit_ends_any_phase_with_an_answer(plain, monkeypatch, problem, method, looks):
    # A clock that moves a second at each look puts the deadline in a known phase.
    ticks = iter(range(10**6))
    monkeypatch.setattr(Clock, "read", lambda self: (0, 0) if self._compiling else (next(ticks), 0))
    monkeypatch.setattr(Clock, "on_start", lambda self, event: None)
    family = similar_instances(120, 6, random_state=0)
    result = solve(problem, family, method=method, time_limit=looks, random_state=0)
    assert result.stop_reason == "time_limit"
    assert looks <= next(ticks) <= looks + 30
    expected = [plain.value(problem, *pair) for pair in zip(family, result.solutions, strict=True)]
    np.testing.assert_allclose(result.values, expected)


@both_problems
@pytest.mark.parametrize("n_jobs", [1, 2])
def test_ctrl_c_keeps_the_best_so_far(problem, n_jobs):
    heard = []
    timer = threading.Timer(0.01, signal.pthread_kill, (threading.get_ident(), signal.SIGINT))

    def progress(step):
        heard.append(step.values)
        if step.generation == 2:
            timer.start()

    with pytest.raises(Interrupted) as caught:
        solve(problem, similar_instances(60, 4), time_limit=60, progress=progress, n_jobs=n_jobs)
    result = caught.value.result
    assert result.stop_reason == "interrupted"
    assert ((result.values - heard[-1]) * (1 if problem == "maxcut" else -1) > -1e-6).all()


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_ctrl_c_during_set_up_answers_every_instance(plain, monkeypatch, n_jobs):
    memetic = MaxCutFamily.memetic

    def interrupted_after_the_root(self, index, setup):
        if setup.legacy is not None:
            raise KeyboardInterrupt
        return memetic(self, index, setup)

    monkeypatch.setattr(MaxCutFamily, "memetic", interrupted_after_the_root)
    family = similar_instances(20, 6, random_state=0)
    with pytest.raises(Interrupted) as caught:
        solve("maxcut", family, n_jobs=n_jobs)
    result = caught.value.result
    expected = [plain.value("maxcut", *pair) for pair in zip(family, result.solutions, strict=True)]
    np.testing.assert_allclose(result.values, expected)


@both_problems
@both_methods
@pytest.mark.parametrize("budget", [{"generations": 1}, {"time_limit": 1e-9}])
def test_answer_is_never_worse_than_the_start(problem, method, budget):
    family = similar_instances(200, 3, random_state=0)
    good = solve(problem, family, random_state=0)
    sign = 1 if problem == "maxcut" else -1
    for initial, covered in [
        (good.solutions, [0, 1, 2]),
        (good.solutions[1].tolist(), [1]),
        ([None, None, good.solutions[2]], [2]),
    ]:
        result = solve(problem, family, method=method, initial=initial, random_state=1, **budget)
        assert (sign * (result.values - good.values)[covered] >= 0).all()
