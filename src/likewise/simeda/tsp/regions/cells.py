"""Space cut into cells that hold equally many points."""

import numpy as np

from likewise.arrays import Floats, Ints


def cells(coordinates: Floats, size: int, generator: np.random.Generator) -> list[Ints]:
    """Compact cells of up to `size` points. Each call cuts elsewhere, and in other directions."""
    parts = -(-len(coordinates) // size)
    # An even number keeps two threads busy.
    found: list[Ints] = []
    pending = [(np.arange(len(coordinates)), parts + parts % 2 * (parts > 1))]
    while pending:
        members, parts = pending.pop()
        if parts == 1:
            found.append(members)
            continue
        # Of a few directions, take the one in which the points spread most.
        directions = generator.normal(size=(3, 3))
        directions[:, 2] *= coordinates[members, 2].any()
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        heights = np.einsum("dk,nk->dn", directions, coordinates[members])
        height = heights[heights.std(axis=1).argmax()]
        lower = round(parts * generator.uniform(0.26, 0.74))
        below = len(members) * lower // parts
        members = members[height.argpartition(below)]
        pending += [(members[:below], lower), (members[below:], parts - lower)]
    return found
