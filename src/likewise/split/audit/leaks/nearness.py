"""How near some rows lie to train."""

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.split.pilots.inputs import Inputs
from likewise.split.pilots.neighbours import Nearest
from likewise.split.table.encoding import chunks


def nearest_among(
    inputs: Inputs, queries: Ints, among: Ints, units: Ints, *, with_targets: bool = False
) -> tuple[Ints, Floats]:
    """For each of the `queries`, the nearest row of another unit, and its squared distance."""

    def points(rows: Ints) -> Floats:
        features = inputs.points(rows)
        return np.hstack([features, inputs.outputs(rows)]) if with_targets else features

    found, slots, asked = Nearest.none(len(queries), 1), np.arange(len(queries)), points(queries)
    for some in chunks(len(among)):
        rows = among[some]
        found.meet(slots, asked, units[queries], rows, points(rows), units[rows])
    return found.rows[:, 0], found.squares[:, 0]
