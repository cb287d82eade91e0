"""A column that has its usual values but no longer fits the others, as after a misaligned join."""

import numpy as np

from likewise.split.audit.parts import Outcome, listed
from likewise.split.audit.shifts.sample import Sample
from likewise.split.findings import Finding
from likewise.split.related.evidence import ranked
from likewise.split.table.columns import Column

_MOST_COLUMNS = 200
_LEAST_CHANGE = 0.1  # In a correlation.


def check_links(sample: Sample, features: list[Column], budget: float, outcome: Outcome) -> None:
    """Each column is predicted from the others over all rows, so that no part is favoured."""
    columns = [c for c in features if c.kind in ("number", "boolean")][:_MOST_COLUMNS]
    if len(columns) < 2 or len(sample.labels) < 3 * len(columns):
        return
    outcome.checks.append("the links between columns")
    values = ranked(np.column_stack([column.values for column in columns]).astype(float))
    precision = np.linalg.inv(values.T @ values / len(values) + 0.01 * np.eye(len(columns)))
    misfits = values @ (precision / precision.diagonal())
    everyone, found = np.ones(len(values), bool), np.zeros((sample.yardstick.parts, len(columns)))
    linked = np.flatnonzero(misfits.var(axis=0) < 0.9)
    for j in linked:
        compared = sample.yardstick.compare_scores(np.abs(misfits[:, j]).clip(0, 2), everyone)
        is_sure = compared.chance < budget / len(linked) / compared.chance.size
        found[1:, j] = (np.abs(compared.gap) * is_sure)[:, 0]
    if not found.any():
        return

    part = int(found.max(axis=1).argmax())
    before, after = (ranked(values[sample.labels == label]) for label in (0, part))
    before, after = before.T @ before / len(before), after.T @ after / len(after)
    change = np.abs(after - before) * (1 - np.eye(len(columns)))
    # A broken column spoils the fit of its partners too, but only its own links all change.
    culprit = int(np.argmax((change**2).sum(axis=1) * (found[part] > 0)))
    partner = int(change[culprit].argmax())
    if change[culprit, partner] < _LEAST_CHANGE:
        return
    name, other = (listed([columns[j].name]) for j in (culprit, partner))
    train, tested = sample.parts.names[0], sample.parts.names[part]
    message = (
        f"{name} fits the other columns differently in {tested}: its rank correlation with {other} "
        f"is {after[culprit, partner]:.2f}, against {before[culprit, partner]:.2f} in {train}."
    )
    advice = f"Check that {name} and {other} were joined to the right rows."
    rows = int(sample.parts.sizes[part])
    outcome.add(Finding("links", columns[culprit].name, message, rows, None, advice))
