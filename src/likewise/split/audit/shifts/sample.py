"""The rows on which shifts are looked for."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from likewise.arrays import Bools, Ints
from likewise.split.audit.parts import Parts
from likewise.split.audit.precision import in_single_precision
from likewise.split.audit.shifts.shares import Blocks, Yardstick
from likewise.split.table.columns import Column
from likewise.split.table.encoding import sample_rows
from likewise.split.table.table import Table

# So many rows show any difference that is large enough to matter.
_ROWS, _CELLS, _FEWEST_ROWS = 48_000, 5_000_000, 1000


@dataclass(frozen=True)
class Sample:
    """Rows part by part, and within a part in order of time where there is one."""

    features: list[Column]
    targets: list[Column]
    parts: Parts  # Of the whole table.
    labels: Ints
    units: Ints
    halves: Bools  # Cuts each part in two, between units or in time.
    yardstick: Yardstick

    def folds(self, eligible: Bools, most: int) -> Iterator[tuple[Ints, Bools]]:
        """For each half: up to `most` of its `eligible` rows to learn from, and the other half."""
        for half in self.halves, ~self.halves:
            rows = np.flatnonzero(eligible & half)
            yield rows[sample_rows(len(rows), most, np.random.default_rng(0))], ~half


def draw_sample(table: Table, parts: Parts, units: Ints | None, order: Ints | None) -> Sample:
    generator = np.random.default_rng(0)
    total = min(_ROWS, _CELLS // max(1, len(table.features)))
    line = np.arange(table.rows) if order is None else order
    members = np.split(
        line[np.argsort(parts.labels[line], kind="stable")], parts.sizes.cumsum()[:-1]
    )
    each = max(_FEWEST_ROWS, total // len(members))
    rows = np.concatenate([some[sample_rows(len(some), each, generator)] for some in members])
    labels = parts.labels[rows]

    groupings = [] if order is None else [Blocks.of_time(labels)]
    own = np.arange(len(rows)) if units is None else pd.factorize(units[rows])[0]
    own = generator.permutation(own.max() + 1)[own]
    if own.max() + 1 < len(rows):
        groupings.append(Blocks.of_groups(own, labels))
    places = pd.Series(own if order is None else np.arange(len(rows))).groupby(labels)
    halves = (places.rank(pct=True) > 0.5).to_numpy()
    features, targets = (
        [in_single_precision(column.take(rows)) for column in columns]
        for columns in (table.features, table.targets)
    )
    return Sample(features, targets, parts, labels, own, halves, Yardstick(labels, groupings))
