"""Rows of a later part that are copies or near copies of earlier ones."""

import numpy as np
import pandas as pd

from likewise.arrays import Bools, Ints
from likewise.split.audit.leaks.harm import LEAST_SHARE, harm
from likewise.split.audit.parts import Outcome, Parts, flattery
from likewise.split.audit.shifts.shares import chance_of_gap
from likewise.split.findings import Finding
from likewise.split.related.copies import find_copies
from likewise.split.related.evidence import MATERIAL, Evidence, Relation
from likewise.split.related.search import Related
from likewise.split.table.columns import Column
from likewise.split.table.keys import apart_where

_ADVICE = "Remove the copies, or keep each set of them in one part."
_CHANCE = 0.001
_ODDS = 2  # A balanced split parts equal rows somewhat more often than a random one.


def check_copies(
    evidence: Evidence, related: Related, equal: Ints, parts: Parts, outcome: Outcome
) -> None:
    """`equal` numbers the rows that are exactly equal, by chance or not."""
    outcome.checks.append("copies and near copies")
    copies = next((r for r in related.relations + related.crossed if r.kind == "copies"), None)
    repeats = parts.crossing(equal)
    if copies is None or not _matter(parts.crossing(copies.units), repeats, parts):
        # Copies that are few in the table, or like coincidences, may yet crowd into one part.
        copies = _crowded_copies(evidence, equal, parts)
    if copies is None:
        if repeats.any():
            message = (
                f"{parts.counted(repeats)} equal a row of {parts.earlier}, but they are too few "
                "to move a score, or as many as chance explains."
            )
            outcome.notes.append(Finding("equal rows", None, message, int(repeats.sum())))
        return
    crossing, optimism = parts.crossing(copies.units), harm(copies, parts)
    kind = "copies" if repeats[crossing].mean() > 0.9 else "near copies"
    message = f"{parts.counted(crossing)} are {kind} of rows in {parts.earlier}{flattery(optimism)}"
    examples = parts.examples(copies.units)
    outcome.add(Finding("copies", None, message, int(crossing.sum()), optimism, _ADVICE, examples))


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


def _crowded_copies(evidence: Evidence, equal: Ints, parts: Parts) -> Relation | None:
    undated = [column for column in evidence.features if column.times is None]
    if len(undated) < len(evidence.features):  # A second import has a new load time.
        evidence = Evidence(undated, evidence.targets, evidence.rows)
        equal = equal_rows(undated, evidence.targets, evidence.rows)
    copies = find_copies(evidence, among=np.flatnonzero(parts.labels > 0))
    if copies and _repeat_train(copies.units, parts):
        return copies
    repeats = parts.crossing(equal)
    if _repeat_train(equal, parts) or (
        _matter(repeats, repeats, parts) and _has_fine_measurement(undated, equal)
    ):
        return Relation("copies", None, equal, evidence.optimism(equal))
    return None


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
    train, later = shares[0], shares[1:]
    # Train's rows have their equals in pairs, so they count half.
    chances = chance_of_gap(train, parts.sizes[0] / 2, later, 1.0 * parts.sizes[1:], np.inf)
    is_far = later * (1 - train) > _ODDS * train * (1 - later)
    return bool((is_far & (chances < _CHANCE / len(later))).any())
