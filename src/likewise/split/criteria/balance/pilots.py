"""Cheap models that predict held-out rows, and so tell how hard each row is."""

import numpy as np

from likewise.arrays import Bools, Floats, Ints
from likewise.kernels import kernel
from likewise.split.criteria.balance.trees import extra_trees
from likewise.split.maths.gram import gram_matrix, tiles
from likewise.split.table.encoding import sample_rows

FEW_ROWS = 1500  # Up to here, finer pilots cost little.
_NEIGHBOURS, _CANDIDATE_NEIGHBOURS = 5, 14


class Ridge:
    """Ridge regressions on one basis, with a free intercept, that can leave out any rows."""

    def __init__(self, basis: Floats, outputs: Floats, penalties: list[Floats]) -> None:
        self.design, self.outputs = np.column_stack([basis, np.ones(len(basis))]), outputs
        gram = self.design.T @ self.design + 1e-6 * np.eye(self.design.shape[1])
        self.grams = np.array([gram + np.pad(penalty, (0, 1)) for penalty in penalties])
        self.moments = self.design.T @ outputs

    def coefficients(self, held_out: Bools) -> Floats:
        """By penalty, term and output, fitted on the other rows. The last term is the intercept."""
        design = self.design[held_out]
        moments = self.moments - design.T @ self.outputs[held_out]
        return np.linalg.solve(self.grams - design.T @ design, moments[None])

    def predict(self, held_out: Bools) -> Floats:
        return self.design[held_out] @ self.coefficients(held_out)


def linear_ridge(basis: Floats, outputs: Floats) -> Ridge:
    return Ridge(basis, outputs, [np.eye(basis.shape[1])])


def kernel_ridge(points: Floats, outputs: Floats, generator: np.random.Generator) -> Ridge:
    """A smooth and a sharp Gaussian kernel ridge, on a sample of landmarks."""
    landmarks = points[sample_rows(len(points), 160 if len(points) <= FEW_ROWS else 96, generator)]
    bandwidth = np.sqrt(points.var(axis=0).sum() or 1) / 2
    basis = np.empty((len(points), len(landmarks)))
    for rows, columns, tile in tiles(points, landmarks, bandwidth):
        basis[rows, columns] = tile
    roughness = gram_matrix(landmarks, bandwidth)
    return Ridge(basis, outputs, [roughness, 0.1 * roughness])


class Neighbours:
    """The mean of the five nearest rows that are not held out."""

    def __init__(self, points: Floats, outputs: Floats, units: Ints) -> None:
        left = np.column_stack([points, np.ones(len(points))]).astype(np.float32)
        right = np.vstack([-2 * points.T, (points**2).sum(axis=1)]).astype(np.float32)
        strips = [slice(top, top + 64) for top in range(0, len(points), 64)]
        self.nearest = np.vstack([_nearest(left[s] @ right, units[s], units) for s in strips])
        self.outputs = outputs

    def predict(self, held_out: Bools) -> Floats:
        nearest = self.nearest[held_out]
        usable = (nearest >= 0) & ~held_out[nearest]
        usable &= usable.cumsum(axis=1) <= _NEIGHBOURS
        # With groups, all the nearest rows may be held out. They are then the best guess there is.
        usable |= (nearest >= 0) & ~usable.any(axis=1, keepdims=True)
        weights = usable / usable.sum(axis=1, keepdims=True)
        return np.einsum("ij,ijk->ik", weights, self.outputs[nearest])[None]


class Pilots:
    """Five models. The trees are too slow to refit, and always give their out-of-bag answer."""

    def __init__(
        self, points: Floats, outputs: Floats, units: Ints, generator: np.random.Generator
    ) -> None:
        self.models: list[Ridge | Neighbours] = [
            linear_ridge(points, outputs),
            kernel_ridge(points, outputs, generator),
            Neighbours(points, outputs, units),
        ]
        self.trees = extra_trees(points, outputs, units, generator)

    def predict(self, held_out: Bools) -> Floats:
        """Predictions by pilot, held-out row and output."""
        refitted = [model.predict(held_out) for model in self.models]
        return np.concatenate([*refitted, self.trees[None, held_out]])


@kernel
def _nearest(distances: Floats, own_units: Ints, units: Ints) -> Ints:
    """For each row of `distances`, the nearest columns of other units, padded with -1."""
    nearest = np.empty((len(distances), _CANDIDATE_NEIGHBOURS), np.int64)
    found = np.empty(_CANDIDATE_NEIGHBOURS, np.float32)
    for row in range(len(distances)):
        for slot in range(_CANDIDATE_NEIGHBOURS):
            nearest[row, slot], found[slot] = -1, np.inf
        bar = found[-1]
        for other in range(len(units)):
            distance = distances[row, other]
            if distance < bar and units[other] != own_units[row]:
                slot = _CANDIDATE_NEIGHBOURS - 1
                while slot and found[slot - 1] > distance:
                    nearest[row, slot], found[slot] = nearest[row, slot - 1], found[slot - 1]
                    slot -= 1
                nearest[row, slot], found[slot] = other, distance
                bar = found[-1]
    return nearest
