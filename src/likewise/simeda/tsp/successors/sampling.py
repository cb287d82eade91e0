"""The paper's Algorithm 2: draw tours from the successor matrix Q."""

import numpy as np

from likewise.arrays import Array, Floats, Ints
from likewise.kernels import kernel
from likewise.streams import Stream, below, random_bits, uniform

_FEW = 12
"""With this many cities left, a wheel of just those is quicker than spins that mostly miss."""


@kernel
def sample_tours(model: Floats, count: int, stream: Stream) -> Ints:
    """Start anywhere, and draw each next city from the unvisited, in proportion to its row of Q.

    Spinning the whole row's wheel until it shows an unvisited city gives the same distribution,
    and an alias table makes one spin take constant time. All tours grow side by side, so that the
    processor need not wait for a spin or guess how it will fall.
    """
    size = len(model)
    wheels = np.empty((size, size), np.uint64)
    if size > _FEW:
        _fill_wheels(model, wheels)
    # The cities that a tour has not visited are tours[t, k:], and places[t] finds each of them.
    tours = np.empty((count, size), np.int32)
    places = np.empty((count, size), np.uint32)
    drawn = np.empty(count, np.uint32)
    undecided = np.empty(count, np.uint32)
    running = np.empty(size)
    for t in range(count):
        for city in range(size):
            tours[t, city] = places[t, city] = city
        drawn[t] = below(stream, size)

    current = np.empty(count, np.uint32)
    for k in range(size - 1):
        for t in range(count):
            place = drawn[t]
            chosen, displaced = np.uint32(tours[t, place]), np.uint32(tours[t, k])
            tours[t, k], tours[t, place] = chosen, displaced
            places[t, displaced] = place
            places[t, chosen] = k
            current[t], undecided[t] = chosen, t

        left = size - k - 1
        waiting = count
        for _ in range(left // 2 if left > _FEW else 0):
            missed = 0
            for i in range(waiting):
                t = undecided[i]
                bits = random_bits(stream)
                slot = ((bits & np.uint64(2**32 - 1)) * np.uint64(size)) >> np.uint64(32)
                entry = wheels[current[t], slot]
                alias = entry & np.uint64(2**32 - 1)
                place = drawn[t] = places[t, alias + (slot - alias) * np.uint64(bits < entry)]
                undecided[np.uint64(missed)] = t
                missed += place <= k
            waiting = missed
            if not waiting:
                break

        for i in range(waiting):
            t = undecided[i]
            total = 0.0
            for j in range(left):
                total += model[current[t], np.uint32(tours[t, np.uint32(k + 1 + j)])]
                running[j] = total
            spin = uniform(stream)
            passed = 0
            for j in range(left - 1):
                passed += running[j] <= spin * total
            drawn[t] = k + 1 + (passed if total > 0 else int(spin * left))
    return tours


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
