"""Extremely randomised trees, as a pilot model. They are grown, used and dropped in one pass."""

import numpy as np

from likewise.arrays import Bools, Floats, Ints
from likewise.kernels import kernel
from likewise.split.pilots.inputs import Batch, Predictor
from likewise.streams import Stream, below, new_stream, uniform

_SPLIT_TRIALS = 8


class ExtraTrees:
    """Grows its trees anew for each batch, so it suits only a table that is one batch."""

    def __init__(self, trees: int, generator: np.random.Generator) -> None:
        self.trees, self.generator = trees, generator

    def fit(self, train: Batch, held_out: Bools) -> Predictor:
        seed = self.generator.integers(2**63)

        def predict(batch: Batch) -> Floats:
            generator = np.random.default_rng(seed)
            columns = np.ascontiguousarray(np.vstack([train.points, batch.points]).T)
            rows, known = columns.shape[1], len(train.rows)
            sums, stream = np.zeros((rows, train.outputs.shape[1])), new_stream(generator)
            for _ in range(self.trees):
                # A tree splits on one number a row: a random mix, where there are several outputs.
                guide = train.outputs @ generator.standard_normal(train.outputs.shape[1])
                seen, unseen = np.arange(known), np.arange(known, rows)
                _add_tree(columns, guide, train.outputs, seen, unseen, sums, stream)
            return (sums[None, known:] / self.trees).astype(np.float32)

        return predict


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
