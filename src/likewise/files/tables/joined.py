"""A train file and a test file as one table."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from likewise.arrays import Ints
from likewise.files.errors import InputError, Option
from likewise.files.names import folded
from likewise.files.tables import Table
from likewise.files.tables.roles import Roles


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
    train, test = (roles.read(path, **options) for path in (train_path, test_path))
    roles.resolved(test)
    roles = roles.resolved(train)
    in_test = {folded(name) for name in test.frame}
    shared = {name: test.column(name) for name in train.frame if folded(name) in in_test}
    if not set(shared) - {roles.target, roles.group, *roles.ignore}:
        raise ValueError(f"{train_path} and {test_path} have no feature column in common")

    kinds = {
        name: {_kind(train, name), _kind(test, other)} - {""} for name, other in shared.items()
    }
    clashes = [name for name in shared if len(kinds[name]) > 1 and name not in roles.ignore]
    if roles.group in clashes:
        # Ids such as 17 and 17b may be all numbers in one of the files.
        text = [*options.get("text", ()), roles.group]
        return read_joined(train_path, test_path, roles, **{**options, "text": text})
    if clashes:
        name = clashes[0]
        raise InputError(
            f"column {name!r} is read as {train.readings[name]} in {train_path} but as "
            f"{test.readings[shared[name]]} in {test_path}. Use ",
            Option("text", [name]),
            " or ",
            Option("missing"),
        )

    columns = {name: _joined(train.frame[name], test.frame[shared[name]]) for name in shared}
    return JoinedTables(
        pd.DataFrame(columns),
        {n: train.readings[n] if _kind(train, n) else test.readings[shared[n]] for n in shared},
        roles,
        np.repeat([0, 1], [len(train.frame), len(test.frame)]),
        [name for name in train.frame if name not in shared]
        + [name for name in test.frame if name not in shared.values()],
    )


def _kind(table: Table, name: str) -> str:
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
