"""Split a table by balancing its units: groups, sets of related rows, or single rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from likewise.arrays import Ints
from likewise.split.criteria.base import Criterion, Task
from likewise.split.result import Partition
from likewise.split.search.classes import pin_rare_classes
from likewise.split.search.constraints import FREE, new_constraints
from likewise.split.search.run import Search
from likewise.split.table.keys import combine
from likewise.split.table.table import Table
from likewise.threads import Map


@dataclass(frozen=True)
class Request:
    """What the user asked for, apart from the table."""

    sizes: Ints
    pins: Ints  # By row.
    criterion: Callable[[Task], Criterion]
    folds: bool
    pilot: object
    search: Search
    generator: np.random.Generator
    map: Map

    def count(self, labels: Ints) -> tuple[int, ...]:
        """The rows in each part."""
        return tuple(np.bincount(labels + 1, minlength=len(self.sizes) + 1)[1:].tolist())


def by_units(table: Table, units: Ints | None, request: Request) -> Partition:
    """Balance whole units, or single rows where there are none."""
    constraints = new_constraints(table, request.sizes, units, request.pins)
    if not request.folds:
        constraints = pin_rare_classes(constraints, table, request.generator)
    task = Task(table, constraints, request.folds, request.pilot, request.generator, request.map)
    judge = request.criterion(task)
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


def yield_to_pins(units: Ints, pins: Ints) -> Ints:
    """Cut units that the user's pins tear. Their free rows stay with most of the fixed ones."""
    fixed = pins != FREE
    if not fixed.any():
        return units
    votes = np.zeros((units.max() + 1, pins.max() + 1), np.int32)
    np.add.at(votes, (units[fixed], pins[fixed]), 1)
    return combine(units, np.where(fixed, pins, votes.argmax(axis=1)[units]))
