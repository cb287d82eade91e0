"""The paper's Algorithm 2: draw tours from the successor matrix Q."""

import numpy as np

from likewise.arrays import Array, Floats, Ints
from likewise.kernels import kernel
from likewise.streams import Stream, below, random_bits, uniform

_FEW = 16
"""With this many cities left, a wheel of just those is quicker than spins that mostly miss."""
_SPINS = 24


@kernel
def sample_tours(model: Floats, count: int, stream: Stream) -> Ints:
    """Start anywhere, and draw each next city from the unvisited, in proportion to its row of Q.

    Spinning the whole row's wheel until it shows an unvisited city gives the same distribution,
    and an alias table makes one spin take constant time.
    """
    size = len(model)
    wheels = np.empty((size, size), np.uint64)
    if size > _FEW:
        _fill_wheels(model, wheels)
    tours = np.empty((count, size), np.int32)
    places = np.empty(size, np.uint32)
    running = np.empty(size)
    for tour in tours:
        # The cities not yet visited are tour[k:], and `places` finds a city in the tour.
        for city in range(size):
            tour[city] = places[city] = city
        for k in range(size):
            place = -1
            if k == 0:
                place = below(stream, size)
            elif size - k > _FEW:
                current = np.uint32(tour[k - 1])
                for _ in range(_SPINS):
                    bits = random_bits(stream)
                    slot = ((bits & np.uint64(2**32 - 1)) * np.uint64(size)) >> np.uint64(32)
                    entry = wheels[current, slot]
                    shown = slot if bits < entry else entry & np.uint64(2**32 - 1)
                    if places[shown] >= k:
                        place = np.int64(places[shown])
                        break
            if place < 0:
                place = _roulette(model, tour, k, running, stream)
            chosen, displaced = tour[place], tour[k]
            tour[k], tour[place] = chosen, displaced
            places[np.uint32(displaced)] = place
            places[np.uint32(chosen)] = k
    return tours


@kernel(inline="always")
def _roulette(model: Floats, tour: Ints, k: int, running: Floats, stream: Stream) -> int:
    """A place in tour[k:], by roulette-wheel selection, or uniformly if all its weights are 0."""
    current, left = np.uint32(tour[k - 1]), len(tour) - k
    total = 0.0
    for i in range(left):
        total += model[current, np.uint32(tour[np.uint32(k + i)])]
        running[i] = total
    if total <= 0:
        return k + below(stream, left)
    mark = uniform(stream) * total
    passed = 0
    for i in range(left - 1):
        passed += running[i] <= mark
    return k + passed


@kernel
def _fill_wheels(model: Floats, wheels: Array) -> None:
    """Walker's alias table of each row.

    A slot's high 32 bits are the chance that it shows its own city, and its low bits the city that
    it shows otherwise.
    """
    size = len(model)
    shares = np.empty(size)
    light, heavy = np.empty(size + 1, np.uint32), np.empty(size + 1, np.uint32)
    for row in range(size):
        total = 0.0
        for city in range(size):
            total += model[row, city]
        scale = size / total if total > 1e-300 else 0.0
        lights = heavies = np.uint64(0)
        for city in range(size):
            shares[city] = model[row, city] * scale
            # A slot that nothing fills shows its own city. In an empty row, that is a miss.
            wheels[row, city] = city if scale else row
            light[lights] = heavy[heavies] = city
            lights += np.uint64(shares[city] < 1)
            heavies += np.uint64(shares[city] >= 1)
        one = np.uint64(1)
        while lights and heavies:
            heavies -= one
            donor = heavy[heavies]
            spare = shares[donor]
            while lights and spare >= 1:
                lights -= one
                city = light[lights]
                own = np.uint64(np.int64(shares[city] * 2.0**32)) << np.uint64(32)
                wheels[row, city] = own | np.uint64(donor)
                spare -= 1 - shares[city]
            if spare < 1:
                shares[donor] = max(spare, 0.0)
                light[lights] = donor
                lights += one
