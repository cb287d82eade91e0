"""An instance as a file states it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from likewise.arrays import Floats

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Instance:
    """Has either a `matrix`, or `points` and their `metric`."""

    name: str
    """From the file's name. It is unique in the family and, without `rows`, safe as a file's."""
    matrix: Any = None
    points: Floats | None = None
    metric: str = "euclidean"
    names: list[str] | None = None
    """Of its nodes."""
    fixed: Sequence[tuple[int, int]] = ()
    """Edges that every tour must have, between cities counted from 0."""
    drawing: Floats | None = None
    """x and y to draw each city at."""
    rows: "pd.DataFrame | None" = None
    """Each city's row in a table of stops."""
    note: str = ""
    """What a user should know of the reading."""

    def __len__(self) -> int:
        return self.matrix.shape[0] if self.points is None else len(self.points)
