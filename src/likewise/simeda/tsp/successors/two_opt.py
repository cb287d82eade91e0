"""2-opt, the local search that PBIL gives its best tours."""

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.kernels import kernel

_NEIGHBOURS = 32


def nearest_cities(costs: Floats) -> Ints:
    """Each city's nearest others, nearest first: the only ones that 2-opt joins it to."""
    nearest = np.empty((len(costs), min(_NEIGHBOURS, len(costs) - 1)), np.uint32)
    _fill_nearest(costs, nearest)
    return nearest


@kernel
def _fill_nearest(costs: Floats, nearest: Ints) -> None:
    width = nearest.shape[1]
    for city in range(len(costs)):
        found = 0
        for other in range(len(costs)):
            if other == city:
                continue
            place = found
            while place and costs[city, other] < costs[city, nearest[city, place - 1]]:
                if place < width:
                    nearest[city, place] = nearest[city, place - 1]
                place -= 1
            if place < width:
                nearest[city, place] = other
            found = min(found + 1, width)


@kernel
def two_opt(costs: Floats, nearest: Ints, symmetric: bool, start: Ints) -> Ints:
    """Reverse stretches of the tour while that shortens it.

    A city is looked at again only when one of its edges has changed.
    """
    size = len(start)
    tour = np.empty(size, np.int32)
    places = np.empty(size, np.int32)
    pending = np.empty(size, np.uint32)
    is_pending = np.empty(size, np.bool_)
    for place in range(size):
        tour[place] = pending[place] = start[place]
        places[start[place]] = place
        is_pending[place] = True
    waiting = size
    while waiting:
        waiting -= 1
        a = pending[waiting]
        is_pending[a] = False
        # Replace the edges a-b and c-d with a-c and b-d.
        first = last = -1
        for way in (1, -1):
            after_a = _wrapped(places[a] + way, size)
            b = np.uint32(tour[after_a])
            for rank in range(nearest.shape[1]):
                c = nearest[a, rank]
                if costs[a, c] >= costs[a, b]:
                    break
                d = np.uint32(tour[_wrapped(places[c] + way, size)])
                begin, end = (after_a, places[c]) if way == 1 else (places[c], after_a)
                if symmetric:
                    old, new = costs[a, b] + costs[c, d], costs[a, c] + costs[b, d]
                else:
                    old, new = _directed_costs(costs, tour, begin, end)
                if new < old and d != a:
                    first, last = begin, end
                    break
            if first >= 0:
                break
        if first >= 0:
            for place in (first - 1, first, last, last + 1):
                city = np.uint32(tour[_wrapped(place, size)])
                if not is_pending[city]:
                    is_pending[city] = True
                    pending[waiting] = city
                    waiting += 1
            _reverse(tour, places, first, last, symmetric)
    return tour


@kernel
def _wrapped(place: int, size: int) -> int:
    # The mask tells the compiler that this index is not negative.
    return (place + size if place < 0 else place - size if place >= size else place) & 0x7FFFFFFF


@kernel
def _directed_costs(costs: Floats, tour: Ints, first: int, last: int) -> tuple[float, float]:
    """The cost of the way through tour[first..last], as it is and reversed."""
    size = len(tour)
    before, after = tour[_wrapped(first - 1, size)], tour[_wrapped(last + 1, size)]
    old = costs[before, tour[first]] + costs[tour[last], after]
    new = costs[before, tour[last]] + costs[tour[first], after]
    magnitude = abs(old) + abs(new)
    for step in range((last - first + size) % size):
        p, q = tour[_wrapped(first + step, size)], tour[_wrapped(first + step + 1, size)]
        old += costs[p, q]
        new += costs[q, p]
        magnitude += abs(costs[p, q]) + abs(costs[q, p])
    # Rounding in these long sums must not pass for a gain, or the search could cycle.
    return old, new + 1e-12 * magnitude


@kernel
def _reverse(tour: Ints, places: Ints, first: int, last: int, symmetric: bool) -> None:
    """Reverse tour[first..last], or the rest where that is shorter and makes the same round."""
    size = len(tour)
    length = _wrapped(last - first, size) + 1
    if symmetric and 2 * length > size:
        first, last, length = last + 1, first - 1, size - length
    swaps = length // 2
    while swaps:
        # Swap in runs that do not pass either end of the array.
        first, last = _wrapped(first, size), _wrapped(last, size)
        run = min(swaps, size - first, last + 1)
        for step in range(run):
            i, j = np.uint64(first + step), np.uint64(last - step)
            p, q = np.uint32(tour[i]), np.uint32(tour[j])
            tour[i], tour[j] = q, p
            places[q], places[p] = i, j
        first, last, swaps = first + run, last - run, swaps - run
