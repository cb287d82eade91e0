"""What each column of a table is for."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from likewise.files.errors import InputError, Option
from likewise.files.tables import Table, read_table


@dataclass(frozen=True)
class Roles:
    """TypedColumn names as the user typed them. Any other column is a feature."""

    target: str | None = None
    group: str | None = None
    stratify: Sequence[str] = ()
    ignore: Sequence[str] = ()

    def read(self, path: Path, **options: Any) -> Table:
        """Read a table, with no questions about the type of a column that needs none."""
        lenient = [*self.ignore, *([self.group] if self.group else [])]
        return read_table(path, lenient=lenient, **options)

    def resolved(self, table: Table) -> "Roles":
        """The same roles under the names that `table.frame` has."""
        roles = Roles(
            None if self.target is None else table.column(self.target),
            None if self.group is None else table.column(self.group),
            list(dict.fromkeys(map(table.column, self.stratify))),
            list(dict.fromkeys(map(table.column, self.ignore))),
        )
        if roles.target in (roles.group, *roles.ignore) and roles.target is not None:
            raise ValueError(f"the target {roles.target!r} cannot also be ignored or the group")
        for name in filter(None, (roles.target, roles.group, *roles.stratify)):
            if table.frame[name].isna().all():
                raise ValueError(f"{table.path}: column {name!r} has no values")
        if set(table.frame) <= {roles.target, roles.group, *roles.ignore}:
            raise InputError(
                f"{table.path} has no column to compare beside the target, the group and those "
                "ignored. If its columns ran together, name the ",
                Option("separator"),
            )
        return roles

    def arguments(self, frame: pd.DataFrame) -> dict[str, Any]:
        """`X`, `y` and `groups`, as `partition` and `audit` take them. The roles are resolved."""
        return {
            "X": frame.drop(columns=list(filter(None, (self.target, self.group, *self.ignore)))),
            "y": frame[self.target] if self.target else None,
            "groups": frame[self.group] if self.group else None,
        }

    def of(self, name: str) -> str:
        """The roles of a column in words, or nothing for a feature."""
        holders = {
            "target": [self.target],
            "group": [self.group],
            "strata": self.stratify,
            "ignored": self.ignore,
        }
        return ", ".join(role for role, names in holders.items() if name in names)
