"""From a user's table to one file a part, for `likewise split` and the workflow's rule."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.files.ledger import Previous
from likewise.files.tables import Table
from likewise.files.tables.roles import Roles
from likewise.split.partition import partition

MOST_FOLDS = 1000


@dataclass(frozen=True)
class FileSplit:
    table: Table
    roles: Roles
    labels: Ints
    kept: int
    """How many rows stayed where a previous split had put them."""


def part_sizes(
    test_size: float | None = None, val_size: float | None = None, folds: int | None = None
) -> dict[str, float]:
    """The name and share of each part.

    >>> part_sizes(0.25, 0.125)
    {'train': 0.625, 'val': 0.125, 'test': 0.25}
    """
    if folds is not None:
        if test_size is not None or val_size is not None:
            raise ValueError("folds cannot be combined with a test or validation size")
        if not 2 <= folds <= MOST_FOLDS:
            raise ValueError(f"the number of folds must be from 2 to {MOST_FOLDS:,}, not {folds}")
        return {f"fold_{i + 1}": 1 / folds for i in range(folds)}
    held = {"val": val_size} if val_size else {}
    held["test"] = 0.25 if test_size is None else test_size
    for part, size in held.items():
        if not 0 < size < 1:
            raise ValueError(f"the {part} size must be a share between 0 and 1, not {size:g}")
    if (total := sum(held.values())) > 1 - 1e-9:
        raise ValueError(f"the val and test sizes add up to {total:g}, which leaves no train part")
    return {"train": 1 - total, **held}


def split_file(
    path: Path,
    outputs: Mapping[str, Path],
    *,
    target: str | None = None,
    group: str | None = None,
    stratify: Sequence[str] = (),
    ignore: Sequence[str] = (),
    test_size: float | None = None,
    val_size: float | None = None,
    folds: int | None = None,
    criterion: str = "balance",
    seed: int = 0,
    read: Mapping[str, Any] | None = None,
    previous: Previous | None = None,
    allow_changes: bool = False,
    n_jobs: int | None = None,
    show: Callable[[str], object] = lambda stage: None,
) -> FileSplit:
    """Split the table at `path`, and write each part's rows to its path in `outputs`.

    The parts are train, val (given a `val_size`) and test, or fold_1, fold_2 and so on. `read`
    holds the options of `read_table`, and `show` is told of each stage.
    """
    sizes = part_sizes(test_size, val_size, folds)
    if set(outputs) != set(sizes):
        raise ValueError(f"the outputs must be named {list(sizes)}, not {list(outputs)}")
    show("Reading")
    roles = Roles(target, group, stratify, ignore)
    table = roles.read(path, **(read or {}))
    roles = roles.resolved(table)
    if len(table.frame) < len(sizes):
        raise ValueError(f"{path} has too few rows for {len(sizes)} parts: {len(table.frame)}")
    for output in outputs.values():
        table.check_output(Path(output))

    show(f"Splitting {len(table.frame):,} rows")
    pins = previous.pins(table, list(sizes), allow_changes=allow_changes) if previous else None
    labels = partition(
        **roles.arguments(table.frame),
        sizes=_reachable(np.array(list(sizes.values())), pins).tolist(),
        stratify=table.frame[roles.stratify] if roles.stratify else None,
        fixed=pins,
        criterion=criterion,
        folds=folds is not None,
        random_state=seed,
        n_jobs=n_jobs,
    ).labels

    show("Writing")
    for label, part in enumerate(sizes):
        table.write(labels == label, outputs[part])
    return FileSplit(table, roles, labels, 0 if pins is None else int(np.sum(pins >= 0)))


def _reachable(shares: Floats, pins: Ints | None) -> Floats:
    """The nearest shares that the pins allow: new rows go to the parts that are short of theirs."""
    if pins is None:
        return shares
    pinned = np.bincount(pins[pins >= 0], minlength=len(shares)) / len(pins)
    room = np.maximum(shares - pinned, 0)
    return pinned + room * np.mean(pins < 0) / (room.sum() or 1)
