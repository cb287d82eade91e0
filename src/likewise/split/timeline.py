"""Splits along a line of rows in time: forward, in stretches, and with gaps between the parts."""

import numpy as np

from likewise.arrays import Array, Floats, Ints
from likewise.split.search.constraints import FREE

LEFT_OUT = -1
# Fewer stretches are too few to balance. More leak again across their ends, unless rows forget
# each other within a small share of a stretch.
_FEWEST_STRETCHES, _MOST_STRETCHES, _MEMORIES = 8, 96, 20
_SEAM = 4.0  # A seam is a step this many times as large as nearly all others.


class Timeline:
    """Rows in order of time. A cut is a position in that order, and never parts equal times."""

    def __init__(self, times: Array) -> None:
        self.order = np.argsort(times, kind="stable")
        ordered = times[self.order]
        changes = np.flatnonzero(ordered[1:] != ordered[:-1]) + 1
        self.cuts = np.concatenate([[0], changes, [len(times)]])

    @property
    def moments(self) -> int:
        """How many distinct times there are."""
        return len(self.cuts) - 1

    def cuts_near(self, positions: Array) -> Ints:
        after = np.clip(np.searchsorted(self.cuts, positions), 1, self.moments)
        is_nearer = positions - self.cuts[after - 1] <= self.cuts[after] - positions
        return self.cuts[after - is_nearer]

    def blocks(self, sizes: Floats | Ints) -> Ints:
        """Each row's block, where blocks of about these sizes follow each other, none empty."""
        if self.moments < len(sizes):
            raise ValueError(f"{len(sizes)} parts need as many distinct times, not {self.moments}")
        inner, fewest = self.cuts_near(np.cumsum(sizes)[:-1]), np.arange(1, len(sizes))
        spare = np.clip(np.searchsorted(self.cuts, inner) - fewest, 0, self.moments - len(sizes))
        return self.spread(self.cuts[fewest + np.maximum.accumulate(spare)], np.arange(len(sizes)))

    def spread(self, inner_cuts: Ints, values: Ints) -> Ints:
        """Give each row the value of the piece that it is in."""
        result = np.empty(len(self.order), np.int64)
        result[self.order] = np.repeat(values, np.diff([0, *inner_cuts, len(self.order)]))
        return result


def first_times(times: Array, units: Ints | None) -> Array:
    """Give each row the earliest time of its unit, so that no cut goes through one."""
    if units is None:
        return times
    earliest = np.full(units.max() + 1, times.max())
    np.minimum.at(earliest, units, times)
    return earliest[units]


def forward_parts(times: Array, sizes: Ints, groups: Ints | None, pins: Ints) -> Ints:
    """Parts that follow each other in time. A free row joins the fixed ones that it comes after.

    Groups go whole, in the order of their middles. Their rows on the wrong side of a border would
    break the order, and are left out.
    """
    places, fixed = times, pins != FREE
    if groups is not None:
        ranks = np.searchsorted(np.sort(times), times)
        middles = np.bincount(groups, ranks) / np.bincount(groups)
        # Groups with the same middle may part where they span the same times, not where they sit.
        has_span = np.bincount(groups, np.abs(ranks - middles[groups])) > 0
        places = (middles + has_span * np.arange(len(middles)) / len(middles) / 4)[groups]
    labels = Timeline(places).blocks(sizes)
    if fixed.any():
        order = np.lexsort((~fixed, places))
        following = np.minimum.accumulate(np.where(fixed, pins, len(sizes))[order][::-1])[::-1]
        labels[order] = np.maximum(
            np.minimum(labels[order], following), np.maximum.accumulate(pins[order])
        )
    if groups is not None:
        of_group = np.empty(groups.max() + 1, np.int64)
        of_group[groups] = labels
        of_group[groups[fixed]] = pins[fixed]
        labels = _in_order(of_group[groups], Timeline(times), sizes)
    return np.where(fixed, pins, labels)


def _in_order(labels: Ints, line: Timeline, sizes: Ints) -> Ints:
    """Put each border where it costs the two sides the least share, and leave out what crosses."""
    ordered, borders = labels[line.order], []
    for part in range(1, len(sizes)):
        early, late = ordered < part, ordered >= part
        kept_early = np.cumsum(np.r_[0, early])[line.cuts] / max(1, early.sum())
        kept_late = 1 - np.cumsum(np.r_[0, late])[line.cuts] / max(1, late.sum())
        borders.append(line.cuts[np.argmax(kept_early * kept_late)])
    by_time = line.spread(np.maximum.accumulate(borders), np.arange(len(sizes)))
    return np.where(labels == by_time, labels, LEFT_OUT)


def leave_gaps(labels: Ints, times: Array, gap: float, pins: Ints) -> Ints:
    """Leave out the free rows that come at most `gap` before a row of another part."""
    result = labels.copy()
    order = np.flatnonzero(labels != LEFT_OUT)
    order = order[np.argsort(times[order], kind="stable")]
    starts = np.flatnonzero(np.diff(labels[order])) + 1
    following = np.searchsorted(starts, np.arange(len(order)), side="right")
    rows = np.flatnonzero(following < len(starts))
    # A gap of 0.3 should reach from 0.1 to 0.4, whatever the rounding.
    is_close = times[order[starts[following[rows]]]] - times[order[rows]] <= gap * (1 + 1e-9)
    result[order[rows[is_close]]] = LEFT_OUT
    return np.where(pins == FREE, result, pins)


def stretch_counts(sizes: Ints, memory: float, share: float) -> Ints:
    """How many stretches of nearly equal length each part should get.

    The rows may be only a `share` of the table. Their stretches are as long as the whole's.
    """
    shares = sizes / sizes.sum()
    wanted = np.clip(
        sizes.sum() / share / max(1, memory) / _MEMORIES, _FEWEST_STRETCHES, _MOST_STRETCHES
    )
    fewest = max(len(sizes), round(wanted * share))
    totals = np.arange(fewest, fewest + max(5, len(sizes)))
    counts = np.maximum(1, np.round(np.outer(totals, shares))).astype(np.int64)
    misfits = np.abs(np.log(counts / counts.sum(axis=1, keepdims=True) / shares)).max(axis=1)
    return counts[np.argmax(misfits <= misfits.min() + 0.03)]


def cut_stretches(line: Timeline, count: int, steps: Floats) -> tuple[Ints, Ints]:
    """The inner cuts of `count` even stretches, each moved to a seam nearby, and all the seams.

    `steps` are how far each row is from the one before it.
    """
    rows = len(line.order)
    even = np.flatnonzero(np.diff(line.blocks(np.full(count, rows / count))[line.order])) + 1
    inner = line.cuts[1:-1]
    seams = inner[steps[inner] > _SEAM * np.quantile(steps, 0.9)]
    cuts = even.copy()
    reaches = np.minimum(np.diff(np.r_[0, even]), np.diff(np.r_[even, rows])) / 3
    for index, (cut, reach) in enumerate(zip(even, reaches, strict=True)):
        if len(near := seams[np.abs(seams - cut) < reach]):
            cuts[index] = near[steps[near].argmax()]
    return cuts, seams


def meet_sizes(
    line: Timeline, cuts: Ints, parts: Ints, sizes: Ints, seams: Ints
) -> tuple[Ints, Ints]:
    """Move the ends of stretches until the parts have their sizes, as far as equal times allow.

    Returns the inner cuts and each stretch's part. Where a part that is too large borders on none
    that is too small, it gives up the end of a stretch as a new one.
    """
    ends, owners = [0, *cuts.tolist(), len(line.order)], parts.tolist()
    for _ in range(4 * len(owners)):
        lengths = np.diff(ends)
        excess = np.bincount(owners, lengths, len(sizes)).astype(np.int64) - sizes
        options = []
        for stretch, owner in enumerate(owners):
            for taker in np.flatnonzero(excess < 0)[:2] if excess[owner] > 0 else []:
                for side, direction in (stretch, 1), (stretch + 1, -1):
                    rows = min(excess[owner], -excess[taker], lengths[stretch] // 2)
                    cut = int(line.cuts_near(np.array([ends[side] + direction * rows]))[0])
                    moved, beyond = abs(cut - ends[side]), stretch - direction
                    borders = 0 <= beyond < len(owners) and owners[beyond] == taker
                    if 0 < moved < min(lengths[stretch], excess[owner] - excess[taker]):
                        merit = borders, ends[side] not in seams, lengths[stretch]
                        options.append((merit, stretch, side, cut, int(taker)))
        if not options:
            break
        (borders, *_), stretch, side, cut, taker = max(options)
        if borders:
            ends[side] = cut
        else:
            ends.insert(stretch + 1, cut)
            owners.insert(side, taker)
    return np.array(ends[1:-1], np.int64), np.array(owners)
