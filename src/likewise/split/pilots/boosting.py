"""Gradient-boosted trees on binned features.

A library's would not do: docs/benchmarks/splitting.md has the times. Each tree here is complete and
laid out as a heap, so that a row finds its leaf without a branch.
"""

import numpy as np
from scipy.special import expit, logit

from likewise.arrays import Array, Bools, Floats
from likewise.kernels import kernel
from likewise.split.pilots.inputs import BINS, Batch, Predictor

# The common libraries' defaults are 100 trees at a rate of 0.1, with 31 leaves of 20 rows or more.
# Fewer and longer steps fit much the same function.
_TREES, _RATE, _DEPTH, _LEAF_ROWS = 36, 0.24, 5, 20
_LEAVES = 2**_DEPTH
_BLOCK_ROWS = 256  # So many rows' nodes and bins stay in the fastest cache.


class Boosting:
    """Fits all outputs with the same trees: marks by log loss, and numbers by squared loss."""

    def __init__(self, is_mark: Bools) -> None:
        self.is_mark = is_mark

    def fit(self, train: Batch, held_out: Bools) -> Predictor:
        outputs, is_mark = np.ascontiguousarray(train.outputs.T), self.is_mark
        start = outputs.mean(axis=1)
        start[is_mark] = logit(np.clip(start[is_mark], 1e-4, 1 - 1e-4))
        scores = np.repeat(start[:, None], len(train.rows), axis=1)
        columns, cuts = np.zeros((2, _TREES, _LEAVES), np.uint8)
        steps = np.zeros((len(outputs), _TREES, _LEAVES), np.float32)
        _boost(train.bins, outputs, is_mark, scores, columns, cuts, steps)

        def predict(batch: Batch) -> Floats:
            scores = np.repeat(start[:, None], len(batch.rows), axis=1)
            _add_trees(batch.bins, columns, cuts, steps, scores)
            scores[is_mark] = expit(scores[is_mark])
            return scores.T[None]

        return predict


@kernel
def _boost(
    bins: Array,
    outputs: Floats,
    is_mark: Bools,
    scores: Floats,
    columns: Array,
    cuts: Array,
    steps: Floats,
) -> None:
    """Fill each tree's `columns` and `cuts` by node, and its `steps` by output and leaf."""
    width, rows = outputs.shape
    residuals, curvatures = np.empty((width, rows), np.float32), np.empty((width, rows), np.float32)
    leaves, sums = np.empty(rows, np.uint8), np.empty((_LEAVES, 2))
    for tree in range(_TREES):
        for output in range(width):
            for row in range(rows):
                guess, curvature = scores[output, row], np.float32(1)
                if is_mark[output]:
                    guess = np.float32(1) / (np.float32(1) + np.exp(-guess))
                    curvature = guess * (np.float32(1) - guess)
                residuals[output, row] = outputs[output, row] - guess
                curvatures[output, row] = curvature
        # The outputs take turns to shape the trees, and each takes a Newton step in every leaf.
        _grow(bins, residuals[tree % width], columns[tree], cuts[tree], leaves)
        for output in range(width):
            sums.fill(0)
            for row in range(rows):
                sums[leaves[row], 0] += residuals[output, row]
                sums[leaves[row], 1] += curvatures[output, row]
            for leaf in range(_LEAVES):
                # The 0.3 keeps the step finite in a leaf whose marks are all certain.
                steps[output, tree, leaf] = _RATE * sums[leaf, 0] / (sums[leaf, 1] + 0.3)
            for row in range(rows):
                scores[output, row] += steps[output, tree, leaves[row]]


@kernel
def _grow(bins: Array, residuals: Floats, columns: Array, cuts: Array, nodes: Array) -> None:
    """Grow a tree a level at a time. `nodes` ends as each row's leaf.

    Node i has the children 2i and 2i + 1. One not worth cutting sends all rows to the first.
    """
    width, rows = bins.shape
    histograms = np.empty((_LEAVES // 2, width, BINS, 2), np.float32)
    nodes.fill(0)
    for depth in range(_DEPTH):
        level = 1 << depth
        histograms[:level].fill(0)
        for row in range(rows):
            node, residual = nodes[row], residuals[row]
            for column in range(width):
                histograms[node, column, bins[column, row], 0] += residual
                histograms[node, column, bins[column, row], 1] += np.float32(1)
        for node in range(level):
            columns[level + node], cuts[level + node] = _best_cut(histograms[node])
        for row in range(rows):
            node = np.uint64(level + nodes[row])
            nodes[row] = 2 * nodes[row] + (bins[columns[node], row] > cuts[node])


@kernel
def _best_cut(histograms: Floats) -> tuple[int, int]:
    """The column and the last bin on the left that most reduce the squared residuals."""
    total, rows = np.float32(0), np.float32(0)
    for cut in range(BINS):
        total, rows = total + histograms[0, cut, 0], rows + histograms[0, cut, 1]
    best_column, best_cut, best_gain = 0, BINS, np.float32(0)
    for column in range(len(histograms) if rows >= 2 * _LEAF_ROWS else 0):
        left_total, left = np.float32(0), np.float32(0)
        for cut in range(BINS):
            left_total, left = (
                left_total + histograms[column, cut, 0],
                left + histograms[column, cut, 1],
            )
            if rows - left < _LEAF_ROWS:
                break
            excess, spread = left_total * rows - total * left, left * (rows - left)
            if excess * excess > best_gain * spread and left >= _LEAF_ROWS:
                best_column, best_cut, best_gain = column, cut, excess * excess / spread
    return best_column, best_cut


@kernel
def _add_trees(bins: Array, columns: Array, cuts: Array, steps: Floats, scores: Floats) -> None:
    """Add each tree's step to the scores of the rows that reach each leaf.

    Every node's test is run over a whole block of rows. That is more work than following each row
    down, but compiles to vector instructions on bytes.
    """
    nodes, following = np.empty(_BLOCK_ROWS, np.uint8), np.empty(_BLOCK_ROWS, np.uint8)
    for first in range(0, bins.shape[1], _BLOCK_ROWS):
        rows = min(_BLOCK_ROWS, bins.shape[1] - first)
        for tree in range(_TREES):
            nodes.fill(1)
            for depth in range(_DEPTH):
                for row in range(rows):
                    following[row] = 2 * nodes[row]
                for node in range(1 << depth, 2 << depth):
                    line, cut = bins[columns[tree, node], first:], cuts[tree, node]
                    here = np.uint8(node)
                    for row in range(rows):
                        following[row] |= np.uint8((nodes[row] == here) & (line[row] > cut))
                nodes, following = following, nodes
            for output in range(len(scores)):
                some, step = scores[output, first:], steps[output, tree]
                for row in range(rows):
                    some[row] += step[nodes[row] & (_LEAVES - 1)]
