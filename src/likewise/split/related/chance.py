"""How often chance alone would give a row a twin."""

import numpy as np
import pandas as pd

from likewise.arrays import Floats, Ints
from likewise.split.table.columns import Column
from likewise.split.table.encoding import sample_rows

_MOST_COLUMNS = 40
_WITNESSES = 512
_SAMPLE_ROWS = 20_000
_CELLS_AT_ONCE = 2_000_000


class Coincidences:
    """Estimates how many rows of the table would lie within a small box around a given row.

    The chance of the box is a product over the columns. Columns often repeat each other, so each
    counts only at its highest chance given any earlier one, or all earlier ones, among a sample of
    witnesses. That errs towards calling a twin a coincidence.
    """

    def __init__(self, columns: list[Column], generator: np.random.Generator) -> None:
        self.rows = len(columns[0].values)
        sample = sample_rows(self.rows, _SAMPLE_ROWS, generator)
        collisions = [_collision(column.values[sample]) for column in columns]
        self.columns = [columns[j] for j in np.argsort(collisions, kind="stable")[:_MOST_COLUMNS]]
        values = self._values(sample)
        self.sorted = np.sort(values, axis=1)
        self.least = 1 / (1 + np.count_nonzero(np.diff(self.sorted, axis=1), axis=1))
        self.witnesses = values[:, sample_rows(len(sample), _WITNESSES, generator)]
        self.deviations = np.array(
            [
                line[line != _GAP].std() if column.levels is None and (line != _GAP).any() else 0.0
                for column, line in zip(self.columns, values, strict=True)
            ]
        )

    def expected(self, rows: Ints, twins: Ints) -> Floats:
        """For each row, how many others chance would put as near to it as its twin is."""
        step = max(1, _CELLS_AT_ONCE // self.witnesses.size)
        starts = range(0, len(rows), step)
        chances = [self._chances(rows[s : s + step], twins[s : s + step]) for s in starts]
        return self.rows * np.concatenate([np.empty(0), *chances])

    def _chances(self, rows: Ints, twins: Ints) -> Floats:
        centres = self._values(rows)
        gaps, deviations = np.abs(centres - self._values(twins)), self.deviations[:, None]
        # The box is a cube, as wide as the typical gap. One cut to each gap would always be empty.
        measured = np.where(deviations > 0, gaps / np.where(deviations > 0, deviations, 1), 0)
        typical = np.sqrt(
            np.square(np.minimum(measured, 10)).sum(0) / np.maximum(1, (gaps > 0).sum(0))
        )
        reach = np.where(
            (deviations == 0) & (gaps > 0), np.inf, np.maximum(gaps, typical * deviations)
        )
        low, high = centres - reach * (1 + 1e-9), centres + reach * (1 + 1e-9)

        counts = [
            np.searchsorted(line, top, "right") - np.searchsorted(line, bottom)
            for line, bottom, top in zip(self.sorted, low, high, strict=True)
        ]
        chances = np.maximum((np.array(counts).T - 2) / self.sorted.shape[1], self.least)
        inside = (self.witnesses >= low.T[..., None]) & (self.witnesses <= high.T[..., None])
        # The row's own copies are no witnesses.
        marks = (inside & ~inside.all(axis=1, keepdims=True)).astype(np.float32)
        both = marks @ marks.transpose(0, 2, 1)
        given_one = np.triu(both / (marks.sum(axis=2)[..., None] + 1), 1).max(axis=1)
        so_far = np.minimum.accumulate(marks, axis=1).sum(axis=2)
        given_one[:, 1:] = np.maximum(given_one[:, 1:], so_far[:, 1:] / (so_far[:, :-1] + 1))
        return np.maximum(chances, given_one).prod(axis=1)

    def _values(self, rows: Ints) -> Floats:
        values = np.array([column.values[rows] for column in self.columns], float)
        return np.where(np.isfinite(values), np.clip(values, _GAP / 2, -_GAP / 2), _GAP)


_GAP = -1e100


def _collision(values: Floats) -> float:
    """The chance that two rows have the same value."""
    shares = np.bincount(pd.factorize(values, use_na_sentinel=False)[0]) / len(values)
    return float(shares @ shares)
