"""The one test behind every shift: does a share of the rows differ between train and a part?

Rows of one group, or close in time, tell less than as many independent rows. How much less is
measured within the parts, where a difference between the parts cannot disturb it.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import rel_entr, stdtr

from likewise.arrays import Bools, Floats, Ints

_MOST_BUNDLES = 64  # For each part.
_STRETCHES = 48
_MOST_PERSISTENT = 0.9
_ABRUPT = 0.25
_TINY = 1e-9


class Comparison(NamedTuple):
    """Some shares, or means of scores from 0 to 1. All but `train` are by later part and share."""

    train: Floats
    later: Floats
    chance: Floats  # Of so large a gap in a sound split of this kind.
    chance_if_independent: Floats

    @property
    def gap(self) -> Floats:
        return self.later - self.train

    @property
    def matters(self) -> Bools:
        """Five points, or one point where that triples a rare share."""
        low, high = np.minimum(self.train, self.later), np.maximum(self.train, self.later)
        is_tripled = (high >= 3 * low) | (1 - low >= 3 * (1 - high))
        return high - low >= np.where(is_tripled, 0.01, 0.05)


class Blocks:
    """Rows that may be alike, in blocks that each lie in one part and are numbered part by part."""

    def __init__(self, of_row: Ints, labels: Ints, mates: Floats, in_time: bool) -> None:
        self.of_row, self.count, self.in_time = of_row, int(of_row.max()) + 1, in_time
        self.part = np.zeros(self.count, np.int64)
        self.part[of_row] = labels
        self.starts = np.searchsorted(self.part, np.arange(labels.max() + 1))
        # The size of a row's group, on average over the rows of each block.
        self.mates = np.bincount(of_row, mates) / np.bincount(of_row)

    @classmethod
    def of_groups(cls, units: Ints, labels: Ints) -> "Blocks":
        units = np.unique(labels * (units.max() + 1) + units, return_inverse=True)[1]
        bundles = np.unique(labels * _MOST_BUNDLES + units % _MOST_BUNDLES, return_inverse=True)[1]
        return cls(bundles, labels, np.bincount(units)[units].astype(float), in_time=False)

    @classmethod
    def of_time(cls, labels: Ints) -> "Blocks":
        """The rows come part by part, and each part's in order of time."""
        sizes = np.bincount(labels)
        counts = np.clip(sizes * _STRETCHES // len(labels), 6, None).clip(1, (sizes + 3) // 4)
        places = np.arange(len(labels)) - (np.cumsum(sizes) - sizes)[labels]
        blocks = (np.cumsum(counts) - counts)[labels] + places * counts[labels] // sizes[labels]
        return cls(blocks, labels, np.bincount(blocks)[blocks].astype(float), in_time=True)

    def inflation(
        self, rows: Floats, sums: Floats, scatter: Floats, is_abrupt: Bools
    ) -> tuple[Floats, Floats, Floats]:
        """By how much a mean's variance exceeds that over independent rows, in train and in each
        later part, and the degrees of freedom behind that.

        `rows` and `sums` are by block, and `scatter` is each part's sum of squared deviations.
        """
        rows, mates = rows[:, None], self.mates[:, None]
        sizes = np.maximum(self._by_part(rows), _TINY)
        excess = sums - rows * (self._by_part(sums) / sizes)[self.part]
        weights, evenness = rows / sizes[self.part], self._by_part(rows**2) / sizes**2
        # What the squared excesses add up to, for rows of variance 1 that are independent,
        # and for rows that are the same throughout a group.
        if_free = sizes * (1 - evenness)
        if_same = self._by_part(rows * mates * (1 - 2 * weights + evenness[self.part]))
        beyond = self._by_part(excess**2) - scatter / sizes * if_free
        at_most = scatter / sizes * (if_same - if_free)
        follows = (np.diff(self.part, prepend=-1) == 0)[:, None]
        lagged = self._by_part(excess * np.roll(excess, 1, axis=0) * follows)
        blocks = self._by_part(rows * mates) ** 2 / (self._by_part((rows * mates) ** 2) + _TINY)

        def ratio(top: Floats, bottom: Floats, most: float) -> Floats:
            # A change that sets in midway through a part must not excuse itself.
            counts = ~(is_abrupt & self.in_time)
            own = (top[0] + top[1:] * counts) / (bottom[0] + bottom[1:] * counts + _TINY)
            # A share that happens to be steady proves little where those beside it are not.
            top, bottom = top.sum(axis=1, keepdims=True), bottom.sum(axis=1, keepdims=True)
            pooled = (top[0] + top[1:] * counts) / (bottom[0] + bottom[1:] * counts + _TINY)
            return np.clip(np.maximum(own, pooled), 0, most)

        alike, freedom = ratio(beyond, at_most, 1), np.maximum(blocks[0] + blocks[1:] - 2, 1)
        memory: Floats = np.ones_like(alike)
        if self.in_time:
            persistence = ratio(lagged, self._by_part(excess**2), 1)
            # An estimate from few blocks is too low, by Kendall's formula.
            persistence = np.minimum(persistence + 4 * persistence / freedom, _MOST_PERSISTENT)
            memory = (1 + persistence) / (1 - persistence)
        size = np.maximum(self._by_part(rows * mates) / sizes, 1)
        return (1 + alike * (size[0] - 1)) * memory, (1 + alike * (size[1:] - 1)) * memory, freedom

    def _by_part(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts)


class Yardstick:
    """Compares each later part with train, allowing for each way in which rows may be alike."""

    def __init__(self, labels: Ints, groupings: list[Blocks]) -> None:
        self.labels, self.parts, self.groupings = labels, int(labels.max()) + 1, groupings

    def compare(self, bins: Ints, scores: Floats, weight: float = 1) -> Comparison:
        """Compare the means of `scores`, which are by bin and share. Rows of bin -1 do not count.

        Each row counts as `weight` of one.
        """
        rows, sums, squares = _tally(self.labels, self.parts, bins, scores)
        sizes = np.maximum(rows, _TINY)[:, None]
        means = np.clip(sums / sizes, 0, 1)
        train, later, both = means[0], means[1:], sizes[0] + sizes[1:]
        pooled = (sums[0] + sums[1:]) / both
        variance = np.maximum((squares[0] + squares[1:]) / both - pooled**2, _TINY)
        # A score that varies less than a 0/1 mark of its mean counts as that many more marks.
        worth = weight * np.maximum(pooled * (1 - pooled), _TINY) / variance
        first, second = sizes[0] * worth, sizes[1:] * worth
        chance = if_independent = chance_of_gap(train, first, later, second, np.inf)
        scatter, is_abrupt = squares - sizes * means**2, np.abs(later - train) > _ABRUPT
        for blocks in self.groupings:
            by_block = _tally(blocks.of_row, blocks.count, bins, scores)[:2]
            in_train, in_later, freedom = blocks.inflation(*by_block, scatter, is_abrupt)
            allowing = chance_of_gap(train, first / in_train, later, second / in_later, freedom)
            chance = np.maximum(chance, allowing)
        return Comparison(train, later, chance, if_independent)

    def compare_scores(self, scores: Floats, counts: Bools, weight: float = 1) -> Comparison:
        """Compare the means of one score a row, on any scale, over the rows that `counts` marks."""
        low, high = scores[counts].min(), scores[counts].max()
        bins = np.where(counts, 255 * (scores - low) / (high - low or 1) + 0.5, -1).astype(np.int64)
        return self.compare(bins, np.linspace(0, 1, 256)[:, None], weight)


def chance_of_gap(
    first: Floats, first_rows: Floats, second: Floats, second_rows: Floats, freedom: Floats | float
) -> Floats:
    """The two-sided chance of two shares so far apart, by the likelihood ratio.

    Half a row is moved towards agreement, so that a handful of rare rows proves nothing.
    """
    pooled = (first * first_rows + second * second_rows) / (first_rows + second_rows)
    pooled = np.clip(pooled, 1e-15, 1 - 1e-15)
    deviance = 0
    for share, rows in (first, first_rows), (second, second_rows):
        share = share + np.clip(pooled - share, -0.5 / rows, 0.5 / rows)
        deviance += 2 * rows * (rel_entr(share, pooled) + rel_entr(1 - share, 1 - pooled))
    return 2 * stdtr(freedom, -np.sqrt(np.maximum(deviance, 0)))


def _tally(keys: Ints, count: int, bins: Ints, scores: Floats) -> tuple[Floats, Floats, Floats]:
    """By key: the rows that count, and the sums of their scores and of the squares."""
    width = len(scores) + 1
    cells = np.bincount(keys * width + bins + 1, minlength=count * width)
    cells = cells.reshape(count, width)[:, 1:].astype(float)
    scores = scores.astype(float)
    return cells.sum(axis=1), cells @ scores, cells @ scores**2
