"""A feature that is the target in disguise."""

import numpy as np
import pandas as pd

from likewise.arrays import Floats, Ints
from likewise.split.audit.parts import Outcome, Parts, listed, percent
from likewise.split.findings import Finding
from likewise.split.related.evidence import SAMPLE_ROWS, Evidence, ranked
from likewise.split.table.columns import Column
from likewise.split.table.encoding import sample_rows

# The share of the target's variation that one column leaves. Honest columns rarely leave less than
# the first. One that leaves less than the second must also stand far out from all the others.
_GIVEN_AWAY, _SUSPECT, _STANDS_OUT = 0.02, 0.1, 5
_EXACT = 1e-4
_FEWEST_CHANGES, _MOST_ROWS, _MOST_TARGETS = 16, 20_000, 8


def check_giveaways(
    evidence: Evidence, units: Ints | None, order: Ints | None, parts: Parts, outcome: Outcome
) -> None:
    """Related `units` vouch for no column. Nor does being as good as the last target in `order`."""
    features = [column for column in evidence.features if column.used]
    targets = [column for column in evidence.targets if column.used][:_MOST_TARGETS]
    if targets:
        outcome.checks.append("a feature that gives the target away")
    for target in targets:
        known = np.flatnonzero((parts.labels == 0) & ~target.gaps())
        rows = evidence.generator.permutation(
            known[sample_rows(len(known), _MOST_ROWS, evidence.generator)]
        )
        values, own = _comparable(target, rows), rows if units is None else units[rows]
        left = np.array([_left_along(_sorted(c, rows), values, own) for c in features])
        if not (left < _SUSPECT).any():
            continue
        if order is not None:
            some = order[~target.gaps()[order]][:_MOST_ROWS]
            by_last = _left_along(np.arange(len(some)), _comparable(target, some), some)
            left[(left > by_last / _STANDS_OUT) & (left > _EXACT)] = 1
        is_plain = left.min() < _GIVEN_AWAY
        suspects = [
            j for j in np.argsort(left) if left[j] < (_GIVEN_AWAY if is_plain else _SUSPECT)
        ]
        # Where many columns tell the target, the task is just easy.
        if not 0 < len(suspects) <= (max(2, len(features) / 3) if is_plain else 1):
            continue
        others = [column for j, column in enumerate(features) if j not in suspects]
        honest = _left_by(others, target, rows[:SAMPLE_ROWS], own[:SAMPLE_ROWS])
        for j in suspects:
            if honest > 2 * left[j] if is_plain else _STANDS_OUT * left[j] < honest < 0.95:
                outcome.add(_finding(features[j], target, left[j], honest, len(parts.labels)))


def _finding(column: Column, target: Column, left: float, honest: float, rows: int) -> Finding:
    name, optimism = listed([column.name]), 1 - left / honest
    message = (
        f"{name} gives the target away: alone it explains {percent(1 - left)} of the variation in "
        f"{target.name}, and the other columns together {percent(max(0, round(1 - honest, 2)))}."
    )
    advice = f"Drop {name}, unless it is known at the time when a prediction is made."
    return Finding("giveaway", column.name, message, rows, min(optimism, 0.99), advice)


def _comparable(target: Column, rows: Ints) -> Floats:
    """Classes as integers, and numbers as ranks."""
    values = target.values[rows]
    if target.levels is not None or len(pd.unique(values)) <= 2:
        return pd.factorize(values)[0]
    return ranked(values.astype(float))[:, 0]


def _sorted(column: Column, rows: Ints) -> Ints:
    return np.argsort(column.values[rows], kind="stable")


def _left_along(order: Ints, values: Floats, units: Ints) -> float:
    """How much neighbours in this order differ in `values`, as a share of how much any two do."""
    values, units = values[order], units[order]
    apart = units[1:] != units[:-1]
    if values.dtype.kind == "i":
        counts = np.bincount(values)
        at_random = apart.sum() * (1 - counts @ counts / max(1, len(values)) ** 2)
        # Even a perfect order has one change from each class to the next.
        changes = max(0, np.count_nonzero(np.diff(values)[apart]) - (len(counts) - 1))
        at_random -= len(counts) - 1
    else:
        changes, at_random = (np.diff(values)[apart] ** 2).sum() / 2, apart.sum() * values.any()
    return float(changes / at_random) if at_random >= _FEWEST_CHANGES else 1.0


def _left_by(features: list[Column], target: Column, rows: Ints, units: Ints) -> float:
    """The share of the target's variation that boosted trees leave, given these features."""
    others = [column.take(rows) for column in features]
    values = _comparable(target, rows)
    kind = "number" if values.dtype.kind == "f" else "boolean"
    rest = Evidence(others, [Column(target.name, kind, values)], len(rows))
    if not rest.inputs.dimension:
        return 1.0
    everyone = np.arange(len(rows))
    residuals = rest.boosted_residuals(everyone, pd.factorize(units)[0])
    return min(1.0, float((residuals**2).mean() / rest.inputs.outputs(everyone).var(axis=0).mean()))
