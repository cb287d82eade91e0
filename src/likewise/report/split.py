"""The page about a split, whether likewise made it or is only auditing it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from likewise.arrays import Ints
from likewise.files.names import quoted
from likewise.files.tables.roles import Roles
from likewise.report.distributions import histograms, level_bars, projection, sample_of
from likewise.report.page import write_page
from likewise.split.audit.result import Audit, audit

_MOST_PARTS = 7
_MOST_PLOTS = 240
_MOST_LISTED = 1000
_HISTOGRAM_ROWS = 200_000
_PROJECTED_ROWS = 2400


@dataclass
class Findings:
    """A table in parts, and what the audit says of them."""

    frame: pd.DataFrame
    readings: Mapping[str, str]
    roles: Roles
    labels: Ints
    parts: Sequence[str]
    audit: Audit = field(init=False)

    def __post_init__(self) -> None:
        self.audit = audit(labels=self.labels, **self.roles.arguments(self.frame))

    @cached_property
    def sizes(self) -> list[tuple[str, int, float]]:
        """Each part's name, rows and share."""
        counts = np.bincount(self.labels, minlength=len(self.parts))
        return list(zip(self.parts, counts, counts / counts.sum(), strict=True))

    @cached_property
    def columns(self) -> list[dict[str, Any]]:
        """For each column: how it was read and used, and how much the parts differ in it."""
        measured = self.audit.columns.set_index("column").to_dict("index")
        rows = []
        for name, reading in self.readings.items():
            found = measured.get(name, {"used": False, "kind": ""})
            unused = f"unused: {found['kind']}" if found["kind"] and not found["used"] else ""
            use = ", ".join(filter(None, [self.roles.of(name), unused]))
            missing = self.frame[name].isna().mean()
            rows.append({**found, "name": name, "reading": reading, "use": use, "missing": missing})
        return rows

    @cached_property
    def leaks(self) -> list[str]:
        """What the parts share that they should not, or the first part lacks, in sentences."""
        found, first = self.audit, self.parts[0]
        leaks = []
        if groups := [str(group) for group in found.crossing_groups]:
            leaks.append(f"Groups in more than one part: {quoted(groups)}.")
        if found.crossing_duplicates:
            leaks.append(
                f"Rows that repeat a row of an earlier part: {found.crossing_duplicates:,}. "
                "If they are copies and not separate observations, a test score will be too good."
            )
        for name, levels in list(found.unseen_levels.items())[:10]:
            shown = quoted([str(level)[:60] for level in levels])
            leaks.append(f"Values of {name!r} that {first} lacks: {shown}.")
        return leaks


def write_split_report(path: Path, title: str, findings: Findings, notes: Sequence[str]) -> None:
    frame, labels = findings.frame, findings.labels
    parts = min(len(findings.parts), _MOST_PARTS)
    # The target first, then the columns that differ most.
    columns = sorted(
        findings.columns,
        key=lambda c: (c["name"] != findings.roles.target, -c["difference"] if c["used"] else 1),
    )
    used = [column for column in columns if column["used"]]
    rows = np.sort(sample_of(labels, parts, _HISTOGRAM_ROWS))
    plots = [
        (column, _distribution(frame[column["name"]].iloc[rows], labels[rows], parts))
        for column in used[:_MOST_PLOTS]
    ]
    few = sample_of(labels, parts, _PROJECTED_ROWS)
    write_page(
        path,
        "split.html",
        heading=title,
        notes=notes,
        findings=findings,
        audit=findings.audit,
        parts=findings.parts[:parts],
        columns=columns[:_MOST_LISTED],
        widest=max((max(c["difference"], c["typical"]) for c in used), default=0) or 1,
        plots=[(column, plot) for column, plot in plots if plot],
        unplotted=len(used) - len(plots),
        plotted_rows=len(rows),
        projection=projection(frame[[c["name"] for c in used]].iloc[few], labels[few], parts),
        projected_rows=len(few),
    )


def _distribution(values: pd.Series, labels: Ints, parts: int) -> dict[str, Any] | None:
    draw = histograms if values.dtype.kind in "iufmM" else level_bars
    return draw(values, labels, parts)
