"""Partition a table into parts that are alike."""

import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from likewise.arguments import check_limit, new_generator
from likewise.arrays import Floats, Ints, Seed
from likewise.split.criteria import CRITERIA
from likewise.split.criteria.base import Criterion, Task
from likewise.split.maths.algebra import serial_blas
from likewise.split.search.assignment import Assignment, pairs_of
from likewise.split.search.constraints import read_constraints
from likewise.split.search.start import random_start
from likewise.split.search.tabu import Outcome, tabu_search
from likewise.split.table.columns import read_columns, read_features
from likewise.split.table.frames import count_rows
from likewise.threads import thread_map


@dataclass(frozen=True, eq=False)
class Partition:
    """The result of `partition`.

    labels: the part of each row, 0 first.
    sizes: the rows in each part, which whole groups may keep from those asked for.
    score: the criterion, for the worst part against the rest.
    trace: the criterion at the start and after each iteration. With more than two parts, or rows
        searched in blocks, it is that of the pair of parts or the block in hand.
    stop_reason: "converged", "stagnation", "max_iter" or "time_limit".
    best_iteration: the iteration that reached `labels`.
    dimension: the columns or components that the criterion used.
    """

    labels: Ints = field(repr=False)
    sizes: tuple[int, ...]
    score: float
    trace: Floats = field(repr=False)
    stop_reason: str
    iterations: int
    best_iteration: int
    dimension: int


def partition(
    X: Any,
    y: Any = None,
    *,
    sizes: Any = (0.75, 0.25),
    groups: Any = None,
    stratify: Any = None,
    fixed: Any = None,
    criterion: str = "balance",
    folds: bool | None = None,
    max_iter: int | None = None,
    time_limit: float | None = None,
    random_state: Seed = None,
    n_jobs: int | None = None,
) -> Partition:
    """Assign each row of X to a part, so that the parts are alike.

    y: the targets, one column or several. Classes are kept in proportion.
    sizes: shares that sum to 1, or counts that sum to the number of rows.
    groups: rows with the same value stay together.
    stratify: columns whose levels, or quantiles if they are continuous, are kept in proportion.
    fixed: the part that each row must be in, or -1 where it is free.
    criterion: "balance" for a test score to trust; "ellipsoid" (the paper's H), "density" (its K)
        or "energy" for a representative subset.
    folds: whether the parts are for cross-validation. By default, three or more equal parts are.
    max_iter, time_limit: end the search early. It otherwise ends when it stops gaining.

    >>> X = np.random.default_rng(0).normal(size=(200, 3))
    >>> partition(X, X.sum(axis=1), sizes=(0.6, 0.2, 0.2), random_state=0).sizes
    (120, 40, 40)
    """
    check_criterion(criterion)
    check_limit("max_iter", max_iter, whole=True, zero=True)
    check_limit("time_limit", time_limit, whole=False, zero=True)
    deadline = time.monotonic() + (np.inf if time_limit is None else time_limit)
    generator = new_generator(random_state)
    rows = count_rows(X, "X")
    if rows < 2:
        raise ValueError(f"X must have at least 2 rows, not {rows}")
    with serial_blas(), thread_map(n_jobs) as parallel_map:
        features, targets = read_features(X), read_columns(y, "y", rows)
        strata = read_columns(stratify, "stratify", rows)
        constraints = read_constraints(rows, sizes, groups, fixed, strata, targets)
        assignment = random_start(constraints, generator)
        if folds is None:
            folds = bool(len(constraints.sizes) > 2 and np.ptp(constraints.sizes) <= 1)
        task = Task(features, targets, constraints, assignment, folds, generator, parallel_map)
        judge = CRITERIA[criterion](task)
        outcome = _improve(judge, assignment, np.inf if max_iter is None else max_iter, deadline)
        score = judge.score()
    return Partition(
        labels=assignment.labels[constraints.unit_of_row].astype(np.int64),
        sizes=tuple(assignment.sizes.tolist()),
        score=score,
        trace=np.array(outcome.trace or [score]),
        stop_reason=outcome.stop_reason,
        iterations=max(0, len(outcome.trace) - 1),
        best_iteration=outcome.best_iteration,
        dimension=int(judge.dimension),
    )


def _improve(
    criterion: Criterion, assignment: Assignment, max_iter: float, deadline: float
) -> Outcome:
    """Run the tabu search on each pair of parts in turn."""
    total = Outcome()
    for pair in pairs_of(len(assignment.sizes)):
        for objective in criterion.objectives(pair):
            if len(objective.pool.units) < 2:
                continue
            done = max(0, len(total.trace) - 1)
            outcome = tabu_search(objective, max_iter - done, deadline)
            assignment.commit(pair, objective.pool)
            total.trace += outcome.trace[1:] if total.trace else outcome.trace
            total.stop_reason = outcome.stop_reason
            if outcome.best_iteration:
                total.best_iteration = done + outcome.best_iteration
            if outcome.stop_reason in ("max_iter", "time_limit"):
                return total
    return total


def check_criterion(criterion: str) -> None:
    if not isinstance(criterion, str) or criterion not in CRITERIA:
        raise ValueError(f"criterion must be one of {', '.join(CRITERIA)}, not {criterion!r}")
