"""Rows of a later part that are rows of train with a little noise."""

from dataclasses import replace

import numpy as np
import pandas as pd

from likewise.arrays import Ints
from likewise.split.audit.leaks.crowding import ADVICE, copies_finding, exceed, repeat_train
from likewise.split.audit.leaks.nearness import nearest_among
from likewise.split.audit.parts import Parts, in_whole_table, percent, spread
from likewise.split.findings import Finding
from likewise.split.related.copies import find_copies
from likewise.split.related.evidence import MATERIAL, Evidence
from likewise.split.table.encoding import sample_rows

SEARCHED_ROWS = 80_000
"""Linking all near copies is slow, and a slice of a larger table tells their share as well."""
_ODDS_OF_JITTER = 6
_MOST_DIMENSIONS, _FEWEST_ROWS, _PAIRS = 16, 50, 1e8
_ROUNDING = 1e-5  # Of a squared distance in single precision.


def find_near_copies(evidence: Evidence, parts: Parts) -> Finding | None:
    """A finding of the kind "copies", or of the kind "near" where rows are only somewhat close."""
    if evidence.rows <= SEARCHED_ROWS:
        return _in_clumps(evidence, parts, is_slice=False) or _too_near(evidence, parts)
    if not evidence.inputs.features:
        return None
    rows = _slice(evidence, parts)
    features, targets = ([c.take(rows) for c in cs] for cs in (evidence.features, evidence.targets))
    some, own = Evidence(features, targets, len(rows)), Parts(parts.labels[rows], parts.names)
    if not (finding := _in_clumps(some, own, is_slice=True) or _too_near(some, own)):
        return None
    message = f"In a slice of the table, {finding.message[0].lower()}{finding.message[1:]}"
    count = round(finding.rows * parts.sizes[1:].sum() / own.sizes[1:].sum())
    return in_whole_table(replace(finding, message=message, rows=count), rows)


def _slice(evidence: Evidence, parts: Parts) -> Ints:
    """Rows that are next to each other in the finest column, so that near copies come together."""
    sample = evidence.inputs.sample
    finest = max(evidence.inputs.features, key=lambda c: len(pd.unique(c.values[sample])))
    start = (evidence.rows - SEARCHED_ROWS) // 4  # The middle would be thinner.
    rows = np.argpartition(finest.values, [start, start + SEARCHED_ROWS])[start:][:SEARCHED_ROWS]
    return np.union1d(rows, np.unique(parts.labels, return_index=True)[1])


def _in_clumps(evidence: Evidence, parts: Parts, *, is_slice: bool) -> Finding | None:
    """A whole table has been searched for clumps already, though not from its later parts."""
    if not (copies := find_copies(evidence, among=np.flatnonzero(parts.labels > 0))):
        return None
    is_many = is_slice and parts.worst_share(parts.crossing(copies.units)) >= MATERIAL
    if is_many or repeat_train(copies.units, parts):
        return copies_finding(copies, "near copies", parts)
    return None


def _too_near(evidence: Evidence, parts: Parts) -> Finding | None:
    """Where rows lie thick, jitter leaves no clumps. But they are nearer to train than its own."""
    if not 0 < evidence.inputs.dimension <= _MOST_DIMENSIONS or parts.sizes[0] < _FEWEST_ROWS:
        return None
    train, later = (np.flatnonzero(marks) for marks in (parts.labels == 0, parts.labels > 0))
    count = int(np.clip(_PAIRS / len(train), 100, 1500))
    own, tested = (
        rows[sample_rows(len(rows), count, evidence.generator)] for rows in (train, later)
    )
    twins, squares = nearest_among(
        evidence.inputs, np.r_[own, tested], train, np.arange(evidence.rows), with_targets=True
    )
    within, across = np.split(np.maximum(squares, _ROUNDING), [len(own)])
    radii = np.quantile(within, [0.05, 0.2, 0.5])
    usual, found = ((some[:, None] <= radii).mean(axis=0) for some in (within, across))
    excess = (found - usual) / (1 - usual + 1e-9) * exceed(usual, len(own), found, len(tested))
    if excess.max() < MATERIAL:
        return None
    best, rows = excess.argmax(), round(excess.max() * len(later))
    nearness = (
        f"{percent(found[best])} lie as close to a row of {parts.names[0]} as only "
        f"{percent(usual[best])} of its own rows lie to each other"
    )
    # A split that pairs neighbours off, to make the parts alike, raises the odds two to four times.
    if not ((excess > 0) & (found * (1 - usual) > _ODDS_OF_JITTER * usual * (1 - found))).any():
        message = f"Of the held-out rows, {nearness}. That can flatter a flexible model."
        return Finding("near", None, message, rows)
    message = f"About {rows:,} held-out rows are near copies: {nearness}."
    closest = spread(np.flatnonzero(across <= radii[best]))
    examples = tuple((int(tested[i]), int(twins[len(own) + i])) for i in closest)
    return Finding("copies", None, message, rows, None, ADVICE, examples)
