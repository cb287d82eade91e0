"""Ridge regressions on the features, and on Gaussian bumps around some of the rows."""

import numpy as np
from scipy.special import expit

from likewise.arrays import Bools, Floats
from likewise.split.pilots.inputs import Batch, Predictor

_NEWTON_STEPS = 5
_MOST_LOGISTIC = 4_000_000  # Rows times columns times marks.


class Linear:
    """A ridge regression for numbers and a logistic one for marks, with a penalty of 1."""

    def __init__(self, is_mark: Bools) -> None:
        self.is_mark = is_mark

    def fit(self, train: Batch, held_out: Bools) -> Predictor:
        design, penalty = _with_intercept(train.points), np.eye(train.points.shape[1])
        coefficients = _ridges(design, train.outputs, [penalty])[0]
        is_logistic = self.is_mark & (design.size * self.is_mark.sum() <= _MOST_LOGISTIC)
        for mark in np.flatnonzero(is_logistic):
            coefficients[:, mark] = _logistic(design, train.outputs[:, mark], penalty)
        slopes, intercepts = (
            coefficients[:-1].astype(np.float32),
            coefficients[-1].astype(np.float32),
        )

        def predict(batch: Batch) -> Floats:
            scores = batch.points @ slopes + intercepts
            scores[:, is_logistic] = expit(scores[:, is_logistic])
            return scores[None]

        return predict


class Smooth:
    """Two Gaussian kernel ridges, one smooth and one sharp, on a sample of landmarks."""

    def __init__(self, landmarks: Floats) -> None:
        # The width that scikit-learn's support vector machines take by default.
        gamma = 1 / (landmarks.var(axis=0).sum() or 1)
        self.gamma, self.slopes = np.float32(gamma), (2 * gamma * landmarks.T).astype(np.float32)
        self.offsets = (gamma * (landmarks**2).sum(axis=1)).astype(np.float32)
        self.roughness = self._bumps(landmarks).astype(float) + 1e-4 * np.eye(len(landmarks))

    def fit(self, train: Batch, held_out: Bools) -> Predictor:
        design, penalties = _with_intercept(self._bumps(train.points)), [1, 0.1]
        solved = _ridges(design, train.outputs, [p * self.roughness for p in penalties])
        slopes, intercepts = solved[:, :-1].astype(np.float32), solved[:, -1:].astype(np.float32)
        return lambda batch: self._bumps(batch.points) @ slopes + intercepts

    def _bumps(self, points: Floats) -> Floats:
        exponents = points @ self.slopes
        exponents -= self.offsets
        exponents -= self.gamma * np.einsum("ij,ij->i", points, points)[:, None]
        # Far rows would otherwise give subnormal numbers, which are slow.
        return np.exp(np.clip(exponents, -30, 0, out=exponents), out=exponents)


def _with_intercept(basis: Floats) -> Floats:
    return np.column_stack([basis, np.ones(len(basis))])


def _ridges(design: Floats, outputs: Floats, penalties: list[Floats]) -> Floats:
    """Coefficients by penalty, term and output. The last term is a free intercept."""
    gram = design.T @ design
    systems = np.array([gram + _sparing_intercept(penalty) for penalty in penalties])
    return np.linalg.solve(systems, (design.T @ outputs)[None])


def _logistic(design: Floats, marks: Floats, penalty: Floats) -> Floats:
    coefficients, penalty = np.zeros(design.shape[1]), _sparing_intercept(penalty)
    for _ in range(_NEWTON_STEPS):
        chances = expit(design @ coefficients)
        curvature = (design.T * (chances * (1 - chances) + 1e-4)) @ design + penalty
        coefficients += np.linalg.solve(
            curvature, (marks - chances) @ design - penalty @ coefficients
        )
    return coefficients


def _sparing_intercept(penalty: Floats) -> Floats:
    padded = np.zeros((len(penalty) + 1,) * 2)
    padded[:-1, :-1] = penalty
    return padded
