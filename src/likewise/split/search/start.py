"""A random partition that meets the constraints, or comes as near as whole groups allow."""

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.kernels import kernel
from likewise.split.search.assignment import Assignment, Pair, pairs_of
from likewise.split.search.constraints import FREE, Constraints
from likewise.split.search.moves import MOVE_UNITS, Pool, draw_exchange, flip, has_repeats, net_rows
from likewise.streams import Stream, below, new_stream, uniform

_FEW_GROUPS = 64
_MANY_ROWS = 10_000
_ATTEMPTS = 8
_SWEEPS = 12
_EMPTY_PART = 1e9
_ROUNDING = 1e-12


def random_start(constraints: Constraints, generator: np.random.Generator) -> Assignment:
    cells = constraints.cells()
    if constraints.grouped:
        loads = constraints.loads() if constraints.margins else None
        attempts = []
        for _ in range(_ATTEMPTS if len(cells) <= _FEW_GROUPS else 1):
            start = Assignment(constraints, _deal_groups(constraints, generator), cells, loads)
            attempts.append((_repair(start, constraints, generator), start))
            if not any(attempts[-1][0]):
                break
        return min(attempts, key=lambda attempt: attempt[0])[1]
    labels = _deal_rows(constraints, cells, generator)
    # Dealing is exact for one margin, two parts and no pins.
    complications = len(constraints.sizes) > 2 or (constraints.pins != FREE).any()
    if len(constraints.margins) > (0 if complications else 1):
        draft = Assignment(constraints, labels, constraints.weights, constraints.loads())
        _repair(draft, constraints, generator)
    return Assignment(constraints, labels, cells, None)


def _room(constraints: Constraints) -> Ints:
    pinned = constraints.pins != FREE
    taken = np.bincount(
        constraints.pins[pinned], constraints.weights[pinned], len(constraints.sizes)
    )
    return constraints.sizes - taken.astype(np.int64)


def _deal_rows(constraints: Constraints, cells: Ints, generator: np.random.Generator) -> Ints:
    """Deal the shuffled rows of each cell in turn, which gives each row the same chances."""
    labels, room = constraints.pins.copy(), _room(constraints)
    free = np.flatnonzero(labels == FREE)
    if not constraints.margins:
        labels[free] = generator.permutation(np.repeat(np.arange(len(room), dtype=np.int32), room))
    elif len(free):
        generator.shuffle(free)
        turns = generator.permutation(cells.max() + 1).astype(np.min_scalar_type(cells.max()))
        free = free[np.argsort(turns[cells[free]], kind="stable")]
        due = np.concatenate([(np.arange(size) + 0.5) / size for size in room])
        sequence = np.repeat(np.arange(len(room)), room)[np.argsort(due, kind="stable")]
        labels[free] = np.roll(sequence, generator.integers(len(free)))
    return labels


def _deal_groups(constraints: Constraints, generator: np.random.Generator) -> Ints:
    labels, room = constraints.pins.copy(), _room(constraints)
    free = generator.permutation(np.flatnonzero(labels == FREE))
    free = free[np.argsort(-constraints.weights[free], kind="stable")]
    labels[free] = _fill(constraints.weights[free], room, constraints.sizes, new_stream(generator))
    return labels


@kernel
def _fill(weights: Ints, room: Ints, sizes: Ints, stream: Stream) -> Ints:
    """Put each unit in a part where it fits, with chances in proportion to the room left."""
    labels = np.empty(len(weights), np.int64)
    empty = 0
    for part in range(len(room)):
        empty += room[part] == sizes[part]
    for i in range(len(weights)):
        chosen, total = -1, 0
        for part in range(len(room)):
            if len(weights) - i == empty and room[part] != sizes[part]:
                continue
            if room[part] >= weights[i]:
                total += room[part]
                if uniform(stream) * total < room[part]:
                    chosen = part
            elif total == 0 and (chosen < 0 or room[part] > room[chosen]):
                chosen = part
        empty -= room[chosen] == sizes[chosen]
        room[chosen] -= weights[i]
        labels[i] = chosen
    return labels


def _repair(
    start: Assignment, constraints: Constraints, generator: np.random.Generator
) -> tuple[float, float]:
    """Mend sizes and strata pair by pair. Returns what is left of the two costs of `_mend`."""
    stream = new_stream(generator)
    parts = len(constraints.sizes)
    # Only groups may trade their sizes for having a stratum in every part.
    absence = 1 / max(1, start.counts.shape[1]) if constraints.grouped else 0.0

    def standing(pair: Pair | tuple[int]) -> tuple[Ints, Ints, Ints, Ints, Ints]:
        rows = list(pair)
        strata = start.counts[rows], start.fewest[rows], start.most[rows]
        return start.sizes[rows], constraints.sizes[rows], *strata

    def cost(*some: int) -> Floats:
        return np.sum([_part_cost(*standing((part,)), absence) for part in some], axis=0)

    left = cost(*range(parts))
    for _ in range(_SWEEPS):
        free = _menders(start, constraints, generator)
        order = np.argsort(start.sizes - constraints.sizes).tolist()
        extremes = list(zip(order[: parts // 2], order[::-1], strict=False)) if parts > 2 else []
        shuffled = generator.permutation(parts).tolist()
        for pair in extremes + [(shuffled[a], shuffled[b]) for a, b in pairs_of(parts)]:
            if cost(*pair).any() and len(units := free[start.within(pair, free)]):
                pool = start.pool(pair, units)
                _mend(pool, *standing(pair), absence, stream)
                start.commit(pair, pool)
        before, left = left, cost(*range(parts))
        if not left.any() or np.allclose(before, left, rtol=1e-9, atol=0):
            break
    return round(left[0], 12), round(left[1], 12)


def _menders(start: Assignment, constraints: Constraints, generator: np.random.Generator) -> Ints:
    """The free units. Of many rows, a sample with enough of each stratum, however rare it is."""
    free = np.flatnonzero(constraints.pins == FREE)
    if constraints.grouped or len(free) <= _MANY_ROWS:
        return free
    error = np.maximum(start.fewest - start.counts, start.counts - start.most).max(initial=0)
    enough = len(constraints.sizes) * (50 + 10 * error)
    rarest = np.full(len(free), len(free))
    for margin in constraints.margins:
        rarest = np.minimum(rarest, np.bincount(margin[free])[margin[free]])
    return free[generator.random(len(free)) * rarest < enough]


@kernel
def _size_cost(size: int, wanted: int) -> float:
    error = abs(size - wanted) / wanted
    return error + error**2 if size else _EMPTY_PART


@kernel
def _stratum_cost(count: int, fewest: int, most: int) -> tuple[int, float]:
    """Whether the stratum is absent though it is due, and how far it is from its band."""
    return int(count == 0 and fewest > 0), max(0, fewest - count, count - most) ** 2 / max(1, most)


@kernel
def _part_cost(
    size: Ints, wanted: Ints, counts: Ints, fewest: Ints, most: Ints, absence: float
) -> tuple[float, float]:
    major, minor = _size_cost(size[0], wanted[0]), 0.0
    for stratum in range(counts.shape[1]):
        absent, astray = _stratum_cost(counts[0, stratum], fewest[0, stratum], most[0, stratum])
        major, minor = major + absence * absent, minor + astray
    return major, minor


@kernel
def _mend(
    pool: Pool,
    sizes: Ints,
    wanted: Ints,
    counts: Ints,
    fewest: Ints,
    most: Ints,
    absence: float,
    stream: Stream,
) -> None:
    """Make random moves that do not raise the cost, until it is 0 or has long stopped falling.

    The major cost is that of wrong sizes and absent strata. Proportions only break its ties.
    """
    buffer = np.empty(MOVE_UNITS, np.int64)
    major, minor = _part_cost(sizes, wanted, counts, fewest, most, absence)
    other = _part_cost(sizes[1:], wanted[1:], counts[1:], fewest[1:], most[1:], absence)
    major, minor = major + other[0], minor + other[1]
    units, idle = len(pool.side), 0
    while major + minor > _ROUNDING and idle < min(20 * units**2, 4000 + 4 * units):
        idle += 1
        if pool.uneven and uniform(stream) < 0.8:
            owed = wanted[1] - sizes[1] if uniform(stream) < 0.5 else sizes[0] - wanted[0]
            move = buffer[: draw_exchange(pool, owed * below(stream, 2), stream, buffer)]
        else:
            move = buffer[: 1 + below(stream, MOVE_UNITS if pool.uneven else 2)]
            for slot in range(len(move)):
                move[slot] = below(stream, units)
        if len(move) == 0 or has_repeats(move):
            continue
        rows = net_rows(pool, move)
        rise = _size_cost(sizes[0] - rows, wanted[0]) - _size_cost(sizes[0], wanted[0])
        rise += _size_cost(sizes[1] + rows, wanted[1]) - _size_cost(sizes[1], wanted[1])
        if rise > min(major, absence * counts.size) + _ROUNDING:
            continue
        absent, astray = _flip_counting(pool, move, counts, fewest, most)
        rise += absence * absent
        if rise > _ROUNDING or (rise > -_ROUNDING and astray > _ROUNDING):
            _flip_counting(pool, move, counts, fewest, most)
            continue
        sizes[0], sizes[1] = sizes[0] - rows, sizes[1] + rows
        major, minor = major + rise, minor + astray
        if min(rise, astray) < -_ROUNDING:
            idle = 0


@kernel
def _flip_counting(
    pool: Pool, move: Ints, counts: Ints, fewest: Ints, most: Ints
) -> tuple[int, float]:
    """Make the move and update `counts`. Returns the change in the sums of `_stratum_cost`."""
    absent, astray = 0, 0.0
    for i in move[: len(move) if counts.size else 0]:
        unit = pool.units[i]
        for entry in range(pool.load_starts[unit], pool.load_starts[unit + 1]):
            stratum, rows = pool.load_strata[entry], pool.load_counts[entry]
            for side in range(2):
                low, high = fewest[side, stratum], most[side, stratum]
                before = _stratum_cost(counts[side, stratum], low, high)
                counts[side, stratum] += -rows if side == pool.side[i] else rows
                after = _stratum_cost(counts[side, stratum], low, high)
                absent, astray = absent + after[0] - before[0], astray + after[1] - before[1]
    flip(pool, move)
    return absent, astray
