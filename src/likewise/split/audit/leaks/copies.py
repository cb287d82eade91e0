"""Rows of a later part that are copies or near copies of earlier ones."""

import numpy as np
import pandas as pd

from likewise.arrays import Bools, Floats, Ints
from likewise.split.audit.leaks.harm import LEAST_SHARE, harm
from likewise.split.audit.leaks.nearness import nearest_among
from likewise.split.audit.parts import Outcome, Parts, flattery, percent, spread
from likewise.split.audit.precision import in_single_precision
from likewise.split.audit.shifts.shares import chance_of_gap
from likewise.split.findings import Finding
from likewise.split.related.copies import find_copies
from likewise.split.related.evidence import MATERIAL, Evidence, Relation
from likewise.split.related.search import Related
from likewise.split.table.columns import Column
from likewise.split.table.encoding import sample_rows
from likewise.split.table.keys import apart_where

_ADVICE = "Remove the copies, or keep each set of them in one part."
_CHANCE = 0.001
_ODDS = 2  # A balanced split parts equal rows somewhat more often than a random one.
_ODDS_OF_JITTER = 6
_MOST_DIMENSIONS, _FEWEST_ROWS, _PAIRS = 16, 50, 1e8
_ROUNDING = 1e-5  # Of a squared distance in single precision.


def check_copies(
    evidence: Evidence, related: Related, equal: Ints, parts: Parts, outcome: Outcome
) -> None:
    """`equal` numbers the rows that are exactly equal, by chance or not."""
    outcome.checks.append("copies and near copies")
    copies = next((r for r in related.relations + related.crossed if r.kind == "copies"), None)
    repeats = parts.crossing(equal)
    if copies and _matter(parts.crossing(copies.units), repeats, parts):
        outcome.add(_finding(copies, repeats, parts))
        return
    undated = [column for column in evidence.features if column.times is None]
    if len(undated) < len(evidence.features):  # A second import has a new load time.
        evidence = Evidence(undated, evidence.targets, evidence.rows)
    if copies := _crowded_copies(evidence, parts):
        outcome.add(_finding(copies, repeats, parts))
    elif finding := _too_near(evidence, parts):
        outcome.add(finding, is_fault=finding.kind == "copies")
    elif repeats.any():
        message = (
            f"{parts.counted(repeats)} equal a row of {parts.earlier}, but they are too few "
            "to move a score, or as many as chance explains."
        )
        outcome.notes.append(Finding("equal rows", None, message, int(repeats.sum())))


def equal_rows(features: list[Column], targets: list[Column], count: int) -> Ints:
    """Number the rows, with one number for those that are equal, identifiers aside."""
    rows, keys = np.arange(count), np.zeros(count, np.int64)
    if all(column.kind in ("identifier", "constant") for column in features):
        return rows
    # Each column refines the sets of equal rows, and a row that is left alone drops out.
    for column in features + targets:
        if column.kind != "identifier" and len(rows):
            codes, distinct = pd.factorize(column.values[rows], use_na_sentinel=False)
            keys = pd.factorize(keys * len(distinct) + codes)[0]
            repeated = np.bincount(keys)[keys] > 1
            rows, keys = rows[repeated], keys[repeated]
    sets = np.full(count, -1)
    sets[rows] = keys
    return apart_where(sets < 0, sets)


def _finding(copies: Relation, repeats: Bools, parts: Parts) -> Finding:
    crossing, optimism = parts.crossing(copies.units), harm(copies, parts)
    kind = "copies" if repeats[crossing].mean() > 0.9 else "near copies"
    message = f"{parts.counted(crossing)} are {kind} of rows in {parts.earlier}{flattery(optimism)}"
    examples = parts.examples(copies.units)
    return Finding("copies", None, message, int(crossing.sum()), optimism, _ADVICE, examples)


def _crowded_copies(evidence: Evidence, parts: Parts) -> Relation | None:
    """Copies that are few in the table, or like coincidences, may yet crowd into one part."""
    copies = find_copies(evidence, among=np.flatnonzero(parts.labels > 0))
    if copies and _repeat_train(copies.units, parts):
        return copies
    features, targets = (
        [*map(in_single_precision, c)] for c in (evidence.features, evidence.targets)
    )
    equal = equal_rows(features, targets, evidence.rows)
    repeats = parts.crossing(equal)
    if _repeat_train(equal, parts) or (
        _matter(repeats, repeats, parts) and _has_fine_measurement(features, equal)
    ):
        return Relation("copies", None, equal, evidence.optimism(equal))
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
    excess = (found - usual) / (1 - usual + 1e-9) * _exceed(usual, len(own), found, len(tested))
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
    return Finding("copies", None, message, rows, None, _ADVICE, examples)


def _matter(crossing: Bools, repeats: Bools, parts: Parts) -> bool:
    """Where a clump ends is open to doubt, so a few near copies cross even a careful split."""
    is_many = parts.worst_share(crossing & repeats) >= LEAST_SHARE
    return bool(crossing.sum() > 1 and (is_many or parts.worst_share(crossing) >= MATERIAL))


def _has_fine_measurement(features: list[Column], equal: Ints) -> bool:
    """Whether some column hardly ever repeats but in equal rows, which are then no coincidence."""
    rows = np.unique(equal, return_index=True)[1]
    numbers = (c.values[rows] for c in features if c.kind in ("number", "embedding"))
    return any(len(pd.unique(values)) > 0.98 * len(rows) for values in numbers)


def _repeat_train(equal: Ints, parts: Parts) -> bool:
    """Whether a part's rows have an equal in train far more often than train's own rows do.

    That shows copies even among rows that could each be equal by chance.
    """
    in_train = parts.labels == 0
    has_equal: Bools = np.bincount(equal, in_train)[equal] > in_train
    shares = np.bincount(parts.labels, has_equal) / parts.sizes
    return bool(_exceed(shares[:1], parts.sizes[0], shares[1:], parts.sizes[1:]).any())


def _exceed(train: Floats, train_rows: int, later: Floats, later_rows: Ints | int) -> Bools:
    # Train's rows have their relatives in pairs, so they count half.
    chances = chance_of_gap(
        train, np.array(train_rows / 2), later, np.array(later_rows, float), np.inf
    )
    is_far = later * (1 - train) > _ODDS * train * (1 - later)
    return is_far & (chances < _CHANCE / len(later))
