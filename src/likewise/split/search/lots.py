"""Give every unit its due chance of each part, whatever a search prefers.

A search for a small part that is like a large one keeps hard rows out of the small one, where they
are hardest to make up for. So the search is given equal slices instead, and only afterwards do lots
decide which slices form which part.
"""

from dataclasses import replace

import numpy as np

from likewise.arrays import Ints
from likewise.split.search.assignment import Assignment
from likewise.split.search.constraints import FREE, Constraints
from likewise.split.search.dealing import deal_fairly
from likewise.split.search.start import random_start, settled

_MOST_SLICES = 20
_COST_OF_A_SLICE = 0.012  # In chance imbalance left: smaller slices are harder to make alike.


class Lots:
    """`slices` is the assignment to search, of the `units` that are neither fixed nor set aside."""

    def __init__(self, constraints: Constraints, generator: np.random.Generator) -> None:
        self.constraints, self.generator = constraints, generator
        free, parts = constraints.pins == FREE, len(constraints.sizes)
        self.is_needless = bool(free.all() and np.ptp(constraints.sizes) <= 1)
        if self.is_needless:  # The parts are equal slices themselves.
            self.units, self.owners = np.arange(len(free)), np.arange(parts)
            self.slices = random_start(constraints, generator)
            self._bins = np.empty(len(free), np.int64)
            return
        constraints = _with_giants_pinned(constraints)
        room, free = np.maximum(constraints.room(), 0), constraints.pins == FREE
        counts = slice_counts(room, int(free.sum()))
        self.owners = np.repeat(np.arange(parts), counts)
        # What the slices leave of each part is filled at random, and never searched.
        spare = room - counts * (room[counts > 0] // counts[counts > 0]).min(initial=room.max())
        if constraints.grouped and spare.sum() < len(self.owners):
            spare[:] = 0
        labels = np.where(free, parts, constraints.pins)
        if spare.any():
            labels = deal_fairly(constraints, np.append(spare, room.sum() - spare.sum()), generator)
        self.units = np.flatnonzero(labels == parts)
        self.owners = self.owners[: len(self.units)]
        self.slices = random_start(constraints.in_slices(self.units, len(self.owners)), generator)
        self._bins = len(self.owners) + labels.astype(np.int64)

    @property
    def bins(self) -> Ints:
        """Each unit's slice as it now stands, or past the slices, the part that holds it."""
        self._bins[self.units] = self.slices.labels
        return self._bins

    def draw(self) -> tuple[Ints, Assignment]:
        """The part of each bin, and the assignment to parts that follows, mended if need be."""
        parts = np.arange(len(self.constraints.sizes))
        if self.is_needless:
            return np.concatenate([parts, parts]), self.slices
        part_of_bin = np.concatenate([self.generator.permutation(self.owners), parts])
        return part_of_bin, settled(self.constraints, part_of_bin[self.bins], self.generator)


def _with_giants_pinned(constraints: Constraints) -> Constraints:
    """A group that is larger than a part can have no chance of it. It goes where there is room."""
    pins, room = constraints.pins.copy(), constraints.room()
    giants = np.flatnonzero((constraints.weights > constraints.sizes.min()) & (pins == FREE))
    for giant in giants[np.argsort(-constraints.weights[giants], kind="stable")]:
        pins[giant] = room.argmax()
        room[pins[giant]] -= constraints.weights[giant]
    return replace(constraints, pins=pins)


def slice_counts(room: Ints, units: int) -> Ints:
    """How many equal slices each part takes, so that few rows are left over and slices are few.

    >>> slice_counts(np.array([700, 300]), 1000), slice_counts(np.array([60, 20, 20]), 100)
    (array([2, 1]), array([3, 1, 1]))
    """
    shares = room / max(1, room.sum())
    options = [np.zeros(len(room), np.int64)]
    for total in range(2, min(max(_MOST_SLICES, 2 * len(room)), units) + 1):
        counts = np.where(room > 0, np.maximum(1, np.round(shares * total)), 0).astype(np.int64)
        # A part far below a twentieth cannot be sliced along with the rest in full.
        options += [counts] if counts.sum() <= units and (counts <= room).all() else []

    def imbalance_left(counts: Ints) -> float:
        if not counts.any():
            return np.inf
        sliced = counts * (shares[counts > 0] / counts[counts > 0]).min()
        held = (shares > 0) & (shares <= 0.5 + 1e-9)
        # The variance of a part's mean from the rows left over, and from the slices' own mean.
        left = shares - sliced + (sliced / sliced.sum()) ** 2 * sliced.sum() * (1 - sliced.sum())
        variances = left[held] / (shares * (1 - shares))[held]
        return float(variances.max(initial=0) + _COST_OF_A_SLICE * counts.sum())

    return min(options, key=imbalance_left)
