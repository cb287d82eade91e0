"""The table of a family's solutions, written for users and read again for a warm start."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from likewise.arrays import Array, Floats
from likewise.files.errors import naming
from likewise.files.graphs.instances import Instance
from likewise.files.graphs.tsplib import read_tour
from likewise.files.results import write_result
from likewise.files.tables.formats.parquet import read_parquet


def write_solutions(
    path: Path,
    family: Sequence[Instance],
    solutions: Array,
    values: Floats,
    settings: Mapping[str, Any],
) -> None:
    names = [instance.name for instance in family]
    rows = {"instance": names, "value": values, "solution": list(solutions.astype("int32"))}
    write_result(pd.DataFrame(rows), path, settings)


def read_starts(path: Path, family: Sequence[Instance]) -> list[Array]:
    """A start for each instance: its namesake's solution, or else the file's first."""
    if path.suffix.lower() != ".parquet":
        return [read_tour(path)] * len(family)
    with naming(path):
        table = read_parquet(path).to_pandas()
        if not {"instance", "solution"} <= set(table):
            raise ValueError("the columns instance and solution are needed")
    starts = dict(zip(table["instance"], table["solution"], strict=True))
    return [starts.get(instance.name, table["solution"].iloc[0]) for instance in family]
