"""Extremely randomised trees, as a pilot model. They are grown, used and dropped in one pass."""

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.kernels import kernel
from likewise.streams import Stream, below, new_stream, uniform

_TREE_ROWS = 50_000  # Rows times trees.
_SPLIT_TRIALS = 8


def extra_trees(
    points: Floats, outputs: Floats, units: Ints, generator: np.random.Generator
) -> Floats:
    """The mean prediction of the extremely randomised trees that did not see a row's unit."""
    columns, stream = np.ascontiguousarray(points.T, np.float32), new_stream(generator)
    outputs, sums = np.ascontiguousarray(outputs), np.zeros(outputs.shape)
    rounds, turns = int(np.clip(_TREE_ROWS // (4 * len(points)), 4, 48)), min(4, units.max() + 1)
    for _ in range(rounds):
        turn_of_row = generator.permutation(units.max() + 1)[units] % turns
        for turn in range(turns):
            held_out = turn_of_row == turn
            # A tree splits on one number a row: a random mix, where there are several outputs.
            guide = outputs @ generator.standard_normal(outputs.shape[1])
            seen, unseen = np.flatnonzero(~held_out), np.flatnonzero(held_out)
            _add_tree(columns, guide, outputs, seen, unseen, sums, stream)
    return sums / rounds


@kernel
def _add_tree(
    columns: Floats,
    guide: Floats,
    outputs: Floats,
    seen: Ints,
    unseen: Ints,
    sums: Floats,
    stream: Stream,
) -> None:
    """Grow a tree on `seen`, wherever rows of `unseen` go, and add its predictions to `sums`."""
    nodes = [(0, len(seen), 0, len(unseen))]
    while nodes:
        start, stop, unseen_start, unseen_stop = nodes.pop()
        rows, waiting = seen[start:stop], unseen[unseen_start:unseen_stop]
        if len(waiting) == 0:
            continue
        column, cut = _best_cut(columns, guide, rows, stream)
        if column < 0:
            for output in range(outputs.shape[1]):
                total = 0.0
                for row in rows:
                    total += outputs[row, output]
                for row in waiting:
                    sums[row, output] += total / len(rows)
            continue
        middle = start + _divide(rows, columns[column], cut)
        unseen_middle = unseen_start + _divide(waiting, columns[column], cut)
        nodes.append((start, middle, unseen_start, unseen_middle))
        nodes.append((middle, stop, unseen_middle, unseen_stop))


@kernel
def _best_cut(columns: Floats, guide: Floats, rows: Ints, stream: Stream) -> tuple[int, float]:
    """The best of a few random cuts, or column -1 where none separates the rows."""
    best, best_cut, most = -1, 0.0, 1e-12
    if len(rows) < 2:
        return best, best_cut
    mean = 0.0
    for row in rows:
        mean += guide[row]
    mean /= len(rows)
    for trial in range(min(_SPLIT_TRIALS, len(columns))):
        column = trial if len(columns) <= _SPLIT_TRIALS else below(stream, len(columns))
        low = high = columns[column, rows[0]]
        for row in rows:
            low, high = min(low, columns[column, row]), max(high, columns[column, row])
        cut = low + uniform(stream) * (high - low)
        count, excess = 0, 0.0
        for row in rows:
            is_left = columns[column, row] <= cut
            count += is_left
            excess += is_left * (guide[row] - mean)
        if count < len(rows):
            # Small nodes are full of ties, which the first column should not always win.
            gain = excess**2 / (count * (len(rows) - count)) * (1 + 1e-6 * uniform(stream))
            if gain > most:
                best, best_cut, most = column, cut, gain
    return best, best_cut


@kernel
def _divide(rows: Ints, values: Floats, cut: float) -> int:
    """Move the rows at or below the cut to the front, and count them."""
    count = 0
    for i in range(len(rows)):
        row = rows[i]
        rows[i] = rows[count]
        rows[count] = row
        count += values[row] <= cut
    return count
