"""The paper's criterion H, searched in its hyperplane neighbourhood (section 3.1)."""

from collections.abc import Iterable, Iterator

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.kernels import kernel
from likewise.split.criteria.base import Pairwise, Task, candidates, sum_terms
from likewise.split.criteria.quadratic import POOL_UNITS, MoveTable
from likewise.split.maths.homogeneity import (
    centre_and_covariance,
    homogeneity,
    least_ellipsoid,
    moments_by_key,
    worst_homogeneity,
)
from likewise.split.search.assignment import Pair
from likewise.split.search.constraints import FREE
from likewise.split.search.moves import Pool
from likewise.split.search.tabu import Move, Objective
from likewise.split.table.encoding import Encoder, spanned_dimension
from likewise.streams import Stream, new_stream

# ε of the paper, as a share of the shift in g_A − g_T that a swap at distance 1 makes.
EPSILON = 0.01
_RESCORED = 4
_SHAPE_WEIGHT = 0.01
_SIZE_WEIGHT = 0.01


class Ellipsoid(Pairwise):
    def __init__(self, task: Task) -> None:
        self.task = task
        points = Encoder(task.table.features + task.table.targets, task.table.rows).whitened()
        self.dimension = size = spanned_dimension(points.shape[1], task.assignment.sizes.min())

        def terms(rows: slice) -> Floats:
            some = points[rows, :size]
            return moments_by_key(some, np.arange(len(some)), len(some))

        labels, free = task.assignment.labels, task.constraints.pins == FREE
        # Pinned rows are no random draw, and may take far more to make up for.
        least = 2 * POOL_UNITS * (1 if free.all() else 8)
        units = candidates(np.where(free, labels + 1, 0), size, least, task.generator)
        self.units = units[free[units]]
        self.moments, self.others = sum_terms(
            task, terms, self.units, labels, len(task.assignment.sizes)
        )

    def objectives(self, pair: Pair) -> Iterator[Objective]:
        assignment, generator = self.task.assignment, self.task.generator
        units = generator.permutation(self.units[assignment.within(pair, self.units)])
        for some in np.array_split(units, max(1, -(-len(units) // POOL_UNITS))):
            pool = assignment.pool(pair, some)
            moments = self._moments_of(pair)
            terms = self.moments[np.searchsorted(self.units, pool.units)]
            stream = new_stream(generator)
            objective = EllipsoidObjective(pool, terms, moments, self.dimension, stream)
            before = objective.value
            yield objective
            if objective.value > 0.95 * before:
                return

    def score(self) -> float:
        return worst_homogeneity(self._moments_of(range(len(self.others))), self.dimension)

    def _moments_of(self, parts: Iterable[int]) -> Floats:
        labels = self.task.assignment.labels[self.units]
        return np.array([self.others[part] + self.moments[labels == part].sum(0) for part in parts])


class EllipsoidObjective(Objective):
    """Screens swaps by a quadratic in the gaps between moments, and rescores the best by H."""

    goal = 1e-9
    patience = 150
    restarts = 3

    def __init__(
        self, pool: Pool, terms: Floats, moments: Floats, dimension: int, stream: Stream
    ) -> None:
        super().__init__(pool, stream)
        self.terms, self.moments, self.dimension = terms, moments, dimension
        self.points = terms[:, 1 : 1 + dimension] / terms[:, :1]
        self.step = (1 / moments[:, 0]).sum()
        self.value = homogeneity(moments[0], moments[1], dimension)
        self.patience = min(self.patience, len(terms))
        whole = moments.sum(axis=0) / moments[:, 0].sum()
        vectors = _screened(terms - terms[:, :1] * whole, dimension)
        gap = _screened(np.diff(moments / moments[:, :1], axis=0), dimension)[0]
        single = vectors.astype(np.float32)
        self.table = MoveTable(pool, single @ single.T.copy(), vectors @ gap / self.step, stream)

    def heights(self) -> Floats:
        """Each unit's signed distance from the hyperplane P, positive towards side 0's centre."""
        centres = self.moments[:, 1 : 1 + self.dimension] / self.moments[:, :1]
        normal = centres[0] - centres[1]
        length = np.sqrt(normal @ normal)
        normal = normal / length if length >= EPSILON * self.step else self.major_axis(normal)
        return self.points @ normal - (centres[0] + centres[1]) @ normal / 2

    def major_axis(self, gap: Floats) -> Floats:
        """The greatest axis of E_M."""
        first, second = (centre_and_covariance(part, self.dimension)[1] for part in self.moments)
        alpha = least_ellipsoid(first, second, gap)[1]
        shape = alpha * np.linalg.pinv(first) + (1 - alpha) * np.linalg.pinv(second)
        return np.linalg.eigh(shape)[1][:, 0]

    def propose(self, thorough: bool) -> list[Move]:
        heights, side = self.heights(), self.pool.side
        across = None if thorough else (heights > 0) != side
        moves, _ = self.table.best_moves(_RESCORED, len(side), across)
        values = _rescore(self.moments, self.terms, side, moves, self.dimension)
        proposals = []
        for value, padded in sorted(zip(values.tolist(), moves.tolist(), strict=True)):
            units = tuple(i for i in padded if i >= 0)
            proposals.append(Move(units, value, sum(abs(heights[i]) for i in units)))
        return proposals

    def update(self, units: Ints) -> None:
        self.table.update(units)
        _shift(self.moments, self.terms, self.pool.side, units)
        self.value = homogeneity(self.moments[0], self.moments[1], self.dimension)


def _screened(terms: Floats, dimension: int) -> Floats:
    """Vectors whose squared length is ‖mean‖² + a little of ‖covariance‖² and of its trace²."""
    on_diagonal = np.equal(*np.triu_indices(dimension))
    second = terms[:, 1 + dimension :]
    shape = second * np.sqrt(_SHAPE_WEIGHT * (2 - on_diagonal))
    size = second @ on_diagonal * np.sqrt(_SIZE_WEIGHT)
    return np.column_stack([terms[:, 1 : 1 + dimension], shape, size])


@kernel
def _shift(moments: Floats, terms: Floats, side: Ints, units: Ints) -> None:
    for i in units:
        if i >= 0:
            for term in range(terms.shape[1]):
                moments[side[i], term] -= terms[i, term]
                moments[1 - side[i], term] += terms[i, term]


@kernel
def _rescore(moments: Floats, terms: Floats, side: Ints, moves: Ints, dimension: int) -> Floats:
    """H after each move."""
    values = np.empty(len(moves))
    for row in range(len(moves)):
        after = moments.copy()
        _shift(after, terms, side, moves[row])
        values[row] = homogeneity(after[0], after[1], dimension)
    return values
