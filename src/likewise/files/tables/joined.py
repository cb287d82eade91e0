"""A train file and a test file as one table."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from likewise.arrays import Ints
from likewise.files.errors import InputError, Option
from likewise.files.names import folded
from likewise.files.tables import open_table
from likewise.files.tables.identity import column_keys, group_names
from likewise.files.tables.loading import Loaded, load
from likewise.files.tables.roles import Roles
from likewise.files.tables.table import Table


class JoinedTables(NamedTuple):
    frame: pd.DataFrame
    """The rows of both files, in the columns that both have."""
    readings: dict[str, str]
    roles: Roles
    labels: Ints
    """0 for a train row, 1 for a test row."""
    unshared: list[str]
    """The columns that only one file has."""


def read_joined(train_path: Path, test_path: Path, roles: Roles, **options: Any) -> JoinedTables:
    """Read both files, matching columns by name whatever their order and letter case."""
    tables = [open_table(path, **options) for path in (train_path, test_path)]
    train, test = (load(table, roles.resolved(table)) for table in tables)
    roles = roles.resolved(tables[0])
    in_test = {folded(name) for name in test.frame}
    shared = {name: tables[1].column(name) for name in train.frame if folded(name) in in_test}
    if not set(shared) - set(roles.not_features):
        raise ValueError(f"{train_path} and {test_path} have no feature column in common")

    kinds = {
        name: {_kind(train, name), _kind(test, other)} - {""} for name, other in shared.items()
    }
    clashes = [name for name in shared if len(kinds[name]) > 1 and name not in roles.ignore]
    for name in clashes:
        if train.columns[name].doubt or test.columns[shared[name]].doubt:
            continue
        raise InputError(
            f"column {name!r} is read as {train.readings[name]} in {train_path} but as "
            f"{test.readings[shared[name]]} in {test_path}. Use ",
            Option("text", [name]),
            " or ",
            Option("missing"),
        )
    if clashes:
        # Codes such as 17 and 17b may be all numbers in one of the files.
        return read_joined(
            train_path,
            test_path,
            roles,
            **{**options, "text": [*options.get("text", ()), *clashes]},
        )

    columns = {name: _joined(train.frame[name], test.frame[shared[name]]) for name in shared}
    if roles.group:
        columns[roles.group] = _groups(tables, roles.group, columns[roles.group])
    return JoinedTables(
        pd.DataFrame(columns),
        {n: train.readings[n] if _kind(train, n) else test.readings[shared[n]] for n in shared},
        roles,
        np.repeat([0, 1], [len(train.frame), len(test.frame)]),
        [name for name in train.frame if name not in shared]
        + [name for name in test.frame if name not in shared.values()],
    )


def _groups(tables: list[Table], name: str, written: pd.Series) -> pd.Series:
    """One name for each group, though the files may spell it differently."""
    keys = []
    for table in tables:
        for cells in table.batches([table.column(name)]):
            exact, rough = column_keys(table, cells, table.column(name))
            keys.append(np.where(rough == 0, exact, rough))
    return group_names(
        np.concatenate(keys),
        pa.chunked_array([pa.array(written.tolist(), pa.string(), from_pandas=True)]),
    )


def _kind(table: Loaded, name: str) -> str:
    """NumPy's letter for a column's type, with one for all numbers and none if it is empty."""
    column = table.frame[name]
    return (
        ""
        if column.isna().all()
        else {"i": "f", "u": "f"}.get(column.dtype.kind, column.dtype.kind)
    )


def _joined(first: pd.Series, second: pd.Series) -> pd.Series:
    """One below the other. An empty one does not change the other's type."""
    second = second.set_axis(second.index + len(first))
    filled = [part for part in (first, second) if part.notna().any()] or [first]
    return pd.concat(filled).reindex(range(len(first) + len(second)))
