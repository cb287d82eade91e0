"""AB-cycles: closed walks that alternate between the edges of two tours."""

from typing import NamedTuple

import numpy as np

from likewise.arrays import Ints
from likewise.kernels import kernel
from likewise.simeda.tsp.memetic.graph import NODE, linked
from likewise.streams import Stream, uniform


class Cycles(NamedTuple):
    """Cycle i is `nodes[starts[i]:starts[i + 1]]`, and its first edge is the mother's."""

    nodes: Ints
    starts: Ints


# For each node and parent: up to two unused links, their number, and where on the path the node
# waits for an edge of that parent.
_COUNT, _WAITS = 2, 3


@kernel
def ab_cycles(mother: Ints, father: Ints, stream: Stream) -> Cycles:
    """Split the edges that only one of two tours' links has into random AB-cycles."""
    size = len(mother)
    nodes, starts = np.empty(2 * size, NODE), np.empty(size, NODE)
    unused, path = np.empty((size, 2, 4), NODE), np.empty(2 * size + 1, NODE)
    origins, remaining = np.empty(size, NODE), 0
    for node in range(size):
        a, b, c, d = mother[node, 0], mother[node, 1], father[node, 0], father[node, 1]
        shares_a, shares_b = linked(father, node, a), linked(father, node, b)
        if not (shares_a & shares_b):
            unused[node, 0, 0], unused[node, 0, 1] = (b if shares_a else a), b
            unused[node, 1, 0], unused[node, 1, 1] = (d if linked(mother, node, c) else c), d
            for parent in range(2):
                unused[node, parent, _COUNT] = 1 if shares_a | shares_b else 2
                unused[node, parent, _WAITS] = -1
            origins[remaining] = node
            remaining += 1

    found = starts[0] = length = 0
    while remaining:
        if length == 0:
            pick = int(uniform(stream) * remaining)
            path[0] = origins[pick]
            if unused[path[0], 0, _COUNT] == 0:
                remaining -= 1
                origins[pick] = origins[remaining]
                continue
        node, parent = path[length], length & 1
        unused[node, parent, _WAITS] = length
        other = unused[node, parent, int(uniform(stream) * unused[node, parent, _COUNT])]
        for a, b in ((node, other), (other, node)):
            if unused[a, parent, 0] == b:
                unused[a, parent, 0] = unused[a, parent, 1]
            unused[a, parent, _COUNT] -= 1
        length += 1
        path[length] = other
        earlier = unused[other, length & 1, _WAITS]
        if earlier >= 0:  # The path has closed a cycle, which is cut off it.
            for index in range(earlier, length):
                nodes[starts[found] + index - earlier] = path[index + (earlier & 1)]
                unused[path[index], index & 1, _WAITS] = -1
            starts[found + 1] = starts[found] + length - earlier
            found, length = found + 1, earlier
    return Cycles(nodes, starts[: found + 1])
