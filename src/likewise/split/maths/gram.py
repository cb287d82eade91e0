"""The matrix G of the forms uᵀGu behind K and energy distance, a tile at a time."""

from collections.abc import Iterator

import numpy as np

from likewise.arrays import Floats, Ints

EXACT_ROWS = 20_000
_TILE = 384


def scott_bandwidth(rows: int, dimension: int) -> float:
    return rows ** (-1 / (dimension + 4))


def density_factor(share: Floats | float, bandwidth: float, dimension: int) -> Floats | float:
    """What turns uᵀGu into K, for a part with this share of the rows."""
    return (share**2 + (1 - share) ** 2) * (4 * np.pi * bandwidth**2) ** (-dimension / 2)


def contrasts(labels: Ints, parts: int, weights: Floats | None = None) -> Floats:
    """The vectors u, as columns: 1/m in a part and −1/k in the rest. Two parts need only one."""
    weights = np.ones(len(labels)) if weights is None else weights
    inside = (labels[:, None] == np.arange(1 if parts == 2 else parts)) * weights[:, None]
    outside = weights[:, None] - inside
    return inside / inside.sum(axis=0) - outside / outside.sum(axis=0)


def tiles(
    first: Floats, second: Floats, bandwidth: float | None
) -> Iterator[tuple[slice, slice, Floats]]:
    """G between two sets of points: Gaussian, or minus the distance where there is no bandwidth.

    Between a set and itself, the tiles below the diagonal are left out.
    """
    # With two more coordinates, one matrix product gives the squared distances.
    left = np.column_stack([first, (first**2).sum(axis=1), np.ones(len(first))])
    right = np.column_stack([-2 * second, np.ones(len(second)), (second**2).sum(axis=1)])
    if bandwidth is not None:
        right /= -4 * bandwidth**2
    for top in range(0, len(first), _TILE):
        for start in range(top if first is second else 0, len(second), _TILE):
            rows, columns = slice(top, top + _TILE), slice(start, start + _TILE)
            tile = left[rows] @ right[columns].T
            if first is second and top == start:
                np.fill_diagonal(tile, 0)
            if bandwidth is None:
                np.negative(np.sqrt(np.abs(tile, out=tile), out=tile), out=tile)
            else:
                # Far pairs would otherwise give subnormal numbers, which are slow.
                np.exp(np.clip(tile, -60, 0, out=tile), out=tile)
            yield rows, columns, tile


def gram_matrix(points: Floats, bandwidth: float | None, dtype: type = float) -> Floats:
    matrix: Floats = np.empty((len(points), len(points)), dtype)
    for rows, columns, tile in tiles(points, points, bandwidth):
        matrix[rows, columns] = tile
        matrix[columns, rows] = matrix[rows, columns].T
    return matrix


def potentials(points: Floats, sources: Floats, charges: Floats, bandwidth: float | None) -> Floats:
    """Gu at each point, for the u that `charges` puts on `sources`."""
    result = np.zeros(len(points))
    for rows, columns, tile in tiles(points, sources, bandwidth):
        result[rows] += tile @ charges[columns]
        if points is sources and rows != columns:
            result[columns] += charges[rows] @ tile
    return result


def forms(points: Floats, vectors: Floats, bandwidth: float | None) -> Floats:
    """uᵀGu for each column u of `vectors`."""
    result = np.zeros(vectors.shape[1])
    for rows, columns, tile in tiles(points, points, bandwidth):
        share = np.einsum("ij,ij->j", vectors[rows], tile @ vectors[columns])
        result += share if rows == columns else 2 * share
    return np.maximum(result, 0)
