"""The assignment problem: give each city a successor of its own, at the least cost in all."""

from typing import NamedTuple

import numpy as np

from likewise.arrays import Bools, Floats, Ints
from likewise.kernels import kernel


class Assignment(NamedTuple):
    successors: Ints
    """-1 for a city that has none yet."""
    prices: Floats
    """Each city's successor is the cheapest for it, once these are taken off the costs."""
    pinned: Bools
    """The cities whose successors must stay."""
    banned: Ints
    """Rows of a city and a successor that it may not have."""


@kernel
def assign(costs: Floats, assignment: Assignment, city: int) -> bool:
    """Find `city` a successor by the cheapest chain of exchanges (Dijkstra). False if none is."""
    successors, prices, pinned, banned = assignment
    size = len(costs)
    owners, via = np.empty(size, np.int64), np.empty(size, np.int64)
    reach, final, row = np.empty(size), np.empty(size), np.empty(size)
    # inf in `barred` keeps a successor out of the search, without a branch in its loop.
    barred = np.empty(size)
    for j in range(size):
        owners[j], reach[j], final[j], barred[j] = -1, np.inf, np.inf, 0.0
    for i in range(size):
        if successors[i] >= 0:
            owners[successors[i]] = i
            barred[successors[i]] = np.inf if pinned[i] else 0.0
    current, base = city, 0.0
    while True:
        for j in range(size):
            row[j] = base + (costs[current, j] - prices[j]) + barred[j]
        row[current] = np.inf
        for ban in range(len(banned)):
            if banned[ban, 0] == current:
                row[banned[ban, 1]] = np.inf
        for j in range(size):
            via[j] = current if row[j] < reach[j] else via[j]
            reach[j] = min(reach[j], row[j])
        nearest, least = 0, np.inf
        for j in range(size):
            if reach[j] <= least and (reach[j] < least or owners[j] < 0):
                nearest, least = j, reach[j]
        if least == np.inf:
            return False
        if owners[nearest] < 0:
            break
        final[nearest], reach[nearest], barred[nearest] = least, np.inf, np.inf
        current = owners[nearest]
        base = least - (costs[current, nearest] - prices[nearest])
    for j in range(size):
        prices[j] -= max(least - final[j], 0.0)
    while nearest >= 0:
        current = via[nearest]
        successors[current], nearest = nearest, successors[current]
    return True


@kernel
def subtours(successors: Ints) -> Ints:
    """For each city, the lowest city of the round that it lies on."""
    rounds = np.empty(len(successors), np.int64)
    for city in range(len(successors)):
        rounds[city] = -1
    for first in range(len(successors)):
        city = first
        while rounds[city] < 0:
            rounds[city], city = first, successors[city]
    return rounds


@kernel
def patched(costs: Floats, assigned: Ints) -> tuple[Ints, float]:
    """A tour and its length, after Karp: the smallest round joins another, until one is left."""
    size, successors, rounds = len(costs), assigned.copy(), subtours(assigned)
    sizes, legs = np.zeros(size, np.int64), np.empty(size)
    for city in range(size):
        sizes[rounds[city]] += 1
        legs[city] = costs[city, successors[city]]
    while sizes[rounds[0]] < size:
        smallest = rounds[0]
        for first in range(size):
            smallest = first if 0 < sizes[first] < sizes[smallest] else smallest
        least, a, b = np.inf, -1, -1
        for i in range(size):
            for j in range(size if rounds[i] == smallest else 0):
                added = costs[i, successors[j]] + costs[j, successors[i]] - legs[i] - legs[j]
                if rounds[j] != smallest and (added < least or a < 0):
                    least, a, b = added, i, j
        successors[a], successors[b] = successors[b], successors[a]
        legs[a], legs[b] = costs[a, successors[a]], costs[b, successors[b]]
        sizes[rounds[b]], sizes[smallest] = sizes[rounds[b]] + sizes[smallest], 0
        for city in range(size):
            rounds[city] = rounds[b] if rounds[city] == smallest else rounds[city]
    tour, length, city = np.empty(size, np.int64), 0.0, 0
    for place in range(size):
        tour[place], length, city = city, length + legs[city], successors[city]
    return tour, length
