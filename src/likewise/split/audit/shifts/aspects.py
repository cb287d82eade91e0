"""The ways in which a column can differ between parts, each as a few shares of its rows."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from likewise.arrays import Bools, Floats, Ints
from likewise.split.audit.parts import listed, percent
from likewise.split.audit.spelling import meanings
from likewise.split.table.columns import Column

_COMMON_VALUES, _COMMON_LEVELS = 12, 64
_QUANTILES = np.array([0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.98])
_RANK_BINS = 64
_FAR, _FAR_IF_WANDERING = 1.5, 6  # Times the width of train's range.
_MARK = np.array([[0.0], [1.0]])


class Contrast(NamedTuple):
    """A share in which a part differs from train."""

    number: int  # Which of its aspect's shares it is.
    share: float
    train_share: float
    part: str
    train: str
    rows: Bools  # The part's.

    def __str__(self) -> str:
        return (
            f"in {percent(self.share)} of {self.part} rows, "
            f"against {percent(self.train_share)} in {self.train}"
        )


class Aspect(NamedTuple):
    kind: str
    bins: Ints  # By row, or -1 for a row that does not count.
    scores: Floats  # By bin and share, from 0 to 1.
    describe: Callable[[Contrast], str]  # What follows the column's name in a sentence.
    # Of the aspects that differ, the one with the largest gap is told. These factors, for a share
    # that rose and for one that fell, favour causes over side effects: a stuck value also moves the
    # quantiles, and an offset also makes round values rare.
    telling: tuple[float, float] = 1, 1


def gaps(column: Column) -> Iterator[Aspect]:
    if (missing := column.gaps()).any():
        yield Aspect("gaps", missing.astype(np.int64), _MARK, lambda c: f"is missing {c}", (9, 9))


def of_levels(column: Column, in_train: Bools, units: Ints) -> Iterator[Aspect]:
    assert column.levels is not None
    levels, bins = column.levels, np.where(column.gaps(), -1, column.values)
    common = _common(bins, _COMMON_LEVELS, lambda level: listed([repr(levels.tolist()[level])]))

    # A row of train counts as new if no other unit there has its level, which makes it a fair peer.
    pairs = np.unique(column.values[in_train] * (units.max() + 1) + units[in_train])
    holders = np.bincount(pairs // (units.max() + 1), minlength=len(levels))
    is_new = holders[column.values] <= in_train

    def describe(c: Contrast) -> str:
        if c.number:
            return common.describe(c._replace(number=c.number - 1))
        new = np.unique(bins[is_new & c.rows & (bins >= 0)])
        if c.share < c.train_share:
            return f"has rare values {c}"
        names = listed([repr(name) for name in levels[new].tolist()], 3)
        text = f"has values that {c.train} lacks in {percent(c.share)} of {c.part} rows: {names}"
        meant = meanings(levels)
        for known in np.flatnonzero(np.isin(meant, meant[new]) & (holders > 0))[:1]:
            text += f". In {c.train}, the spelling is as in {listed([repr(levels[known])])}"
        return text

    # As one aspect, a new level is no surprise in a column whose levels come and go.
    marks = np.column_stack([np.tile(_MARK, (len(common.scores), 1)), common.scores.repeat(2, 0)])
    both = np.where(bins < 0, -1, 2 * common.bins + is_new)
    yield common._replace(bins=both, scores=marks, describe=describe)


def of_numbers(column: Column, in_train: Bools, may_wander: bool) -> Iterator[Aspect]:
    present = ~column.gaps()
    values = np.where(present, column.values.astype(float), np.nan)
    if not (present & in_train).any():
        return
    distinct, codes, counts = np.unique(values[present], return_inverse=True, return_counts=True)
    bins = np.full(len(values), -1)
    bins[present] = codes
    show = {"date": _as_date, "boolean": _as_truth}.get(column.kind, _as_number)
    if counts.max() >= 3:
        yield _common(bins, _COMMON_VALUES, lambda code: show(distinct[code]))
    if len(distinct) > 2:
        yield from _of_ranks(values, bins, distinct, counts, in_train, show)
        yield from _far_out(values, in_train, _FAR_IF_WANDERING if may_wander else _FAR, show)
    if len(distinct) > 10 and column.kind == "number":
        yield from _rounding(bins, distinct, in_train)


def _common(bins: Ints, most: int, show: Callable[[int], str]) -> Aspect:
    counts = np.bincount(bins[bins >= 0], minlength=1)
    common = np.argsort(-counts, kind="stable")[:most]
    slots = np.full(len(counts) + 1, len(common))
    slots[common], slots[-1] = np.arange(len(common)), -1
    marks = np.eye(len(common) + 1, len(common))
    return Aspect(
        "shift", slots[bins], marks, lambda c: f"is {show(common[c.number])} {c}", (1.4, 0.1)
    )


def _of_ranks(
    values: Floats,
    bins: Ints,
    distinct: Floats,
    counts: Ints,
    in_train: Bools,
    show: Callable[[float], str],
) -> Iterator[Aspect]:
    """Location and spread, as in Wilcoxon's and Mood's tests, and then the whole distribution."""
    below = np.cumsum(counts) / counts.sum()
    ranks = below - counts / counts.sum() / 2
    middles = (np.arange(_RANK_BINS) + 0.5) / _RANK_BINS

    def describe(c: Contrast) -> str:
        here, there = (
            np.nanquantile(values[rows], [0.1, 0.5, 0.9], method="nearest")
            for rows in (c.rows, in_train)
        )
        is_more = c.share > c.train_share
        if c.number == 0:
            centre = "median" if show(here[1]) != show(there[1]) else "mean"
            if centre == "mean":
                here[1], there[1] = np.nanmean(values[c.rows]), np.nanmean(values[in_train])
            return (
                f"is {'higher' if is_more else 'lower'} in {c.part}: its {centre} is "
                f"{show(here[1])}, against {show(there[1])} in {c.train}"
            )
        return (
            f"is {'more' if is_more else 'less'} spread out in {c.part}: the middle 80% runs from "
            f"{show(here[0])} to {show(here[2])}, against {show(there[0])} to {show(there[2])} "
            f"in {c.train}"
        )

    scores = np.column_stack([middles, (2 * middles - 1) ** 2])
    yield Aspect(
        "shift", np.r_[ranks * _RANK_BINS, -1].astype(int)[bins], scores, describe, (2.1, 2.1)
    )

    cuts = np.unique(np.minimum(np.searchsorted(below, _QUANTILES), len(distinct) - 2))
    steps = np.r_[np.searchsorted(cuts, np.arange(len(distinct))), -1]
    marks = np.triu(np.ones((len(cuts) + 1, len(cuts))))
    yield Aspect(
        "shift", steps[bins], marks, lambda c: f"is at most {show(distinct[cuts[c.number]])} {c}"
    )


def _far_out(
    values: Floats, in_train: Bools, widths: float, show: Callable[[float], str]
) -> Iterator[Aspect]:
    """Another unit, or a code for no value. This shows even where a column wanders in time."""
    known = np.sort(values[in_train & ~np.isnan(values)])
    low, high = known[len(known) // 100], known[-1 - len(known) // 100]
    reach = widths * (high - low)
    is_far = (values < low - reach) | (values > high + reach)

    def describe(c: Contrast) -> str:
        far = values[is_far & (c.rows if c.share > c.train_share else in_train)]
        return (
            f"lies far outside its usual range of {show(low)} to {show(high)}, as at "
            f"{show(np.quantile(far, 0.5, method='nearest'))}, {c}"
        )

    if reach > 0 and is_far.any():
        yield Aspect("shift", np.where(np.isnan(values), -1, is_far), _MARK, describe, (1.35, 1))


def _rounding(bins: Ints, distinct: Floats, in_train: Bools) -> Iterator[Aspect]:
    """The share of values that are multiples of each power of ten near the column's spread."""
    low, high = distinct[[len(distinct) // 10, -len(distinct) // 10]]
    if not 1e-30 < high - low < 1e30:
        return
    steps = 10.0 ** (np.floor(np.log10(high - low)) - np.arange(5))
    # Finer steps are lost in single precision.
    steps = steps[(steps > 1e-5 * max(abs(low), abs(high))) & (steps < (high - low) / 2)]
    ratios = distinct[:, None] / steps
    is_multiple = np.abs(ratios - np.round(ratios)) <= 2e-7 * np.abs(ratios)
    # A few values may all be round by chance.
    if not is_multiple.any() or min(len(pd.unique(bins[r])) for r in (in_train, ~in_train)) < 4:
        return

    def describe(c: Contrast) -> str:
        change = "is rounded" if c.share > c.train_share else "has more digits"
        return f"{change} in {c.part}: it is a multiple of {steps[c.number]:g} {c}"

    marks = np.fliplr(np.tri(len(steps) + 1, len(steps), -1))
    yield Aspect("rounding", np.r_[is_multiple.sum(axis=1), -1][bins], marks, describe, (1, 0.02))


def _as_date(value: float) -> str:
    return str(np.datetime64(int(value), "s")).removesuffix("T00:00:00")


def _as_truth(value: float) -> str:
    return str(bool(value))


def _as_number(value: float) -> str:
    return f"{value:,.0f}" if 1e4 <= abs(value) < 1e12 else f"{value:.4g}"
