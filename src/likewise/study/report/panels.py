"""Small multiples: one panel for each group of a table's rows."""

import math
from collections.abc import Callable

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

_WIDTH = 10.5


def panels(
    table: pd.DataFrame,
    by: list[str],
    draw: Callable[[Axes, pd.DataFrame], None],
    *,
    x: str = "",
    y: str = "",
    across: int = 6,
) -> Figure:
    """Draw each group, under one legend and one pair of axis labels."""
    groups = table.groupby(by, sort=False)
    columns = min(across, len(groups))
    rows = math.ceil(len(groups) / columns)
    side = min(_WIDTH / columns, 3.5)
    figure = Figure(figsize=(max(side * columns, 5), 0.85 * side * rows + 0.7))
    legend: dict[str, Artist] = {}
    for place, (names, group) in enumerate(groups, start=1):
        axes = figure.add_subplot(rows, columns, place, title=", ".join(names))
        axes.tick_params(labelsize=6.5)
        draw(axes, group)
        handles, labels = axes.get_legend_handles_labels()
        legend |= dict(zip(labels, handles, strict=True))
    if legend:
        figure.legend(handles=legend.values(), loc="outside upper center", ncols=len(legend))
    figure.supxlabel(x, size="medium")
    figure.supylabel(y, size="medium")
    return figure
