"""Targets that no longer follow the features, as after a shuffle or a change in labelling."""

import numpy as np

from likewise.arrays import Bools, Floats, Ints
from likewise.split.audit.parts import Outcome, listed
from likewise.split.audit.shifts.sample import Sample
from likewise.split.findings import Finding
from likewise.split.maths.algebra import means_by_key
from likewise.split.pilots.boosting import Boosting
from likewise.split.pilots.inputs import Inputs
from likewise.split.pilots.ridge import Linear
from likewise.split.related.evidence import ranked
from likewise.split.table.columns import Column

_FEWEST_ROWS, _LEARNED_ROWS, _MOST_TARGETS = 40, 6000, 8
_LEAST_CORRELATION = 0.1  # Below it, the target does not follow the features in train either.
_LOWER, _LOWER_IF_SHIFTED, _WORSE = 0.85, 0.5, 1.25


def check_targets(sample: Sample, features: list[Column], budget: float, outcome: Outcome) -> None:
    targets = [column for column in sample.targets if column.used][:_MOST_TARGETS]
    # A part that covers other ground is harder to predict, though the same law holds.
    is_shifted = bool(outcome.findings)
    for target in targets if features else []:
        known = ~target.gaps()
        folds = list(sample.folds(known & (sample.labels == 0), _LEARNED_ROWS))
        if min(len(learned) for learned, _ in folds) < _FEWEST_ROWS / 2:
            continue
        if (check := "targets that no longer follow the features") not in outcome.checks:
            outcome.checks.append(check)
        outputs, guesses = _held_out(features, target, folds)
        if finding := _judge(sample, target, outputs, guesses, is_shifted, budget / len(targets)):
            outcome.add(finding)


def _held_out(
    features: list[Column], target: Column, folds: list[tuple[Ints, Bools]]
) -> tuple[Floats, Floats]:
    """The outputs, and what pilots predict that have learned from the other half of train."""
    count, generator, pieces = len(target.values), np.random.default_rng(0), []
    for learned, other in folds:
        inputs = Inputs(features, [target], count, generator, sample=learned)
        train, test = inputs.batch(learned), inputs.batch(np.flatnonzero(other))
        pilots = Boosting(inputs.is_mark), Linear(np.zeros_like(inputs.is_mark))
        guesses = np.mean([pilot.fit(train, other)(test)[0] for pilot in pilots], axis=0)
        pieces.append(guesses.clip(train.outputs.min(axis=0), train.outputs.max(axis=0)))
    places = np.argsort(np.concatenate([np.flatnonzero(other) for _, other in folds]))
    return inputs.outputs(slice(None)).astype(float), np.vstack(pieces)[places].astype(float)


def _judge(
    sample: Sample, target: Column, outputs: Floats, guesses: Floats, is_shifted: bool, bar: float
) -> Finding | None:
    yardstick, known = sample.yardstick, ~target.gaps()
    keys, parts = np.where(known, sample.labels, yardstick.parts), yardstick.parts

    def by_part(values: Floats) -> Floats:
        return means_by_key(values.reshape(len(keys), -1), keys, parts + 1)

    def standardised(values: Floats) -> Floats:
        values = ranked(values) * values.std(axis=0)
        values = values - by_part(values)[keys]
        return values / np.sqrt(by_part(values**2).sum(axis=1) + 1e-12)[keys, None]

    agreement = (standardised(outputs) * standardised(guesses)).sum(axis=1)
    losses = ((outputs - guesses) ** 2).sum(axis=1)
    correlation, loss = by_part(agreement)[:parts, 0], by_part(losses)[:parts, 0]
    if correlation[0] < _LEAST_CORRELATION:
        return None
    # The correlation shows a weak link that broke, and the largest losses a strong one.
    agreeing = yardstick.compare_scores(agreement, known)
    losing = yardstick.compare_scores((ranked(losses)[:, 0] + 3**0.5) ** 6, known)
    bar /= parts - 1
    is_lower = correlation[1:] < correlation[0] * (_LOWER_IF_SHIFTED if is_shifted else _LOWER)
    is_worse = (loss[1:] > _WORSE * loss[0]) & (losing.gap[:, 0] > 0) & (not is_shifted)
    # Errors that only grow or lean to one side, as they do with time, leave the link intact.
    is_worse &= 1 - correlation[1:] > _WORSE * (1 - correlation[0])
    if yardstick.groupings:  # One season, or a few groups, span less of the target's range.
        is_lower &= loss[1:] > loss[0]
    # A part with one class has no correlation to lose.
    is_lower &= by_part((outputs - by_part(outputs)[keys]) ** 2)[1:parts].sum(axis=1) > 1e-9
    broken = (is_lower & (agreeing.chance[:, 0] < bar)) | (is_worse & (losing.chance[:, 0] < bar))
    if not broken.any():
        return None
    part = 1 + int(np.argmin(np.where(broken, correlation[1:], np.inf)))
    name, train, tested = listed([target.name]), sample.parts.names[0], sample.parts.names[part]
    message = (
        f"{name} no longer follows the features in {tested}: a model's predictions correlate with "
        f"it at {correlation[part]:.2f}, against {correlation[0]:.2f} on held-out {train} rows, "
        f"and its squared error is {loss[part] / max(loss[0], 1e-12):,.1f} times as large."
    )
    advice = f"Check that {name} belongs to the right rows in {tested}, and means the same there."
    return Finding("relation", target.name, message, int(sample.parts.sizes[part]), None, advice)
