"""Deal the free units out at random, to parts that have so much room."""

import numpy as np

from likewise.arrays import Ints
from likewise.kernels import kernel
from likewise.split.search.constraints import FREE, Constraints
from likewise.streams import Stream, new_stream, uniform


def deal_fairly(constraints: Constraints, room: Ints, generator: np.random.Generator) -> Ints:
    """Give each free unit the same chances, in proportion to the `room` of each part.

    The units stand in a ring, and the parts take their turns from a random place in it. Rows meet
    the sizes exactly, and the strata nearly. Groups miss the sizes by up to a group.
    """
    labels, free = constraints.pins.copy(), np.flatnonzero(constraints.pins == FREE)
    if not len(free):
        return labels
    turns = np.repeat(np.arange(len(room), dtype=labels.dtype), room)
    generator.shuffle(free)
    if constraints.grouped:
        ends = np.cumsum(constraints.weights[free])
        places = (ends - constraints.weights[free] / 2) / ends[-1] + generator.random()
        labels[free] = turns[(places % 1 * len(turns)).astype(np.int64)]
        return labels
    if constraints.margins:
        # Each cell stands together, and each part's turns are spread evenly round the ring.
        cells = constraints.cells()
        ranks = generator.permutation(cells.max() + 1).astype(np.min_scalar_type(cells.max()))
        free = free[np.argsort(ranks[cells[free]], kind="stable")]
        due = np.concatenate([(np.arange(size) + 0.5) / size for size in room])
        turns = np.roll(turns[np.argsort(due, kind="stable")], generator.integers(len(free)))
    labels[free] = turns
    return labels


def deal_largest_first(constraints: Constraints, generator: np.random.Generator) -> Ints:
    """Come close to the sizes with groups, by leaving the small ones to fill the holes.

    Small groups thus favour small parts. Among parts of one size, chances are still equal.
    """
    labels = constraints.pins.copy()
    free = generator.permutation(np.flatnonzero(labels == FREE))
    free = free[np.argsort(-constraints.weights[free], kind="stable")]
    room = constraints.room()
    is_empty = room == constraints.sizes
    labels[free] = _fill(constraints.weights[free], room, is_empty, new_stream(generator))
    return labels


@kernel
def _fill(weights: Ints, room: Ints, is_empty: Ints, stream: Stream) -> Ints:
    """Put each unit in a part where it fits, with chances in proportion to the room left.

    Where it fits in none, it takes the roomiest. The last units go to any parts still empty.
    """
    labels, empty = np.empty(len(weights), np.int64), is_empty.sum()
    for unit in range(len(weights)):
        chosen, room_so_far = -1, 0
        for part in range(len(room)):
            if len(weights) - unit == empty and not is_empty[part]:
                continue
            if room[part] >= weights[unit]:
                room_so_far += room[part]
                if uniform(stream) * room_so_far < room[part]:
                    chosen = part
            elif room_so_far == 0 and (chosen < 0 or room[part] > room[chosen]):
                chosen = part
        empty -= is_empty[chosen]
        is_empty[chosen] = False
        room[chosen] -= weights[unit]
        labels[unit] = chosen
    return labels
