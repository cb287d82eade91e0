"""The three ways to split a table: by its units, in stretches of time, or forward in time."""

from dataclasses import dataclass, replace

import numpy as np

from likewise.arrays import Array, Ints
from likewise.split import timeline
from likewise.split.criteria import CRITERIA
from likewise.split.criteria.base import Task
from likewise.split.pilots.inputs import Inputs
from likewise.split.result import Partition
from likewise.split.search.classes import pin_rare_classes
from likewise.split.search.constraints import FREE, new_constraints
from likewise.split.search.run import Search
from likewise.split.table.encoding import chunks
from likewise.split.table.keys import combine
from likewise.split.table.table import Table
from likewise.threads import Map

_SEARCHED_ROWS = 40_000  # So many rows tell enough of a long table's stretches.
_FORWARD_BLOCKS = 6


@dataclass(frozen=True)
class Request:
    """What the user asked for, apart from the table."""

    sizes: Ints
    pins: Ints  # By row.
    criterion: str
    folds: bool
    pilot: object
    search: Search
    generator: np.random.Generator
    map: Map


def by_units(table: Table, units: Ints | None, request: Request) -> Partition:
    """Balance whole units, or single rows where there are none."""
    constraints = new_constraints(table, request.sizes, units, request.pins)
    if not request.folds:
        constraints = pin_rare_classes(constraints, table, request.generator)
    task = Task(table, constraints, request.folds, request.pilot, request.generator, request.map)
    judge = CRITERIA[request.criterion](task)
    assignment, outcome = judge.improve(request.search), request.search.outcome
    score = judge.score()
    return Partition(
        labels=assignment.labels[constraints.unit_of_row].astype(np.int64),
        sizes=tuple(assignment.sizes.tolist()),
        units=constraints.unit_of_row,
        stop_reason=outcome.stop_reason,
        score=score,
        trace=np.array(outcome.trace or [score]),
        iterations=max(0, len(outcome.trace) - 1),
        best_iteration=outcome.best_iteration,
        dimension=int(judge.dimension),
        _balanced=judge.balanced(),
    )


def in_stretches(
    table: Table, times: Array, ticks: Array, memory: float, request: Request
) -> Partition:
    """Cut the free rows into stretches, balance those, and move their ends to meet the sizes.

    Cuts fall between `times`. Those that move may fall between `ticks`, which are in the same order
    and may be finer. So many consecutive rows as `memory` tell as much as one independent row.
    """
    free, pins = np.flatnonzero(request.pins == FREE), request.pins
    room = np.maximum(
        0, request.sizes - np.bincount(pins + 1, minlength=len(request.sizes) + 1)[1:]
    )
    parts, labels, units = np.flatnonzero(room), pins.astype(np.int64), -2 - pins.astype(np.int64)
    result = Partition(labels, (), units, "random")
    if len(free):
        line, fine = timeline.Timeline(times[free]), timeline.Timeline(ticks[free])
        line.order = fine.order
        counts = timeline.stretch_counts(room[parts], memory, len(free) / table.rows)
        if len(free) == table.rows and fine.moments < 2 * counts.sum():
            # So few times, such as years, are units as they are.
            line.blocks(request.sizes)
            result = by_units(table, np.unique(times, return_inverse=True)[1], request)
            return replace(result, order=line.order)
        counts = np.minimum(counts, max(1, line.moments // len(parts)))[: line.moments]
        rows = free[line.order]
        cuts, seams = timeline.cut_stretches(line, counts.sum(), _steps(table, rows, request))
        owners = np.zeros(counts.sum(), np.int64)
        if len(counts) > 1:
            # The search sees as many rows of each stretch, so that any two can change places.
            each = max(1, min(len(free), _SEARCHED_ROWS) // len(owners))
            ends = np.r_[0, cuts, len(free)]
            picks = ends[:-1, None] + (np.arange(each) + 0.5) / each * np.diff(ends)[:, None]
            sample = table.take(rows[picks.astype(int).ravel()])
            nominal = replace(request, sizes=counts * each, pins=np.full(sample.rows, FREE))
            result = by_units(sample, np.arange(sample.rows) // each, nominal)
            owners = result.labels[::each]
        cuts, owners = timeline.meet_sizes(fine, cuts, owners, room[parts], seams)
        labels[free] = parts[line.spread(cuts, owners)]
        units[free] = line.spread(cuts, np.arange(len(owners)))
    return replace(
        result,
        labels=labels,
        sizes=count_parts(labels, request),
        units=np.unique(units, return_inverse=True)[1],
        order=np.argsort(ticks, kind="stable"),
        _balanced=None,  # A few stretches are too few to learn how much was balanced.
    )


def forward(times: Array, groups: Ints | None, request: Request) -> Partition:
    """Let the parts follow each other in time."""
    labels = timeline.forward_parts(times, request.sizes, groups, request.pins)
    line = timeline.Timeline(times)
    units = np.unique(times, return_inverse=True)[1] if groups is None else groups
    # Neighbours' losses are alike, so an error bar must count blocks of each part.
    blocks = np.zeros(len(times), np.int64)
    for part in range(len(request.sizes)):
        rows = line.order[labels[line.order] == part]
        blocks[rows] = np.arange(len(rows)) * _FORWARD_BLOCKS // max(1, len(rows))
    return Partition(
        labels=labels,
        sizes=count_parts(labels, request),
        units=combine(units, labels + 1),
        stop_reason="forward",
        order=line.order,
        _blocks=blocks,
    )


def count_parts(labels: Ints, request: Request) -> tuple[int, ...]:
    return tuple(np.bincount(labels + 1, minlength=len(request.sizes) + 1)[1:].tolist())


def yield_to_pins(units: Ints, pins: Ints) -> Ints:
    """Cut units that the user's pins tear. Their free rows stay with most of the fixed ones."""
    fixed = pins != FREE
    if not fixed.any():
        return units
    votes = np.zeros((units.max() + 1, pins.max() + 1), np.int32)
    np.add.at(votes, (units[fixed], pins[fixed]), 1)
    return combine(units, np.where(fixed, pins, votes.argmax(axis=1)[units]))


def _steps(table: Table, rows: Ints, request: Request) -> Array:
    """How far each of these rows is from the one before it."""
    inputs = Inputs(
        [c for c in table.features if c.times is None], table.targets, table.rows, request.generator
    )
    steps = np.zeros(len(rows))
    for some in chunks(len(rows) - 1):
        taken = rows[some.start : some.stop + 1]
        values = np.hstack([inputs.points(taken), inputs.outputs(taken)])
        steps[some.start + 1 : some.stop + 1] = np.abs(np.diff(values, axis=0)).sum(axis=1)
    return steps
