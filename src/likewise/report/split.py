"""The page about a split, whether likewise made it or is only auditing it."""

from pathlib import Path

import numpy as np

from likewise.report.distributions import distribution, drawable, projection, sample_of
from likewise.report.findings import with_evidence
from likewise.report.overview import OnePart, Overview
from likewise.report.page import write_page

_MOST_PARTS = 7
_MOST_PLOTS = 240
_MOST_LISTED = 1000
_HISTOGRAM_ROWS = 200_000
_PROJECTED_ROWS = 2400


def write_split_report(path: Path, title: str, overview: Overview | OnePart) -> None:
    if isinstance(overview, OnePart):
        write_page(path, "one_part.html", heading=title, notes=overview.notes)
        return
    parts = min(len(overview.parts), _MOST_PARTS)
    # The target first, then the columns that differ most.
    columns = sorted(
        overview.columns,
        key=lambda c: (
            c["name"] not in overview.roles.targets,
            -c["difference"] if c["used"] else 1,
        ),
    )
    used = [column for column in columns if column["used"]]
    rows = np.sort(sample_of(overview.labels, parts, _HISTOGRAM_ROWS))
    frame, labels = drawable(overview.frame.iloc[rows]), overview.labels[rows]
    plots = [(c, distribution(frame[c["name"]], labels, parts)) for c in used[:_MOST_PLOTS]]
    few = sample_of(labels, parts, _PROJECTED_ROWS)
    write_page(
        path,
        "split.html",
        heading=title,
        notes=overview.notes,
        overview=overview,
        audit=overview.audit,
        findings=with_evidence(overview, frame, labels, parts),
        parts=overview.parts[:parts],
        columns=columns[:_MOST_LISTED],
        widest=max((max(c["difference"], c["typical"]) for c in used), default=0) or 1,
        plots=[(column, plot) for column, plot in plots if plot],
        unplotted=len(used) - len(plots),
        plotted_rows=len(rows),
        projection=projection(frame[[c["name"] for c in used]].iloc[few], labels[few], parts),
        projected_rows=len(few),
    )
