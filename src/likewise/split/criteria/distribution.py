"""K and energy distance: one objective uᵀGu, with two kernels G."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from likewise.arrays import Floats, Ints
from likewise.split.criteria.base import Pairwise, Task
from likewise.split.criteria.quadratic import POOL_UNITS, MoveTable
from likewise.split.maths import gram
from likewise.split.maths.algebra import add_rows
from likewise.split.search.assignment import Pair
from likewise.split.search.constraints import FREE
from likewise.split.search.moves import Pool
from likewise.split.search.tabu import Move, Objective
from likewise.split.table.encoding import Encoder, spanned_dimension
from likewise.streams import new_stream

_BREADTH = 48
_SHORTLIST = 4
_PASSES = 2
_SCORED_REGIONS = 16


def energy(task: Task) -> "Distribution":
    return Distribution(
        task, Encoder(task.table.features + task.table.targets, task.table.rows)(slice(None)), None
    )


def density(task: Task) -> "Distribution":
    points = Encoder(task.table.features + task.table.targets, task.table.rows).whitened()
    points = points[:, : spanned_dimension(points.shape[1], task.assignment.sizes.min())]
    return Distribution(task, points, gram.scott_bandwidth(*points.shape))


class Distribution(Pairwise):
    """Searches regions of nearby units each on its own, and a region one pool at a time.

    Up to 20,000 rows there is one region, and the objective is exact.
    """

    def __init__(self, task: Task, points: Floats, bandwidth: float | None) -> None:
        self.task, self.bandwidth, self.dimension = task, bandwidth, points.shape[1]
        weights, owners = task.constraints.weights, task.constraints.unit_of_row
        rows = np.argsort(owners, kind="stable")
        self.kept = weights
        if task.constraints.grouped and task.table.rows > gram.EXACT_ROWS:
            # A few random rows stand for each large group.
            self.kept = np.minimum(weights, max(4, gram.EXACT_ROWS // len(weights)))
            rows = task.generator.permutation(task.table.rows)
            ranks = pd.Series(owners[rows]).groupby(owners[rows]).cumcount().to_numpy()
            rows = rows[ranks < self.kept[owners[rows]]]
            rows = rows[np.argsort(owners[rows], kind="stable")]
        self.points = points[rows]
        self.masses = np.repeat(weights / self.kept, self.kept)
        self.starts = np.cumsum(self.kept) - self.kept
        self.centres = np.add.reduceat(self.points, self.starts) / self.kept[:, None]
        # The pairs of rows within regions stay near EXACT_ROWS² in all.
        share = min(1, gram.EXACT_ROWS / len(self.points)) ** 2
        size = max(POOL_UNITS, int(share * len(weights)))
        self.regions = self._blocks(np.arange(len(weights)), size)
        if len(self.regions) > 1:
            # No move crosses a region's border, so each region must start with its due.
            units = np.concatenate(self.regions)
            task.assignment.spread(units[task.constraints.pins[units] == FREE])

    def objectives(self, pair: Pair) -> Iterator[Objective]:
        assignment = self.task.assignment
        for region in self.regions:
            region = region[assignment.within(pair, region)]
            if len(np.unique(assignment.labels[region])) == 2:
                yield from self._region_objectives(pair, region)

    def _region_objectives(self, pair: Pair, region: Ints) -> Iterator[Objective]:
        assignment, generator = self.task.assignment, self.task.generator
        sizes = assignment.sizes[list(pair)]
        step, scale = (1 / sizes).sum(), self._factor(sizes[1] / sizes.sum())
        rows = self._rows(region)
        points, masses = self.points[rows], self.masses[rows]
        owners = np.repeat(np.arange(len(region)), self.kept[region])

        def charges() -> Floats:
            """u / step, centred within the region."""
            inside = assignment.labels[region][owners] == pair[1]
            return masses * (inside - masses @ inside / masses.sum())

        now = charges()
        field = gram.potentials(points, points, now, self.bandwidth)
        free = region[self.task.constraints.pins[region] == FREE]
        passes = 1 if len(free) <= POOL_UNITS else _PASSES
        blocks = [block for _ in range(passes) for block in self._blocks(free, POOL_UNITS)]
        for block in blocks:
            pool = assignment.pool(pair, block)
            sums = np.add.reduceat(masses * field, np.searchsorted(owners, np.arange(len(region))))
            potential = sums[np.searchsorted(region, pool.units)]
            table = MoveTable(pool, self._gram(pool.units), potential, new_stream(generator))
            objective = FormObjective(pool, table, float(now @ field), scale * step**2)
            if len(self.regions) > 1:
                objective.restarts = 0  # They gain less than the regions' borders lose.
            yield objective
            if block is not blocks[-1]:
                before, now = now, charges()
                moved = np.flatnonzero(np.abs(now - before) > 0.5)
                change = (now - before)[moved]
                field += gram.potentials(points, points[moved], change, self.bandwidth)

    def score(self) -> float:
        labels, sizes = self.task.assignment.labels, self.task.assignment.sizes
        scored = self.regions[:: -(-len(self.regions) // _SCORED_REGIONS)]
        shares = (sizes / sizes.sum())[: 1 if len(sizes) == 2 else None]
        total = np.zeros(len(shares))
        for region in scored:
            rows = self._rows(region)
            masses = self.masses[rows]
            inside = np.repeat(labels[region], self.kept[region])[:, None] == np.arange(len(shares))
            charges = masses[:, None] * (inside - masses @ inside / masses.sum())
            total += gram.forms(self.points[rows], charges, self.bandwidth)
        steps = 1 / (shares * (1 - shares) * sizes.sum())
        return float(max(total * steps**2 * self._factor(shares))) * len(self.regions) / len(scored)

    def _factor(self, share: Floats | float) -> Floats | float:
        if self.bandwidth is None:
            return 1.0
        return gram.density_factor(share, self.bandwidth, self.dimension)

    def _rows(self, units: Ints) -> Ints:
        counts = self.kept[units]
        offsets = self.starts[units] - (np.cumsum(counts) - counts)
        return np.repeat(offsets, counts) + np.arange(counts.sum())

    def _gram(self, units: Ints) -> Floats:
        """G summed over the rows of each pair of units."""
        rows = self._rows(units)
        points, masses = self.points[rows], self.masses[rows]
        if not self.task.constraints.grouped:
            return gram.gram_matrix(points, self.bandwidth, np.float32)
        owners = np.repeat(np.arange(len(units)), self.kept[units])
        half = np.zeros((len(units), len(units)))
        for top, side, tile in gram.tiles(points, points, self.bandwidth):
            present, starts = np.unique(owners[side], return_index=True)
            tile *= np.outer(masses[top], masses[side] / (2 if top == side else 1))
            sums = np.zeros((owners[top][-1] - owners[top][0] + 1, len(present)))
            add_rows(sums, owners[top] - owners[top][0], np.add.reduceat(tile, starts, axis=1))
            half[owners[top][0] : owners[top][-1] + 1, present[0] : present[-1] + 1] += sums
        return (half + half.T).astype(np.float32)

    def _blocks(self, units: Ints, size: int) -> list[Ints]:
        """Cut units into sorted blocks of nearby ones, across the line between random members."""
        if len(units) <= size:
            return [np.sort(units)]
        centres, blocks = self.centres[units], -(-len(units) // size)
        first, second = centres[self.task.generator.choice(len(units), 2, replace=False)]
        cut = len(units) * (blocks // 2) // blocks
        order = np.argpartition(centres @ (first - second), cut)
        return self._blocks(units[order[:cut]], size) + self._blocks(units[order[cut:]], size)


class FormObjective(Objective):
    """`scale` times a quadratic form."""

    patience = 40
    progress = 0.002

    def __init__(self, pool: Pool, table: MoveTable, form: float, scale: Floats | float) -> None:
        super().__init__(pool, table.stream)
        self.table, self.scale = table, float(scale)
        self.value = max(0.0, self.scale * form)
        self.goal = 1e-6 * self.value

    def propose(self, thorough: bool) -> list[Move]:
        moves, effects = self.table.best_moves(_SHORTLIST, POOL_UNITS if thorough else _BREADTH)
        return [
            Move(tuple(i for i in padded if i >= 0), self.value + self.scale * effect)
            for padded, effect in zip(moves.tolist(), effects.tolist(), strict=True)
        ]

    def update(self, units: Ints) -> None:
        self.value += self.scale * self.table.update(units)
