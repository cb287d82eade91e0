"""The part of each unit, as it changes pair of parts by pair of parts."""

import numpy as np
import pandas as pd

from likewise.arrays import Ints
from likewise.split.search.constraints import Constraints, Loads
from likewise.split.search.moves import Pool

Pair = tuple[int, int]

_NO_LOADS = Loads(*np.empty((3, 0), np.int64))


def pairs_of(parts: int) -> list[Pair]:
    """Pairs at up to four distances, such as 1, 2, 4, 8. Evening out each evens out all parts."""
    if parts <= 2:
        return [(0, 1)][: parts - 1]
    if parts == 4:
        return [(0, 1), (2, 3), (0, 2), (1, 3)]
    base = max(2, parts**0.25)
    strides = [round(base**power) for power in range(4) if base**power < parts]
    return [(part, (part + stride) % parts) for stride in strides for part in range(parts)]


class Assignment:
    """Lends units out as pools and takes the result back.

    Moves stay within `cells`. Where those do not fix the strata, `loads` counts them.
    """

    def __init__(
        self, constraints: Constraints, labels: Ints, cells: Ints, loads: Loads | None
    ) -> None:
        self.labels, self.cells, self.weights = labels, cells, constraints.weights
        self.loads = loads or _NO_LOADS
        self.fewest, self.most = constraints.bands(self.loads)
        self.sizes = np.bincount(labels, self.weights, len(constraints.sizes)).astype(np.int64)
        self._offered: list[Ints] = []
        self.counts = np.zeros_like(self.fewest)
        if loads:
            owners = np.repeat(labels, np.diff(loads.starts))
            np.add.at(self.counts, (owners, loads.strata), loads.counts)

    def offer(self, units: Ints) -> None:
        """Keep these units by part, so that finding a pair's takes no pass over all parts'."""
        labels = self.labels[units]
        ends = np.cumsum(np.bincount(labels, minlength=len(self.sizes)))[:-1]
        self._offered = np.split(units[np.argsort(labels, kind="stable")], ends)

    def offered(self, pair: Pair) -> Ints:
        return np.concatenate([self._offered[part] for part in pair])

    def within(self, pair: Pair, units: Ints) -> Ints:
        """The positions in `units` of those that either part of the pair holds."""
        labels = self.labels[units]
        return np.flatnonzero((labels == pair[0]) | (labels == pair[1]))

    def pool(self, pair: Pair, units: Ints) -> Pool:
        """A pool of some of the pair's units. No stratum may stray further from its band."""
        first, second = pair
        units = units[np.argsort(self.cells[units], kind="stable")]
        cells, weights = self.cells[units], self.weights[units]
        _, starts, sizes = np.unique(cells, return_index=True, return_counts=True)
        short, spare = self.fewest[[first, second]], self.most[[first, second]]
        short, spare = short - self.counts[[first, second]], spare - self.counts[[first, second]]
        return Pool(
            units,
            (self.labels[units] == second).astype(np.int8),
            weights,
            cells.astype(np.int32),
            np.repeat(starts, sizes),
            np.repeat(sizes, sizes),
            *self.loads,
            np.zeros(self.counts.shape[1], np.int64),
            np.minimum(0, np.maximum(short[1], -spare[0])),
            np.maximum(0, np.minimum(spare[1], -short[0])),
            bool(len(units) and weights[0] != weights[-1]),
        )

    def spread(self, units: Ints) -> None:
        """Within each cell, deal the labels of these units out again, evenly along their order."""
        if self.loads is not _NO_LOADS:
            return  # Groups of one cell differ in their strata.
        cells, labels = self.cells[units], self.labels[units]
        peers = pd.Series(labels).groupby([cells, labels])
        due = ((peers.cumcount() + 0.5) / peers.transform("size")).to_numpy()
        self.labels[units[np.argsort(cells, kind="stable")]] = labels[np.lexsort((due, cells))]

    def commit(self, pair: Pair, pool: Pool) -> None:
        first, second = pair
        rows = pool.weights @ (pool.side - (self.labels[pool.units] == second))
        self.labels[pool.units] = np.where(pool.side, second, first)
        self.sizes[[first, second]] += -rows, rows
        self.counts[first] -= pool.flow
        self.counts[second] += pool.flow
        if self._offered:
            units = self.offered(pair)
            for part in pair:
                self._offered[part] = units[self.labels[units] == part]
