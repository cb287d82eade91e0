"""Judge any split, whoever made it, against random splits of the same table."""

from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from likewise.arrays import Ints
from likewise.split.audit import leaks
from likewise.split.audit.differences import RandomSplits, column_differences, placed
from likewise.split.findings import Finding
from likewise.split.maths.algebra import serial_blas
from likewise.split.maths.homogeneity import worst_homogeneity
from likewise.split.measures import Measures, read_labels
from likewise.split.table.keys import read_groups

_FEWEST_SPLITS, _MOST_SPLITS = 19, 199
_KERNEL_WORK = 1e9  # Pairs of rows times random parts.
_FAR = 7  # So many times the median gap is 4.7 standard errors: rare even among many columns.
_SHOWN = 12
_LIKENESS = {
    "unknown": "The table has no column by which to compare the parts",
    "different": "The parts differ more than chance would make them",
    "unlucky": "The parts are less alike than those of most random splits",
    "alike": "The parts are more alike than those of a random split",
    "typical": "The parts are about as alike as those of a random split",
}


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """The result of `audit`. Each figure is that of the worst part against the rest.

    measures: H, K and energy, each with its `value`, the `typical` (median) value of a random
        split, and its `percentile` among random splits. Low is alike.
    columns: each column's `role`, `kind`, share `missing` and whether it was `used`, and its
        `difference`, placed in the same way: the gap between means in standard deviations, or for
        a category, the total variation distance.
    crossing_groups: groups with rows in more than one part.
    crossing_duplicates: how many rows equal a row of an earlier part, train being the first.
    unseen_levels: by column, the levels that train lacks.
    dimension: the principal components behind H and K.
    sampled_rows: the size of the subsample behind K and energy, or None where they are exact.
    """

    sizes: dict[Any, int]
    measures: pd.DataFrame
    columns: pd.DataFrame
    crossing_groups: list[Any]
    crossing_duplicates: int
    unseen_levels: dict[str, list[Any]]
    dimension: int
    sampled_rows: int | None

    @property
    def h(self) -> float:
        return float(self.measures.loc["H", "value"])

    @property
    def k(self) -> float:
        return float(self.measures.loc["K", "value"])

    @property
    def energy(self) -> float:
        return float(self.measures.loc["energy", "value"])

    @property
    def alarming(self) -> bool:
        """Whether the parts are unlike, or share groups or rows."""
        unlike = self._likeness().kind in ("different", "unlucky")
        return unlike or bool(self.crossing_groups or self.crossing_duplicates)

    @property
    def verdict(self) -> str:
        """The audit in one sentence."""
        likeness = self._likeness().message
        crossing = [
            _counted(count, noun)
            for count, noun in [
                (len(self.crossing_groups), "group"),
                (self.crossing_duplicates, "duplicate row"),
            ]
            if count
        ]
        return likeness + (f"; they share {' and '.join(crossing)}." if crossing else ".")

    def __repr__(self) -> str:
        tables = [table.to_string(float_format="{:.3g}".format) for table in self._tables()]
        return "\n\n".join([self.verdict, *tables, "\n".join(self._notes())])

    def _repr_html_(self) -> str:
        tables = "".join(table.to_html(float_format="{:.3g}".format) for table in self._tables())
        notes = "".join(f"<li>{escape(note)}</li>" for note in self._notes())
        return f"<div><p><strong>{escape(self.verdict)}</strong></p>{tables}<ul>{notes}</ul></div>"

    def _likeness(self) -> Finding:
        """Rests on the columns, H and energy, since K says little in many dimensions."""
        judged, columns = self.measures.loc[["H", "energy"]], self.columns
        astray = columns[
            (columns.percentile == 100) & (columns.difference > _FAR * columns.typical)
        ]
        if len(astray):
            name = astray.column[astray.difference.idxmax()]
            return Finding("different", name, f"{_LIKENESS['different']}, most of all in {name}")
        holds = {
            "unknown": not columns.used.any(),
            "different": ((judged.percentile == 100) & (judged.value > 2 * judged.typical)).any(),
            "unlucky": judged.percentile.min() >= 95,
            "alike": judged.percentile.min() <= 1 and judged.percentile.max() < 90,
        }
        kind = next((kind for kind in holds if holds[kind]), "typical")
        return Finding(kind, None, _LIKENESS[kind])

    def _tables(self) -> list[pd.DataFrame]:
        used = self.columns[self.columns.used].set_index("column").rename_axis(None)
        worst = used.sort_values("difference", ascending=False, kind="stable").head(_SHOWN)
        return [self.measures, worst[["kind", "difference", "typical", "percentile"]]]

    def _notes(self) -> list[str]:
        ignored = self.columns[~self.columns.used]
        lists = {
            "Rows": [f"{size:,} in part {part}" for part, size in self.sizes.items()],
            "Ignored": [f"{row.column} ({row.kind})" for row in ignored.itertuples()],
            "Groups in more than one part": self.crossing_groups,
            **{f"Levels of {name} that train lacks": v for name, v in self.unseen_levels.items()},
        }
        notes = [f"{title}: {_listed(items)}." for title, items in lists.items() if items]
        notes.append(f"H and K use {_counted(self.dimension, 'principal component')}.")
        if self.sampled_rows:
            notes.append(f"K and energy are those of a subsample of {self.sampled_rows:,} rows.")
        if (used := self.columns.used.sum()) > _SHOWN:
            notes.append(f"Of {used:,} columns, the {_SHOWN} that differ most are shown.")
        return notes


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _listed(items: list[Any]) -> str:
    more = f" and {len(items) - _SHOWN:,} more" if len(items) > _SHOWN else ""
    return ", ".join(map(str, items[:_SHOWN])) + more


@serial_blas()
def audit(X: Any, labels: Any, y: Any = None, groups: Any = None) -> Audit:
    """Measure how alike the parts of a split are, and look for leaks between them.

    `labels` gives each row's part, by number or name. Train is the part named "train", or else the
    first in sorted order. Where the split keeps `groups` whole, so do the random splits.

    >>> X = np.random.default_rng(0).normal(size=(200, 3))
    >>> audit(X, X[:, 0] > 0.5).verdict
    'The parts differ more than chance would make them, most of all in x0.'
    """
    measures = Measures(X, y)
    labels, names = read_labels(labels, measures.rows)
    units: Ints = np.arange(measures.rows)
    crossing = []
    if groups is not None:
        group_of_row, group_names = read_groups(groups, measures.rows)
        crossing = leaks.crossing_groups(group_of_row, group_names, labels)
        units = units if crossing else group_of_row
    sizes, dimension = np.bincount(labels), measures.dimension(labels)
    chance = RandomSplits(units, sizes, _split_count(_MOST_SPLITS * 5 / len(sizes)))

    bundled = measures.moments(chance.bundle_of_row, chance.bundles, dimension)
    moments = [measures.moments(labels, len(sizes), dimension), *chance.part_sums(bundled)]
    h = np.array([worst_homogeneity(parts, dimension) for parts in moments])
    rows = measures.scored_rows(labels)
    splits = _with_random_splits(labels[rows], units[rows])
    k, energy = measures.k_of(splits, rows, dimension), measures.energy_of(splits, rows)

    columns = measures.features, measures.targets
    return Audit(
        sizes=dict(zip(names.tolist(), sizes.tolist(), strict=True)),
        measures=pd.DataFrame(list(map(placed, (h, k, energy))), index=["H", "K", "energy"]),
        columns=column_differences(*columns, measures.encoder, labels, chance),
        crossing_groups=crossing,
        crossing_duplicates=leaks.crossing_duplicates(*columns, labels),
        unseen_levels=leaks.unseen_levels(*columns, labels),
        dimension=dimension,
        sampled_rows=None if isinstance(rows, slice) else len(rows),
    )


def _split_count(affordable: float) -> int:
    return int(np.clip(affordable, _FEWEST_SPLITS, _MOST_SPLITS))


def _with_random_splits(labels: Ints, units: Ints) -> list[Ints]:
    sizes = np.bincount(labels)
    count = _split_count(_KERNEL_WORK / len(labels) ** 2 / (len(sizes) - 1))
    return [labels, *RandomSplits(pd.factorize(units)[0], sizes, count).of_rows()]
