"""Nearest neighbours: the search for them, and the pilot that averages their outputs."""

from typing import NamedTuple

import numpy as np

from likewise.arrays import Bools, Floats, Ints
from likewise.kernels import kernel
from likewise.split.pilots.inputs import Batch, Predictor

_AVERAGED = 5
_EXACT_ROWS = 4096
_LEAF_ROWS = 192
_STRIP_ROWS = 64  # The distances from so many rows stay in the processor's cache.
_SKIPPED = 32


class Nearest(NamedTuple):
    """For each of some rows, the nearest others that have been seen so far, nearest first."""

    rows: Ints  # Padded with -1.
    squares: Floats  # Squared distances, to about a millionth of the points' squared length.

    @classmethod
    def none(cls, queries: int, count: int) -> "Nearest":
        shape = queries, count
        return cls(np.full(shape, -1, np.int32), np.full(shape, np.inf, np.float32))

    def meet(
        self, slots: Ints, queries: Floats, own: Ints, rows: Ints, points: Floats, units: Ints
    ) -> None:
        """Compare the `queries`, whose lists are `slots` and units `own`, with more rows.

        A row of a query's own unit is no neighbour.
        """
        left = np.column_stack(
            [queries, np.einsum("ij,ij->i", queries, queries), np.ones(len(own))]
        )
        right = np.vstack(
            [-2 * points.T, np.ones(len(rows)), np.einsum("ij,ij->i", points, points)]
        )
        left, right = left.astype(np.float32), right.astype(np.float32, order="C")
        for top in range(0, len(slots), _STRIP_ROWS):
            strip = slice(top, top + _STRIP_ROWS)
            _keep_nearest(*self, slots[strip], own[strip], left[strip] @ right, rows, units)


def nearest(
    points: Floats, units: Ints, count: int, trees: int, generator: np.random.Generator
) -> Nearest:
    """Each row's `count` nearest rows of other units.

    In a large table, only rows that share a leaf in one of some random `trees` are compared.
    """
    found = Nearest.none(len(points), count)
    if len(points) <= _EXACT_ROWS:
        everyone = np.arange(len(points))
        found.meet(everyone, points, units, everyone, points, units)
        return found
    for _ in range(trees):
        order, ends = _leaves(points, generator)
        for leaf in np.split(order, ends):
            some, own = points[leaf], units[leaf]
            found.meet(leaf, some, own, leaf, some, own)
    return found


class Neighbours:
    """The mean output of the five nearest rows that are not held out."""

    def __init__(self, lists: Ints, outputs: Floats) -> None:
        self.lists, self.outputs = lists, outputs

    def fit(self, train: Batch, held_out: Bools) -> Predictor:
        def predict(batch: Batch) -> Floats:
            guesses = np.zeros((1, *batch.outputs.shape), np.float32)
            _average(self.lists[batch.rows], held_out, self.outputs, guesses[0])
            return guesses

        return predict


def _leaves(points: Floats, generator: np.random.Generator) -> tuple[Ints, list[int]]:
    """The rows in the order of a random tree's leaves, and where each leaf but the last ends."""
    order, waiting, ends = np.arange(len(points)), [(0, len(points))], []
    while waiting:
        start, end = waiting.pop()
        if end - start <= _LEAF_ROWS:
            ends.append(end)
            continue
        rows, middle = order[start:end], (start + end) // 2
        first, second = points[rows[generator.integers(len(rows), size=2)]]
        heights = points.take(rows, axis=0) @ (first - second)
        rows[:] = rows[np.argpartition(heights, middle - start)]
        waiting += [(middle, end), (start, middle)]
    return order, ends[:-1]


@kernel
def _keep_nearest(
    kept: Ints,
    kept_squares: Floats,
    slots: Ints,
    own: Ints,
    squares: Floats,
    rows: Ints,
    units: Ints,
) -> None:
    count = kept.shape[1]
    for query in range(len(slots)):
        names, found = kept[slots[query]], kept_squares[slots[query]]
        met_before = names[0] >= 0
        for first in range(0, len(rows), _SKIPPED):
            some, bar = squares[query, first : first + _SKIPPED], found[count - 1]
            # Counting compiles to vector instructions, and most runs have nothing under the bar.
            hits = np.int32(0)
            for j in range(len(some)):
                hits = np.int32(hits + np.int32(some[j] < bar))
            for j in range(len(some) if hits else 0):
                if some[j] >= found[count - 1] or units[first + j] == own[query]:
                    continue
                known = False
                for slot in range(count if met_before else 0):
                    known |= names[slot] == rows[first + j]
                if not known:
                    slot = count - 1
                    while slot and found[slot - 1] > some[j]:
                        names[slot], found[slot] = names[slot - 1], found[slot - 1]
                        slot -= 1
                    names[slot], found[slot] = rows[first + j], some[j]


@kernel
def _average(lists: Ints, held_out: Bools, outputs: Floats, guesses: Floats) -> None:
    for row in range(len(lists)):
        count = 0
        # With groups, all the nearest rows may be held out. They are then the best guess there is.
        for any_will_do in (False, True):
            for other in lists[row]:
                if other >= 0 and count < _AVERAGED and (any_will_do or not held_out[other]):
                    count += 1
                    for output in range(outputs.shape[1]):
                        guesses[row, output] += (
                            outputs[other, output] - guesses[row, output]
                        ) / count
            if count:
                break
