"""The paper's geometric criterion H, from the moments of two parts of whitened data."""

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.kernels import kernel

_GOLDEN = (5**0.5 - 1) / 2
_FLAT = 1e-11


def moments_by_key(points: Floats, keys: Ints, count: int) -> Floats:
    """For the rows with each key: their number, and the sums of their coordinates and products."""
    dimension = points.shape[1]
    sums = np.zeros((count, (dimension + 1) * (dimension + 2) // 2))
    _add_moments(sums, keys.astype(np.int64), np.ascontiguousarray(points))
    return sums


@kernel
def _add_moments(sums: Floats, keys: Ints, points: Floats) -> None:
    size = points.shape[1]
    for row in range(len(points)):
        moments, point = sums[keys[row]], points[row]
        moments[0] += 1
        for i in range(size):
            moments[1 + i] += point[i]
        start = 1 + size
        for i in range(size):
            # Unsigned indices spare numba's test for negative ones.
            for j in range(np.uint64(size - i)):
                moments[np.uint64(start) + j] += point[i] * point[np.uint64(i) + j]
            start += size - i


@kernel
def centre_and_covariance(moments: Floats, dimension: int) -> tuple[Floats, Floats]:
    """A part's centre of gravity g and covariance Σ."""
    centre = np.empty(dimension)
    covariance = np.empty((dimension, dimension))
    for i in range(dimension):
        centre[i] = moments[1 + i] / moments[0]
    term = 1 + dimension
    for i in range(dimension):
        for j in range(i, dimension):
            covariance[i, j] = covariance[j, i] = moments[term] / moments[0] - centre[i] * centre[j]
            term += 1
    return centre, covariance


@kernel
def _eliminate(
    first: Floats, second: Floats, gap: Floats, alpha: float, work: Floats
) -> tuple[float, float]:
    """det S and gapᵀ S⁻¹ gap for S = (1 − α)·first + α·second. A flat S has determinant 0."""
    size = len(gap)
    for i in range(size):
        for j in range(size):
            work[i, j] = (1 - alpha) * first[i, j] + alpha * second[i, j]
        work[i, size] = gap[i]
    determinant, distance = 1.0, 0.0
    for i in range(size):
        pivot = work[i, i]
        if pivot < _FLAT:
            return 0.0, 0.0
        determinant *= pivot
        distance += work[i, size] ** 2 / pivot
        for j in range(i + 1, size):
            factor = work[i, j] / pivot
            for column in range(np.uint64(j), np.uint64(size + 1)):
                work[j, column] -= factor * work[i, column]
    return determinant, distance


@kernel
def least_ellipsoid(first: Floats, second: Floats, gap: Floats) -> tuple[float, float]:
    """The volume of E_M over the unit ball's, and its α, for two covariances and g_A − g_T.

    With S = (1 − α)·Σ_A + α·Σ_T, the ellipsoid α·q_A + (1 − α)·q_T ≤ 1 has the squared volume
    (1 − α(1 − α)·gapᵀS⁻¹gap)^d · det Σ_A · det Σ_T / det S. Golden sections find the least.
    """
    work = np.empty((len(gap), len(gap) + 1))
    det_first = _eliminate(first, second, gap, 0.0, work)[0]
    det_second = _eliminate(first, second, gap, 1.0, work)[0]
    if det_first == 0 or det_second == 0:
        return 0.0, 0.5
    near, far, best, least = 0.0, 1.0, _GOLDEN, np.inf
    alpha = best
    for _ in range(24):
        determinant, distance = _eliminate(first, second, gap, alpha, work)
        radius = 1 - alpha * (1 - alpha) * distance
        if radius <= 0:
            return 0.0, alpha
        squared = radius ** len(gap) * det_first / determinant * det_second
        if squared < least:
            if alpha != best:
                far = best
            best, least = alpha, squared
        else:
            near, far = far, alpha
        alpha = near + _GOLDEN * (best - near)
    if min(det_first, det_second) <= least:
        return np.sqrt(min(det_first, det_second)), 1.0 if det_first < det_second else 0.0
    return np.sqrt(least), best


@kernel
def homogeneity(first: Floats, second: Floats, dimension: int) -> float:
    """H = ‖g_A − g_T‖ + (1 − vol E_M / vol E_D)², where E_D is the unit ball."""
    gap, first_covariance = centre_and_covariance(first, dimension)
    centre, second_covariance = centre_and_covariance(second, dimension)
    squared = 0.0
    for i in range(dimension):
        gap[i] -= centre[i]
        squared += gap[i] ** 2
    volume = least_ellipsoid(first_covariance, second_covariance, gap)[0]
    return np.sqrt(squared) + (1 - volume) ** 2


def worst_homogeneity(moments: Floats, dimension: int) -> float:
    """The largest H of a part against the rest, from one row of moments a part."""
    whole = moments.sum(axis=0)
    return max(homogeneity(whole - part, part, dimension) for part in moments)
