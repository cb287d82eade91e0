"""Read a data set's file into a pool."""

from pathlib import Path
from typing import Any

import pandas as pd

from likewise.files.tables.roles import Roles
from likewise.study.partition.pools import as_pool

_FEWEST_ROWS = 20


def read_pool(*, spec: dict[str, Any], file: Path) -> dict[str, pd.DataFrame]:
    roles = Roles(spec.get("target"), spec.get("group"), ignore=spec["ignore"])
    table = roles.read(file, **spec["read"])
    roles = roles.resolved(table)
    pool = as_pool(table.frame.drop(columns=list(roles.ignore)), roles.target, roles.group)
    if len(pool) < _FEWEST_ROWS:
        raise ValueError(f"{file} has {len(pool)} usable rows, and the study needs {_FEWEST_ROWS}")
    return {"pool": pool}
