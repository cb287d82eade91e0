"""What a criterion is given, and what it must provide."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

import numpy as np

from likewise.arrays import Floats
from likewise.split.maths.algebra import add_rows
from likewise.split.search.assignment import Assignment, Pair
from likewise.split.search.constraints import FREE, Constraints
from likewise.split.search.moves import Pool
from likewise.split.search.tabu import Objective
from likewise.split.table.columns import Column
from likewise.split.table.encoding import chunks, sample_rows
from likewise.threads import Map

_LEAST_CANDIDATES = 4096
_CHUNKS_AT_ONCE = 8


@dataclass(frozen=True)
class Task:
    features: list[Column]
    targets: list[Column]
    constraints: Constraints
    assignment: Assignment
    folds: bool  # Whether each part will be the test set in turn.
    generator: np.random.Generator
    map: Map

    @property
    def rows(self) -> int:
        return len(self.constraints.unit_of_row)


class Criterion(Protocol):
    dimension: int

    def objectives(self, pair: Pair) -> Iterator[Objective]:
        """The searches that make two parts alike. Each is run and committed before the next."""

    def score(self) -> float:
        """The criterion for the assignment as it stands: the worst part against the rest."""


class UnitSums:
    """Sums of a vector of terms a row: over each of `units`, and over each part's other units.

    A random part strays from the whole by about √(rows · terms), so in a large table a sample of
    units is enough to set it right. Of those, the `free` ones may move.
    """

    def __init__(self, task: Task, terms: Callable[[slice], Floats], directions: int) -> None:
        self.assignment = task.assignment
        labels, parts = task.assignment.labels, len(task.constraints.sizes)
        free = np.where(task.constraints.pins == FREE, labels, parts)
        by_part = np.argsort(free.astype(np.min_scalar_type(parts)), kind="stable")
        members = np.split(by_part, np.cumsum(np.bincount(free, minlength=parts))[:parts])
        # Pinned rows are no random draw, and may take far more to make up for.
        least = _LEAST_CANDIDATES * (8 if (free == parts).any() else 1)
        wanted = np.maximum(least, 4 * np.sqrt(np.bincount(labels) * directions))
        samples = [
            units[sample_rows(len(units), int(count), task.generator)]
            for units, count in zip(members, [*wanted, least], strict=True)
        ]
        self.units = np.sort(np.concatenate(samples))
        self.free = task.constraints.pins[self.units] == FREE
        keys = labels + len(self.units)
        keys[self.units] = np.arange(len(self.units))
        sums = np.zeros((len(self.units) + parts, terms(slice(0, 1)).shape[1]))
        runs = chunks(task.rows)
        while batch := list(islice(runs, _CHUNKS_AT_ONCE)):
            for rows, block in zip(batch, task.map(terms, batch), strict=True):
                add_rows(sums, keys[task.constraints.unit_of_row[rows]], block)
        self.vectors, self.others = sums[:-parts], sums[-parts:]

    def of_part(self, part: int) -> Floats:
        return self.others[part] + self.vectors[self.assignment.labels[self.units] == part].sum(0)

    def of_parts(self) -> Floats:
        return np.array([self.of_part(part) for part in range(len(self.others))])

    def of_pool(self, pool: Pool) -> Floats:
        return self.vectors[np.searchsorted(self.units, pool.units)]
