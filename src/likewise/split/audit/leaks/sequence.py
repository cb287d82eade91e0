"""A recording that was cut row by row, so that each test row has its neighbours in train."""

import numpy as np

from likewise.arrays import Ints
from likewise.split.audit.leaks.nearness import nearest_among
from likewise.split.audit.parts import Outcome, Parts, flattery, listed, spread
from likewise.split.audit.timing import Timing
from likewise.split.findings import Finding
from likewise.split.related.evidence import MATERIAL, Evidence
from likewise.split.table.encoding import sample_rows

_ADVICE = "Split again by time: in a few long stretches, or with the latest rows as the test part."
_STRETCHES = 8
_QUERIES = 200
_FEWEST_ROWS = 30


def check_sequence(
    evidence: Evidence,
    timing: Timing | None,
    parts: Parts,
    by_groups: bool,
    outcome: Outcome,
) -> None:
    """Parts that are made of whole groups (`by_groups`) may overlap in time."""
    outcome.checks.append("a sequence cut row by row")
    if timing and not timing.in_stretches:
        _report_mixing(evidence, timing, parts, by_groups, outcome)


def check_direction(timing: Timing, parts: Parts, outcome: Outcome) -> None:
    outcome.checks.append("the order of the parts in time")
    ordered = parts.labels[timing.order]
    before = ordered[: np.argmax(ordered == 0)]
    early = np.flatnonzero(np.bincount(before, minlength=len(parts.sizes)) == parts.sizes)
    if len(early):
        names = listed([parts.names[part] for part in early])
        message = (
            f"All rows of {names} come before those of {parts.names[0]} in time, so a model "
            "would learn from their future."
        )
        advice = "For a forecast, train on the earliest rows."
        rows = int(parts.sizes[early].sum())
        # Folds take turns as the test part, and have no direction.
        is_fault = len(parts.sizes) < 3 or np.ptp(parts.sizes) > 0.2 * parts.sizes.max()
        outcome.add(
            Finding("backward", timing.column, message, rows, None, advice), is_fault=is_fault
        )


def _report_mixing(
    evidence: Evidence, timing: Timing, parts: Parts, by_groups: bool, outcome: Outcome
) -> None:
    order, column = timing.order, timing.column
    amid = timing.amid if timing.amid.any() else parts.labels > 0
    line = "in time" if timing.is_clocked else "in the order of the rows"
    line += f" ({column})" * bool(column)
    message = f"{parts.counted(amid)} lie among rows of another part {line}"
    if by_groups:
        message += ", so the score holds for new groups, not for a later time."
        outcome.notes.append(Finding("sequence", column, message, int(amid.sum())))
        return
    optimism = _optimism(evidence, order)
    optimism = optimism and optimism * parts.worst_share(amid)
    steps = np.flatnonzero(amid[order[1:]] & (np.diff(parts.labels[order]) != 0))
    examples = tuple((int(order[step + 1]), int(order[step])) for step in spread(steps))
    message += flattery(optimism)
    outcome.add(Finding("sequence", column, message, int(amid.sum()), optimism, _ADVICE, examples))


def check_files_of_one_recording(evidence: Evidence, parts: Parts, outcome: Outcome) -> None:
    """Rows that were dealt to files, in their order but with no times, only seem to be stretches.

    Such a row is as near to train as a row of train is to its own neighbours. A row of a true
    stretch is as far as a row of train is from train's other stretches.
    """
    train, later = (np.flatnonzero(marks) for marks in (parts.labels == 0, parts.labels > 0))
    if min(len(train), len(later)) < _FEWEST_ROWS or not evidence.inputs.dimension:
        return
    own, tested = (
        rows[sample_rows(len(rows), _QUERIES, evidence.generator)] for rows in (train, later)
    )
    stretches = np.full(evidence.rows, -1)
    stretches[train] = np.arange(len(train)) * _STRETCHES // len(train)
    twins, near = nearest_among(
        evidence.inputs, np.r_[own, tested], train, np.arange(evidence.rows)
    )
    far = nearest_among(evidence.inputs, own, train, stretches)[1]
    to_neighbours, to_train = map(np.median, np.split(near, [len(own)]))
    ratio = np.median(far) / np.maximum(to_neighbours, 1e-9)
    if ratio < 1.5 or to_train > to_neighbours * ratio**0.25:
        return
    optimism = _optimism(evidence, train)
    if optimism is not None and optimism < MATERIAL:
        return
    message = (
        f"The rows are a recording, and the {len(later):,} held-out rows are as close to rows of "
        f"{parts.names[0]} as neighbours in time are. It was cut row by row{flattery(optimism)}"
    )
    twins = twins[len(own) :]
    examples = tuple((int(tested[i]), int(twins[i])) for i in spread(np.arange(len(tested))))
    outcome.add(Finding("sequence", None, message, len(later), optimism, _ADVICE, examples))


def _optimism(evidence: Evidence, order: Ints) -> float | None:
    stretches = np.zeros(evidence.rows, np.int64)
    stretches[order] = np.arange(len(order)) * _STRETCHES // len(order)
    return evidence.optimism(stretches, order)
