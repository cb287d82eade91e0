"""Costs between cities: looked up in a matrix, or worked out from points when they are needed."""

from typing import NamedTuple

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.kernels import kernel

_EUCLIDEAN, _MANHATTAN, _CHEBYSHEV = range(3)
_EXACT, _NEAREST, _UP, _NEXT = range(4)


class Metric(NamedTuple):
    """Each grows with the gap along every axis, so a box of points has a least distance."""

    norm: int = _EUCLIDEAN
    rounding: int = _EXACT
    divisor: float = 1.0
    """Of the squared Euclidean distance."""
    radius: float = 0.0
    """If not 0, points lie on the unit sphere, and the distance is their arc on one this large."""


METRICS = {
    "euclidean": Metric(),
    "manhattan": Metric(_MANHATTAN),
    "chebyshev": Metric(_CHEBYSHEV),
    "haversine": Metric(radius=6371.0088),  # The Earth's mean radius in km.
    "EUC_2D": Metric(_EUCLIDEAN, _NEAREST),
    "EUC_3D": Metric(_EUCLIDEAN, _NEAREST),
    "MAN_2D": Metric(_MANHATTAN, _NEAREST),
    "MAN_3D": Metric(_MANHATTAN, _NEAREST),
    "MAX_2D": Metric(_CHEBYSHEV, _NEAREST),
    "MAX_3D": Metric(_CHEBYSHEV, _NEAREST),
    "CEIL_2D": Metric(_EUCLIDEAN, _UP),
    "ATT": Metric(_EUCLIDEAN, _UP, divisor=10.0),
    "GEO": Metric(_EUCLIDEAN, _NEXT, radius=6378.388),
}


class Matrix(NamedTuple):
    costs: Floats

    def legs(self, tails: Ints, heads: Ints) -> Floats:
        """The cost from each tail to its head."""
        return self.costs[tails, heads]

    def table(self, tails: Ints, heads: Ints) -> Floats:
        """The cost from each tail to each head, in a new array."""
        return self.costs.take(tails, 0).take(heads, 1)

    def nearest(self, cities: Ints, among: Ints) -> Ints:
        """For each city, which of `among` it is cheapest to come from."""
        return self.costs[np.ix_(among, cities)].argmin(axis=0)


class Points(NamedTuple):
    """Has the methods of `Matrix`."""

    coordinates: Floats
    """Three for each city."""
    metric: Metric

    def legs(self, tails: Ints, heads: Ints) -> Floats:
        gaps = self.coordinates[tails] - self.coordinates[heads]
        return np.where(tails == heads, 0.0, _lengths(self.metric, gaps))

    def table(self, tails: Ints, heads: Ints) -> Floats:
        table = np.empty((len(tails), len(heads)))  # NumPy asks for huge pages, and numba does not.
        _fill(self.metric, self.coordinates[tails], self.coordinates[heads].T.copy(), table)
        return table

    def nearest(self, cities: Ints, among: Ints) -> Ints:
        if len(cities) < 200:
            return self.table(cities, among).argmin(axis=1)
        from scipy.spatial import KDTree

        return KDTree(self.coordinates[among]).query(self.coordinates[cities])[1]


def located(points: Floats, metric: str) -> Points:
    """Points as a user gives them for this metric."""
    if not METRICS[metric].radius:
        return Points(np.pad(points, ((0, 0), (0, 3 - points.shape[1]))), METRICS[metric])
    if metric == "GEO":  # Degrees and minutes, DDD.MM, with TSPLIB's short π.
        degrees = np.trunc(points)
        latitude, longitude = (3.141592 * (degrees + 5 * (points - degrees) / 3) / 180).T
    else:
        latitude, longitude = np.radians(points).T
    across = np.cos(latitude)
    on_sphere = [across * np.cos(longitude), across * np.sin(longitude), np.sin(latitude)]
    return Points(np.column_stack(on_sphere), METRICS[metric])


@kernel
def distance(metric: Metric, x: float, y: float, z: float) -> float:
    """Between two points that lie this far apart along the axes."""
    length = _straight(metric, x, y, z)
    if metric.radius:
        length = 2 * metric.radius * np.arcsin(min(length / 2, 1.0))
    return _rounded(metric, length)


@kernel
def _straight(metric: Metric, x: float, y: float, z: float) -> float:
    if metric.norm == _MANHATTAN:
        return abs(x) + abs(y) + abs(z)
    if metric.norm == _CHEBYSHEV:
        return max(abs(x), abs(y), abs(z))
    return np.sqrt((x * x + y * y + z * z) / metric.divisor)


@kernel
def _rounded(metric: Metric, length: float) -> float:
    if metric.rounding == _EXACT:
        return length
    if metric.rounding == _UP:
        return np.ceil(length)
    return np.floor(length + (0.5 if metric.rounding == _NEAREST else 1.0))


@kernel
def _lengths(metric: Metric, gaps: Floats) -> Floats:
    lengths = np.empty(len(gaps))
    for index in range(len(gaps)):
        lengths[index] = distance(metric, gaps[index, 0], gaps[index, 1], gaps[index, 2])
    return lengths


@kernel
def _fill(metric: Metric, tails: Floats, axes: Floats, table: Floats) -> None:
    for row in range(len(tails)):
        x, y, z = tails[row, 0], tails[row, 1], tails[row, 2]
        # The second loop has no call in it, and vectorises.
        if metric.radius:
            for j in range(axes.shape[1]):
                table[row, j] = distance(metric, x - axes[0, j], y - axes[1, j], z - axes[2, j])
        else:
            for j in range(axes.shape[1]):
                length = _straight(metric, x - axes[0, j], y - axes[1, j], z - axes[2, j])
                table[row, j] = _rounded(metric, length)
