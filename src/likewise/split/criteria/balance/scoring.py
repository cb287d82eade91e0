"""From the pilots' guesses to each row's losses, by the metrics that people report."""

from typing import NamedTuple

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.split.maths.algebra import products
from likewise.split.pilots.inputs import Classes, Inputs

_LEAST_CHANCE = 0.02  # No pilot is held to be surer of a class than this allows, for its log loss.
_GRID = 256


class Scores(NamedTuple):
    """Losses by row and term, summed over the targets."""

    main: Floats  # Each pilot's squared loss, or for classes its log loss.
    blends: Floats  # The products of two pilots' residuals. They span the loss of any blend.
    others: Floats  # Each pilot's absolute loss, or its errors and its share of the AUC.


class Scorer:
    def __init__(self, inputs: Inputs, outputs: Floats, guesses: Floats) -> None:
        """Learns how the pilots rank a sample. `guesses` are by pilot, row and output."""
        ends = np.cumsum([target.width for target in inputs.targets])
        self.targets = [
            (isinstance(target, Classes), slice(end - target.width, end))
            for target, end in zip(inputs.targets, ends, strict=True)
        ]
        self.placements = {
            own.start: _placements(outputs[:, own.start], guesses[..., own.start])
            for is_classes, own in self.targets
            if is_classes and own.stop - own.start == 1
        }

    def __call__(self, outputs: Floats, guesses: Floats) -> Scores:
        by_kind: dict[bool, list[Scores]] = {}
        for is_classes, own in self.targets:
            truth, guess = outputs[:, own], guesses[..., own]
            scores = (
                _of_classes(truth, guess, self.placements.get(own.start))
                if is_classes
                else _of_numbers(truth, (truth - guess)[..., 0].T)
            )
            by_kind.setdefault(is_classes, []).append(scores)
        sums = [[sum(blocks) for blocks in zip(*same, strict=True)] for same in by_kind.values()]
        return Scores(*(np.hstack(blocks, dtype=np.float32) for blocks in zip(*sums, strict=True)))


def _of_numbers(truth: Floats, residuals: Floats) -> Scores:
    """R² divides by the loss of guessing the mean, so that is a term too."""
    return Scores(residuals**2, products(residuals), np.hstack([np.abs(residuals), truth**2]))


def _of_classes(marks: Floats, guesses: Floats, placements: Floats | None) -> Scores:
    chances = np.clip(guesses, 0, 1)
    if placements is None:
        right = (chances * marks).sum(axis=2) / np.maximum(chances.sum(axis=2), 1e-6)
        is_wrong = marks[np.arange(len(marks)), chances.argmax(axis=2)] == 0
        outranked = np.zeros_like(right)
    else:
        right = np.where(marks[:, 0] > 0, chances[..., 0], 1 - chances[..., 0])
        is_wrong, pilots = right < 0.5, np.arange(len(chances))[:, None]
        outranked = placements[pilots, marks[:, 0].astype(np.intp), _cells(chances[..., 0])]
    return Scores(
        -np.log(np.maximum(right, _LEAST_CHANCE)).T,
        sum(products(residuals) for residuals in (marks - chances).T),  # type: ignore[arg-type]
        np.vstack([is_wrong, outranked]).T,
    )


def _placements(marks: Floats, guesses: Floats) -> Floats:
    """By pilot, class and cell of the guess: what a row adds to the AUC of two classes.

    That is the share of the other class that it is ranked rightly against, over its own class's
    share of the rows.
    """
    keys = marks.astype(np.intp) * _GRID + _cells(guesses)
    counts = np.array([np.bincount(own, minlength=2 * _GRID).reshape(2, _GRID) for own in keys])
    sizes = np.maximum(1, counts.sum(axis=2, keepdims=True))
    below = (counts.cumsum(axis=2) - counts / 2) / sizes
    return np.stack([1 - below[:, 1], below[:, 0]], axis=1) / (sizes / len(marks))


def _cells(chances: Floats) -> Ints:
    """The root makes the grid finer among the small chances of a rare class."""
    return (np.sqrt(np.clip(chances, 0, 1)) * (_GRID - 1)).astype(np.intp)
