"""H, K and energy against slow statements of their definitions."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from likewise.split.maths import gram
from likewise.split.maths.homogeneity import least_ellipsoid
from likewise.split.measures import Measures


def table(rows, columns, seed=0):
    generator = np.random.default_rng(seed)
    return generator.gamma(3, size=(rows, columns)), (np.arange(rows) % 4 == 0).astype(int)


def moments(points):
    return points.mean(axis=0), np.atleast_2d(np.cov(points.T, bias=True))


def blend(first, second, alpha):
    """Centre and matrix M of α·q_A + (1 − α)·q_T ≤ 1, as (x − c)ᵀM(x − c) ≤ 1; None if empty."""
    (a, p), (b, q) = [(g, np.linalg.inv(sigma)) for g, sigma in (first, second)]
    matrix = alpha * p + (1 - alpha) * q
    centre = np.linalg.solve(matrix, alpha * p @ a + (1 - alpha) * q @ b)
    room = 1 - alpha * a @ p @ a - (1 - alpha) * b @ q @ b + centre @ matrix @ centre
    return (centre, matrix / room) if room > 0 else None


def slow_h(X, labels):
    first, second, (_, whole) = moments(X[labels == 0]), moments(X[labels == 1]), moments(X)
    blends = [blend(first, second, alpha) for alpha in np.linspace(0, 1, 801)]
    volume = min(np.linalg.det(b[1] @ whole) ** -0.5 if b else 0 for b in blends)
    gap = first[0] - second[0]
    return np.sqrt(gap @ np.linalg.solve(whole, gap)) + (1 - volume) ** 2


@pytest.mark.parametrize("columns", [1, 2, 6, 15])
@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (0.5, 1), (0, 0.4), (0.3, 2), (20, 1)])
def test_h_equals_a_scan_over_alpha(columns, shift, scale):
    X, labels = table(240, columns)
    X[labels == 1] = (X[labels == 1] - 3) * scale + 3 + shift
    assert Measures(X).h(labels) == pytest.approx(slow_h(X, labels), abs=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_the_least_ellipsoid_contains_the_intersection(seed):
    generator = np.random.default_rng(seed)
    parts = [moments(generator.normal(size=(12, 3))) for _ in range(2)]
    volume, alpha = least_ellipsoid(parts[0][1], parts[1][1], parts[0][0] - parts[1][0])
    points = generator.uniform(-2.5, 2.5, size=(200_000, 3))

    def inside(centre, matrix):
        return ((points - centre) @ matrix * (points - centre)).sum(axis=1) <= 1

    in_both = np.all([inside(g, np.linalg.inv(sigma)) for g, sigma in parts], axis=0)
    in_blend = inside(*blend(*parts, alpha))
    assert in_both.sum() > 200
    assert in_blend[in_both].all()
    assert in_blend.mean() * 5**3 == pytest.approx(volume * 4 / 3 * np.pi, rel=0.08)


def test_a_flat_part_has_no_volume():
    X, labels = table(80, 2)
    X[labels == 1, 1] = X[labels == 1, 0]
    measures = Measures(X)
    gap = measures.whitened[labels == 0].mean(axis=0) - measures.whitened[labels == 1].mean(axis=0)
    assert measures.h(labels) == pytest.approx(np.linalg.norm(gap) + 1)


def test_one_gap_or_rare_level_does_not_flatten_every_split():
    X, labels = table(400, 3)
    spoilt = np.column_stack([X.astype(object), np.resize(["a", "b", "b"], 400)])
    spoilt[7, 0], spoilt[9, 3] = np.nan, "rare"
    assert Measures(spoilt).h(labels) < 0.5


@pytest.mark.parametrize("bandwidth", [None, 0.8])
def test_k_equals_numerical_integration(bandwidth):
    X, labels = table(60, 2)
    measures = Measures(X)
    width = bandwidth or 60 ** (-1 / 6)
    axis = np.linspace(-9, 9, 181)
    grid = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    bumps = np.exp(-cdist(grid, measures.whitened, "sqeuclidean") / (2 * width**2))
    bumps /= 2 * np.pi * width**2
    gaps = [bumps.mean(axis=1) - bumps[:, labels == part].mean(axis=1) for part in (0, 1)]
    assert measures.k(labels, bandwidth) == pytest.approx(np.sum(np.square(gaps)) * 0.1**2)


@pytest.mark.parametrize("rows", [90, 3100])
def test_energy_is_that_of_the_worst_part(rows):
    X, labels = table(rows, 3)[0], np.arange(rows) % 3
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    pairs = [(Z[labels == part], Z[labels != part]) for part in range(3)]
    slow = max(2 * cdist(a, b).mean() - cdist(a, a).mean() - cdist(b, b).mean() for a, b in pairs)
    assert Measures(X[:, :2], X[:, 2]).energy(labels) == pytest.approx(slow)


@pytest.mark.parametrize("columns", [1, 7, 20])
def test_h_and_k_ignore_affine_maps(columns):
    X, labels = table(300, columns)
    generator = np.random.default_rng(1)
    mapped = X @ generator.normal(size=(columns, columns)) * np.logspace(-6, 6, columns) + 5
    before, after = Measures(X), Measures(mapped)
    assert after.h(labels) == pytest.approx(before.h(labels), rel=1e-6)
    assert after.k(labels) == pytest.approx(before.k(labels), rel=1e-6, abs=0)


@pytest.mark.parametrize(("rows", "columns", "kept"), [(200, 30, 20), (40, 400, 20), (12, 30, 11)])
def test_wide_tables_are_cut_to_white_components(rows, columns, kept):
    X, labels = table(rows, columns)
    measures = Measures(X)
    np.testing.assert_allclose(moments(measures.whitened)[1], np.eye(kept), atol=1e-9)
    assert measures.dimension(labels) == min(kept, labels.sum() - 1)


def test_constant_and_collinear_columns_change_nothing():
    X, labels = table(100, 3)
    padded = np.column_stack([X, X[:, 0] - X[:, 1], np.full(100, 0.1)])
    assert Measures(padded).h(labels) == pytest.approx(Measures(X).h(labels))


def test_tiles_add_up_to_the_whole_matrix():
    points, charges = table(900, 3)[0], np.random.default_rng(0).normal(size=900)
    matrix = -cdist(points, points)
    np.testing.assert_allclose(gram.gram_matrix(points, None), matrix, atol=1e-9)
    np.testing.assert_allclose(gram.potentials(points, points, charges, None), matrix @ charges)
