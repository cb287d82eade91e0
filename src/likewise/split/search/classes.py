"""See to it that train has every class, since no model can predict one that it never met."""

from dataclasses import replace

import numpy as np

from likewise.split.search.constraints import FREE, Constraints
from likewise.split.table.columns import Column
from likewise.split.table.keys import combine
from likewise.split.table.table import Table


def named_classes(table: Table) -> list[Column]:
    """The targets that are classes and nothing else, as categories.

    Grades and counts are left out. Their rarest values are their extremes, and a test part that
    never held those would flatter every model.
    """
    return [
        target.as_category()
        for target in table.targets
        if target.used
        and target.is_classes()
        and (not _is_scale(target) or _stratifies(target, table))
    ]


def pin_rare_classes(
    constraints: Constraints, table: Table, generator: np.random.Generator
) -> Constraints:
    """Pin one unit to part 0 for each class that keeping strata would not put there."""
    pins, units = constraints.pins.copy(), constraints.unit_of_row
    for target in named_classes(table)[:1]:
        rows = np.bincount(target.values)
        holders = rows
        if constraints.grouped:
            holders = np.bincount(np.unique(units * len(rows) + target.values) % len(rows))
        is_rare = (rows * constraints.sizes[0] < table.rows) | (
            constraints.grouped & (holders < len(constraints.sizes))
        )
        is_rare[target.values[pins[units] == 0]] = False
        rare = generator.permutation(
            np.flatnonzero(is_rare[target.values] & (pins[units] == FREE) & ~target.gaps())
        )
        chosen = np.unique(units[rare[np.unique(target.values[rare], return_index=True)[1]]])
        is_possible = constraints.weights[chosen].sum() <= constraints.room()[0]
        if (
            len(chosen)
            and is_possible
            and (pins == FREE).sum() - len(chosen) >= len(constraints.sizes) - 1
        ):
            pins[chosen] = 0
    return replace(constraints, pins=pins)


def _is_scale(target: Column) -> bool:
    """Whether numbers thin out towards their ends, and have no lone value between common ones."""
    if target.kind != "number":
        return False
    counts = np.unique(target.values, return_counts=True)[1]
    is_hole = (counts[1:-1] == 1) & (counts[:-2] >= 5) & (counts[2:] >= 5)
    return bool(np.count_nonzero(counts > 1) >= 4 and not is_hole.any())


def _stratifies(target: Column, table: Table) -> bool:
    codes = target.codes()
    return any(
        combine(codes, c.codes()).max() == codes.max() == c.codes().max() for c in table.strata
    )
