"""The table of a family's solutions, written for users and read again for a warm start."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from likewise.arrays import Array, Floats
from likewise.files.errors import naming
from likewise.files.graphs.instance import Instance
from likewise.files.graphs.tsplib import read_tour
from likewise.files.results import write_result
from likewise.files.tables.formats.parquet import read_parquet


def write_solutions(
    path: Path,
    family: Sequence[Instance],
    solutions: Sequence[Array],
    values: Floats,
    settings: Mapping[str, Any],
) -> None:
    rows = {
        "instance": [instance.name for instance in family],
        "value": values,
        "solution": [solution.astype("int32") for solution in solutions],
    }
    if any(instance.names for instance in family):
        rows["names"] = [instance.names for instance in family]
    write_result(pd.DataFrame(rows), path, settings)


def read_starts(path: Path, family: Sequence[Instance], *, has_tours: bool) -> list[Any]:
    """A start for each instance: its namesake's solution, or else the first of those most like it.

    Where both have names, the start goes by them.
    """
    if path.suffix.lower() != ".parquet":
        return [read_tour(path)] * len(family)
    with naming(path):
        table = read_parquet(path).to_pandas()
        if not {"instance", "solution"} <= set(table) or table.empty:
            raise ValueError("the columns instance and solution are needed")
    earlier = table.reindex(columns=["instance", "solution", "names"]).to_numpy().tolist()

    def start(instance: Instance) -> Any:
        own = set(instance.names or ())

        def likeness(row: list[Any]) -> tuple[bool, int, bool]:
            shared = len(own.intersection(row[2])) if np.iterable(row[2]) else 0
            return row[0] == instance.name, shared, len(row[1]) == len(instance)

        _, solution, names = max(earlier, key=likeness)
        if not (own and np.iterable(names)):
            return solution
        return (
            list(np.asarray(names)[solution])
            if has_tours
            else dict(zip(names, solution, strict=True))
        )

    return list(map(start, family))
