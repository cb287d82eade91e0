"""Read the arguments that hold something for each instance: `initial` and `target`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from likewise.arrays import Array, Floats
from likewise.simeda.errors import blaming
from likewise.simeda.family import Family
from likewise.simeda.result import Result


def read_starts(family: Family, initial: Any) -> list[Array | None]:
    """One solution for all instances, or a solution or None for each."""
    count = len(family.names)
    if isinstance(initial, Result):
        is_named = not all(isinstance(names, range) for names in family.names)
        initial = initial.named if is_named else initial.solutions
    if initial is None:
        return [None] * count
    if isinstance(initial, str) or not np.iterable(initial):
        raise TypeError(f"initial must be a solution or one for each instance, not {initial!r}")
    whole = initial if isinstance(initial, Mapping) or hasattr(initial, "ndim") else list(initial)
    rows = [whole] if isinstance(whole, Mapping) else list(whole)
    if not any(row is None or family.is_solution(row) for row in rows):
        rows = [whole]
    if len(rows) not in (1, count):
        raise ValueError(f"initial has {len(rows)} solutions for {count} instances")
    starts = []
    for index, row in enumerate(rows * (count // len(rows))):
        with blaming(index, "the initial solution of"):
            starts.append(None if row is None else family.start(index, row))
    return starts


def read_targets(target: Any, count: int) -> Floats | None:
    """One value for all instances, or one for each."""
    if target is None:
        return None
    targets = np.asarray(target)
    if targets.dtype.kind not in "iuf" or np.isnan(targets).any():
        raise TypeError(f"target must be a number or one for each instance, not {target!r:.80}")
    if targets.shape not in ((), (count,)):
        raise ValueError(f"target has {targets.size} values for {count} instances")
    return np.broadcast_to(targets.astype(float), count)
