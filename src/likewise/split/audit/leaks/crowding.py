"""Copies that crowd into a later part, beyond what train's own rows show."""

import numpy as np

from likewise.arrays import Bools, Floats, Ints
from likewise.split.audit.leaks.harm import harm
from likewise.split.audit.parts import Parts, flattery
from likewise.split.audit.shifts.shares import chance_of_gap
from likewise.split.findings import Finding
from likewise.split.related.evidence import Relation

ADVICE = "Remove the copies, or keep each set of them in one part."
_CHANCE = 0.001
_ODDS = 2  # A balanced split parts equal rows somewhat more often than a random one.


def copies_finding(copies: Relation, words: str, parts: Parts) -> Finding:
    crossing, optimism = parts.crossing(copies.units), harm(copies, parts)
    message = (
        f"{parts.counted(crossing)} are {words} of rows in {parts.earlier}{flattery(optimism)}"
    )
    examples = parts.examples(copies.units)
    return Finding("copies", None, message, int(crossing.sum()), optimism, ADVICE, examples)


def repeat_train(equal: Ints, parts: Parts) -> bool:
    """Whether a part's rows have an equal in train far more often than train's own rows do.

    That shows copies even among rows that could each be equal by chance.
    """
    in_train = parts.labels == 0
    has_equal: Bools = np.bincount(equal, in_train)[equal] > in_train
    shares = np.bincount(parts.labels, has_equal) / parts.sizes
    return bool(exceed(shares[:1], parts.sizes[0], shares[1:], parts.sizes[1:]).any())


def exceed(train: Floats, train_rows: int, later: Floats, later_rows: Ints | int) -> Bools:
    # Train's rows have their relatives in pairs, so they count half.
    chances = chance_of_gap(
        train, np.array(train_rows / 2), later, np.array(later_rows, float), np.inf
    )
    is_far = later * (1 - train) > _ODDS * train * (1 - later)
    return is_far & (chances < _CHANCE / len(later))
