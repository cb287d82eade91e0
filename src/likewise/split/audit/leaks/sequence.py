"""A recording that was cut row by row, so that each test row has its neighbours in train."""

import numpy as np

from likewise.arrays import Ints
from likewise.split.audit.leaks.nearness import nearest_among
from likewise.split.audit.parts import Outcome, Parts, flattery, listed, spread
from likewise.split.audit.timing import Timing
from likewise.split.findings import Finding
from likewise.split.related.evidence import MATERIAL, Evidence

_ADVICE = "Split again by time: in a few long stretches, or with the latest rows as the test part."
_STRETCHES = 8
_PLACES, _MOST_PARTS = 40, 4
_SURE = 3.5  # Standard errors.
_CLOSE = 0.15  # Of the way from a neighbour to a stranger.
_FEWEST_ROWS = 100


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
    """Rows that were dealt to files in order, with no times, only seem to be stretches."""
    train = np.flatnonzero(parts.labels == 0)
    for part, name in list(enumerate(parts.names))[1:_MOST_PARTS]:
        rows = np.flatnonzero(parts.labels == part)
        is_copied = any(f.kind == "copies" and f.rows > len(rows) / 2 for f in outcome.findings)
        if is_copied or min(len(train), len(rows)) < _FEWEST_ROWS:
            continue
        if not (examples := _in_step(evidence, train, rows)):
            continue
        optimism = _optimism(evidence, train)
        if optimism is None or optimism >= MATERIAL:
            message = (
                f"The {len(rows):,} {name} rows run in step with those of {parts.names[0]}, so "
                f"they are one recording that was cut row by row{flattery(optimism)}"
            )
            outcome.add(Finding("sequence", None, message, len(rows), optimism, _ADVICE, examples))
        return


def _in_step(evidence: Evidence, train: Ints, rows: Ints) -> tuple[tuple[int, int], ...]:
    """Some pairs of neighbours, if the `rows` pass through the same moments as train.

    A row a third of the way through its file is then as near to the rows a third of the way through
    train as those are to each other, and further from the rest. A like season a year on is not.
    """
    # A random deal runs ahead or behind by about so much of a file, at three standard deviations.
    reach = min(1.5 * np.sqrt(1 / len(rows) + 1 / len(train)), 0.15)

    def around(line: Ints, place: float, share: float) -> Ints:
        return line[int(max(0, place - share) * len(line)) : int((place + share) * len(line)) + 1]

    units, logs, pairs = np.arange(evidence.rows), [], []
    for place in (np.arange(_PLACES) + 0.5) / _PLACES:
        own, tested = (spread(around(line, place, reach / 4)) for line in (train, rows))
        (twins, here), (_, elsewhere) = (
            nearest_among(
                evidence.inputs,
                np.r_[own, tested],
                around(train, at, reach),
                units,
                with_targets=True,
            )
            for at in (place, (place + 0.37) % 1)
        )
        near, across = np.split(np.log(np.maximum(here, 1e-4)), [len(own)])
        logs.append([near.mean(), across.mean(), np.log(np.maximum(elsewhere, 1e-4)).mean()])
        pairs.append((int(tested[0]), int(twins[len(own)])))
    near, across, far = np.transpose(logs)
    lead = far - across
    is_sure = lead.mean() > _SURE * lead.std() / np.sqrt(_PLACES)
    is_close = (across - near).mean() < _CLOSE * (far - near).mean()
    return tuple(pairs[:: _PLACES // 5 + 1]) if is_sure and is_close else ()


def _optimism(evidence: Evidence, order: Ints) -> float | None:
    stretches = np.zeros(evidence.rows, np.int64)
    stretches[order] = np.arange(len(order)) * _STRETCHES // len(order)
    return evidence.optimism(stretches, order)
