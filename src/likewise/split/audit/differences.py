"""How far each column's parts are apart, in a given split and in random ones."""

import numpy as np
import pandas as pd

from likewise.arrays import Floats, Ints
from likewise.split.search.chance import cut_shuffled
from likewise.split.table.columns import Column
from likewise.split.table.encoding import Encoder, LevelCode, NumberCode

_MAX_BUNDLES = 2048


class RandomSplits:
    """Random splits of the same sizes as a given one, with groups whole.

    The units of a large table are first dealt at random into bundles. A sum over a part is then a
    sum over a few bundles, however many rows there are.
    """

    def __init__(self, unit_of_row: Ints, sizes: Ints, count: int) -> None:
        generator = np.random.default_rng(0)
        units = int(unit_of_row.max()) + 1
        self.bundles = min(units, max(_MAX_BUNDLES, 2 * len(sizes)))
        self.bundle_of_row = generator.permutation(units)[unit_of_row] % self.bundles
        weights, self.parts = np.bincount(self.bundle_of_row), len(sizes)
        self.labels = np.array([cut_shuffled(weights, sizes, generator) for _ in range(count)])

    def part_sums(self, bundle_sums: Floats) -> Floats:
        """Sums by split, part and term, from sums by bundle and term."""
        return np.stack([(self.labels == part) @ bundle_sums for part in range(self.parts)], axis=1)

    def of_rows(self) -> list[Ints]:
        return [labels[self.bundle_of_row] for labels in self.labels]


def placed(values: Floats) -> dict[str, float]:
    """The first value, the median of the others, and the percentage of them that are lower."""
    value, others = values[0], values[1:]
    ties = np.isclose(others, value, rtol=1e-9, atol=1e-12 * others.max())
    lower = np.where(ties, 0.5, others < value)
    return {"value": value, "typical": float(np.median(others)), "percentile": 100 * lower.mean()}


def column_differences(
    features: list[Column],
    targets: list[Column],
    encoder: Encoder,
    labels: Ints,
    chance: RandomSplits,
) -> pd.DataFrame:
    """One row a column: how it was read, and how far its worst part is from the rest."""
    given = _sums(encoder, labels, chance.parts)
    bundled = _sums(encoder, chance.bundle_of_row, chance.bundles)
    inside = np.concatenate([given[None], chance.part_sums(bundled)])
    outside = given.sum(axis=0) - inside

    records, codes = [], zip(encoder.codes, encoder.starts, strict=False)
    for role, columns in (("feature", features), ("target", targets)):
        for column in columns:
            record = {"column": column.name, "role": role, "kind": column.kind, "used": column.used}
            place = {"value": np.nan, "typical": np.nan, "percentile": np.nan}
            if column.used:
                code, start = next(codes)
                own = [*range(start, start + code.width), -1]
                gaps = _mean(code, inside[..., own]) - _mean(code, outside[..., own])
                place = placed(np.nan_to_num(np.abs(gaps)).sum(axis=-1).max(axis=-1))
            records.append(record | {"missing": _missing(column)} | place)
    names = ["column", "role", "kind", "used", "missing", "value", "typical", "percentile"]
    return pd.DataFrame(records, columns=names).rename(columns={"value": "difference"})


def _sums(encoder: Encoder, keys: Ints, count: int) -> Floats:
    """The encoded columns summed by key, and last the number of rows."""
    sums = [code.sums(keys, count) for code in encoder.codes]
    return np.column_stack([*sums, np.bincount(keys, minlength=count)]).astype(float)


def _mean(code: NumberCode | LevelCode, sums: Floats) -> Floats:
    """A number's mean in deviations, over the rows that have one; or half of each level's share."""
    rows = sums[..., -1:]
    if isinstance(code, LevelCode):
        return sums[..., :-1] / rows * code.deviation / 2
    if code.missing:
        gaps = sums[..., 1:2] * np.sqrt(code.missing * (1 - code.missing)) + code.missing * rows
        rows = np.where(rows - gaps > 0.5, rows - gaps, np.nan)
    return sums[..., :1] / rows


def _missing(column: Column) -> float:
    if column.levels is None:
        return 1 - np.count_nonzero(np.isfinite(column.values)) / len(column.values)
    return float(column.levels.isna()[column.values].mean())
