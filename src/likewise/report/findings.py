"""The evidence that a page shows beside each of an audit's findings."""

from typing import Any

import numpy as np
import pandas as pd

from likewise.arrays import Floats, Ints
from likewise.report.distributions import distribution, level_bars
from likewise.report.overview import Overview
from likewise.report.plots import Axis, Plot, number
from likewise.split.findings import Finding

_MOST_FINDINGS, _MOST_COLUMNS, _MOST_PARTNERS = 30, 10, 200
_DOTS, _VALUES = 900, 8


def with_evidence(
    overview: Overview, frame: pd.DataFrame, labels: Ints, parts: int
) -> list[tuple[Finding, dict[str, Any]]]:
    """`frame` and `labels` are a sample of the first `parts` parts, for the plots."""
    findings = overview.audit.findings[:_MOST_FINDINGS]
    return [(finding, _evidence(finding, overview, frame, labels, parts)) for finding in findings]


def _evidence(
    finding: Finding, overview: Overview, frame: pd.DataFrame, labels: Ints, parts: int
) -> dict[str, Any]:
    if finding.examples:
        return _pairs(finding, overview)
    if finding.column not in frame:
        return {}
    column = frame[finding.column]
    if finding.kind == "gaps":
        marks = column.isna().map({True: "missing", False: "present"})
        return {"distribution": level_bars(marks, labels, parts)}
    if finding.kind == "rounding":
        some = (column[labels == part].dropna()[:_VALUES] for part in range(parts))
        return {"values": [", ".join(map(_cell, values)) for values in some]}
    if finding.kind in ("giveaway", "links", "relation"):
        partners = frame[overview.roles.targets] if finding.kind == "giveaway" else frame
        if dots := _scatter(column, partners, labels, parts):
            return dots
    drawn = distribution(column, labels, parts)
    return {"distribution": drawn} if drawn else {}


def _pairs(finding: Finding, overview: Overview) -> dict[str, Any]:
    frame, labels = overview.frame, overview.labels
    leading = [name for name in (finding.column, *overview.roles.targets) if name in frame]
    names = list(dict.fromkeys([*leading, *frame]))[:_MOST_COLUMNS]
    pairs = []
    for pair in finding.examples:
        cells = [[_cell(frame[name].iloc[row]) for name in names] for row in pair]
        differing = [first != second for first, second in zip(*cells, strict=True)]
        pairs.append(
            [
                {
                    "part": labels[row],
                    "number": np.count_nonzero(labels[: row + 1] == labels[row]),
                    "cells": list(zip(line, differing, strict=True)),
                }
                for row, line in zip(pair, cells, strict=True)
            ]
        )
    return {"pairs": pairs, "names": names, "hidden": frame.shape[1] - len(names)}


def _scatter(
    column: pd.Series, partners: pd.DataFrame, labels: Ints, parts: int
) -> dict[str, Any] | None:
    """The column against whichever of the partners it follows most closely in train."""
    partners = partners.drop(columns=column.name, errors="ignore").iloc[:, :_MOST_PARTNERS]
    rows = np.random.default_rng(0).permutation(len(column))
    rows = rows[pd.Series(rows).groupby(labels[rows]).cumcount() < _DOTS // parts]
    numbers = partners.iloc[rows].apply(_as_numbers)
    own, labels = _as_numbers(column.iloc[rows]), labels[rows]
    with np.errstate(all="ignore"):
        links = numbers[labels == 0].rank().corrwith(own[labels == 0].rank()).abs().dropna()
    if links.empty:
        return None
    name = links.idxmax()
    is_drawn = (numbers[name].notna() & own.notna()).to_numpy()
    (x, across), (y, down) = (
        _on_axis(values.to_numpy()[is_drawn], source)
        for values, source in ((numbers[name], partners[name]), (own, column))
    )
    plot, labels = Plot(240, 170, across, down), labels[is_drawn]
    clouds = [plot.dots(x[labels == part], y[labels == part]) for part in range(parts)]
    return {"plot": plot, "clouds": clouds, "across": name}


def _as_numbers(column: pd.Series) -> pd.Series:
    if column.dtype.kind in "iuf":
        return column.astype(float).where(lambda values: values.abs() < 1e300)
    return pd.Series(pd.factorize(column)[0], column.index).astype(float).replace(-1, np.nan)


def _on_axis(values: Floats, source: pd.Series) -> tuple[Floats, Axis]:
    """A few levels are spread out a little, so that their dots do not hide each other."""
    if len(levels := np.unique(values)) <= 12:
        values = values + np.random.default_rng(1).uniform(-0.2, 0.2, len(values)) * np.min(
            np.diff(levels), initial=np.ptp(levels)
        )
    low, high = np.quantile(values, [0.002, 0.998])
    return values.clip(low, high), Axis(low, high, number if source.dtype.kind in "iuf" else None)


def _cell(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"[{', '.join(f'{item:.3g}' for item in value[:2])}, …]"
    if pd.isna(value):
        return ""
    return f"{value:.9g}" if isinstance(value, float | np.floating) else str(value)
