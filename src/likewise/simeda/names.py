"""Nodes are known by name, so that instances of one family may differ in size and membership."""

from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.simeda.errors import InstanceError, InstanceTypeError

Names = Sequence[Hashable]
"""A name for each node of an instance. Nodes without names go by their positions, as a `range`."""

_SKETCH_BITS = 12
"""4,096 sums tell a squared distance to about 2%."""


def checked_names(names: Any, size: int) -> Names:
    """A user's names, once they are known to tell `size` nodes apart."""
    if names is None:
        return range(size)
    if isinstance(names, str) or not np.iterable(names):
        raise InstanceTypeError(f"needs a sequence of names, not {names!r:.80}")
    names = names.tolist() if hasattr(names, "tolist") else list(names)
    if len(names) != size:
        raise InstanceError(f"has {len(names):,} names for {size:,} nodes")
    try:
        places = positions(names)
    except TypeError as error:
        raise InstanceTypeError(f"has a name that cannot be looked up: {error}") from None
    if len(places) < size:
        repeated = next(name for place, name in enumerate(names) if places[name] != place)
        raise InstanceError(f"has the name {repeated!r} more than once")
    for place, name in enumerate(names):
        if name is None or (isinstance(name, float) and name != name):
            raise InstanceError(f"has no name for node {place}, only {name!r}")
    return names


def positions(names: Names) -> dict[Hashable, int]:
    """Where each name stands."""
    return dict(zip(names, range(len(names)), strict=True))


class Register:
    """A number for each name in a family, which is how islands tell each other's nodes."""

    def __init__(self, ids: list[Ints]) -> None:
        self.ids = ids
        """For each instance, the numbers of its nodes."""
        self.is_uniform = all(a is b or np.array_equal(a, b) for a, b in pairwise(ids))
        """Whether all instances have the same nodes in the same order."""
        self._count = 1 + max(int(own.max(initial=0)) for own in ids)

    def places(self, source: int, target: int) -> Ints | None:
        """Where each node of one instance is in another, or -1. None if nothing differs.

        >>> Register(numbered([["a", "b", "c"], ["c", "a"]])).places(0, 1)
        array([ 1, -1,  0])
        """
        if self.is_uniform:
            return None
        where = np.full(self._count, -1)
        where[self.ids[target]] = np.arange(len(self.ids[target]))
        return where[self.ids[source]]


def numbered(family: Sequence[Names]) -> list[Ints]:
    """The names of each instance as numbers. These count from 1, and leave 0 for a node of ours."""
    if all(names == range(len(names)) for names in family):
        numbers = np.arange(1, 1 + max(map(len, family)))
        return [numbers[: len(names)] for names in family]
    known: dict[Hashable, int] = {}
    ids: list[Ints] = []
    for index, names in enumerate(family):
        if index and names == family[index - 1]:
            ids.append(ids[-1])
        else:
            ids.append(np.array([known.setdefault(name, len(known) + 1) for name in names], int))
    return ids


def sketch(tails: Ints, heads: Ints, costs: Floats) -> Floats:
    """Costs between numbered nodes as a short vector, with about the same distances to others.

    Each pair of numbers is hashed to one entry and a sign (a count sketch). An absent pair is 0.
    """
    # Odd multipliers with no pattern in their bits, and a shift that brings the high bits down.
    hashes = (tails.astype(np.uint64) << 32 | heads.astype(np.uint64)) * 0x9E3779B97F4A7C15
    hashes = (hashes ^ hashes >> 32) * 0xBF58476D1CE4E5B9 >> 63 - _SKETCH_BITS
    signed = np.where(hashes & 1, costs, -costs)
    return np.bincount((hashes >> 1).astype(np.intp), signed, 2**_SKETCH_BITS).astype(float)
