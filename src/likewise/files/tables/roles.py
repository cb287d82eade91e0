"""What each column of a table is for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from likewise.files.tables.table import Table


@dataclass(frozen=True)
class Roles:
    """Column names as the user typed them. Any other column is a feature."""

    targets: Sequence[str] = ()
    group: str | None = None
    stratify: Sequence[str] = ()
    ignore: Sequence[str] = ()
    time: str | None = None

    def resolved(self, table: Table) -> "Roles":
        """The same roles under the names that the table has."""

        def found(names: Sequence[str]) -> list[str]:
            return list(dict.fromkeys(map(table.column, names)))

        group, time = (
            None if name is None else table.column(name) for name in (self.group, self.time)
        )
        roles = Roles(found(self.targets), group, found(self.stratify), found(self.ignore), time)
        for target in roles.targets:
            if target in (group, time, *roles.ignore):
                raise ValueError(
                    f"the target {target!r} cannot also be ignored, the group or the time"
                )
        return roles

    @property
    def not_features(self) -> list[str]:
        return [*self.targets, *self.ignore, *([self.group] if self.group else [])]

    def arguments(self, frame: pd.DataFrame) -> dict[str, Any]:
        """`X`, `y` and `groups`, as `partition` and `audit` take them. The roles are resolved."""
        X, targets = frame.drop(columns=self.not_features), list(self.targets)
        return {
            "X": X if X.shape[1] else np.zeros((len(frame), 1)),
            "y": frame[targets[0] if len(targets) == 1 else targets] if targets else None,
            "groups": frame[self.group] if self.group else None,
        }

    def of(self, name: str) -> str:
        """The roles of a column in words, or nothing for a feature."""
        holders = {
            "target": self.targets,
            "group": [self.group],
            "time": [self.time],
            "strata": self.stratify,
            "ignored": self.ignore,
        }
        return ", ".join(role for role, names in holders.items() if name in names)


def listed(names: str | Sequence[str] | None) -> list[str]:
    """One name or several, as a list."""
    return [names] if isinstance(names, str) else list(names or ())
