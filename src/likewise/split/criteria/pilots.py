"""Cheap models whose out-of-sample residuals tell how hard each row is to predict.

No pilot predicts a row from that row's own unit, so a group's rows do not vouch for each other.
"""

from math import comb

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.kernels import kernel
from likewise.split.encoding import sample_rows
from likewise.split.gram import gram_matrix, tiles
from likewise.streams import Stream, below, new_stream, uniform

FOLDS = 10
_NEIGHBOURS, _CANDIDATE_NEIGHBOURS = 5, 10
_TRAIN_SHARE = 0.75
_TREE_ROWS = 60_000
_SPLIT_TRIALS = 8


class FoldRidge:
    """A ridge regression for each fold, fitted on the other folds."""

    def __init__(
        self, basis: Floats, outputs: Floats, folds: Ints, penalties: list[Floats]
    ) -> None:
        design = np.column_stack([basis, np.ones(len(basis))])
        blocks = [(design[folds == fold], outputs[folds == fold]) for fold in range(FOLDS)]
        grams = np.array([x.T @ x for x, _ in blocks])
        moments = np.array([x.T @ y for x, y in blocks])
        grams = grams.sum(axis=0) - grams + 1e-6 * np.eye(design.shape[1])
        moments = moments.sum(axis=0) - moments
        solutions = [np.linalg.solve(grams + np.pad(p, (0, 1)), moments) for p in penalties]
        # By term, fold, penalty and output.
        self.coefficients = np.array(solutions).transpose(2, 1, 0, 3).copy()

    def predict(self, basis: Floats, folds: Ints) -> list[Floats]:
        """One prediction for each penalty."""
        slopes, intercepts = self.coefficients[:-1], self.coefficients[-1]
        by_fold = basis @ slopes.reshape(len(slopes), intercepts.size)
        own = by_fold.reshape(-1, *intercepts.shape)[np.arange(len(folds)), folds]
        return list((own + intercepts[folds]).transpose(1, 0, 2))


def kernel_ridge(
    points: Floats, outputs: Floats, folds: Ints, generator: np.random.Generator
) -> list[Floats]:
    """A smooth and a sharp Gaussian kernel ridge, on a sample of landmarks."""
    landmarks = points[sample_rows(len(points), 192 if len(points) <= 1500 else 96, generator)]
    bandwidth = np.sqrt(points.var(axis=0).sum() or 1) / 2
    basis = np.empty((len(points), len(landmarks)))
    for rows, columns, tile in tiles(points, landmarks, bandwidth):
        basis[rows, columns] = tile
    roughness = gram_matrix(landmarks, bandwidth)
    return FoldRidge(basis, outputs, folds, [roughness, 0.1 * roughness]).predict(basis, folds)


def nearest_neighbours(points: Floats, outputs: Floats, units: Ints) -> Floats:
    """What five neighbours predict, on average over the train sets that chance might draw."""
    left = np.column_stack([points, np.ones(len(points))]).astype(np.float32)
    right = np.vstack([-2 * points.T, (points**2).sum(axis=1)]).astype(np.float32)
    nearest = np.vstack(
        [
            _nearest(left[top : top + 64] @ right, units[top : top + 64], units)
            for top in range(0, len(points), 64)
        ]
    )
    kept, lost = _TRAIN_SHARE, 1 - _TRAIN_SHARE
    chances = [
        sum(comb(rank, n) * kept**n * lost ** (rank - n) for n in range(_NEIGHBOURS))
        for rank in range(_CANDIDATE_NEIGHBOURS)
    ]
    weights = (nearest >= 0) * np.array(chances)
    return np.einsum("ij,ijk->ik", weights / weights.sum(axis=1, keepdims=True), outputs[nearest])


@kernel
def _nearest(distances: Floats, own_units: Ints, units: Ints) -> Ints:
    """For each row of `distances`, the nearest columns of other units, padded with -1."""
    nearest = np.empty((len(distances), _CANDIDATE_NEIGHBOURS), np.int64)
    found = np.empty(_CANDIDATE_NEIGHBOURS, np.float32)
    for row in range(len(distances)):
        for slot in range(_CANDIDATE_NEIGHBOURS):
            nearest[row, slot], found[slot] = -1, np.inf
        bar = found[-1]
        for other in range(len(units)):
            distance = distances[row, other]
            if distance < bar and units[other] != own_units[row]:
                slot = _CANDIDATE_NEIGHBOURS - 1
                while slot and found[slot - 1] > distance:
                    nearest[row, slot], found[slot] = nearest[row, slot - 1], found[slot - 1]
                    slot -= 1
                nearest[row, slot], found[slot] = other, distance
                bar = found[-1]
    return nearest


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
    nodes = [(np.int64(0), len(seen), np.int64(0), len(unseen))]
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
