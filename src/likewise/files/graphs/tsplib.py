"""TSPLIB instances and tours, as Reinelt's TSPLIB 95 defines them."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from likewise.arrays import Floats, Ints
from likewise.files import limits
from likewise.files.atomic import atomic
from likewise.files.errors import naming
from likewise.files.graphs.instance import Instance
from likewise.files.text import read_text

_KEYWORD = re.compile(r"\s*([A-Za-z][A-Za-z_]*)\s*:?(.*)")
_INSTANCE_SECTIONS = {"NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION"}
_INSTANCE_SECTIONS |= {"FIXED_EDGES_SECTION"}

# The triangle that each format lists row by row, and whether with the diagonal. The columns of
# one triangle are the rows of the other.
_TRIANGLES = {
    "UPPER_ROW": (np.triu_indices, 1),
    "LOWER_COL": (np.triu_indices, 1),
    "UPPER_DIAG_ROW": (np.triu_indices, 0),
    "LOWER_DIAG_COL": (np.triu_indices, 0),
    "LOWER_ROW": (np.tril_indices, -1),
    "UPPER_COL": (np.tril_indices, -1),
    "LOWER_DIAG_ROW": (np.tril_indices, 0),
    "UPPER_DIAG_COL": (np.tril_indices, 0),
}


_METRICS = ("EUC_2D", "EUC_3D", "MAN_2D", "MAN_3D", "MAX_2D", "MAX_3D", "CEIL_2D", "ATT", "GEO")
_LEAST_SPACING = 1.25
"""Rounding errs by 0.25 on average, which is a fifth of a leg this long."""
_USE_A_TABLE = "Put the cities in a table with the columns x and y, or lat and lon"


class _Document:
    """A file's `KEY : value` entries and the numbers of its sections."""

    def __init__(self, text: str, sections: set[str]) -> None:
        self.entries: dict[str, str] = {}
        self._sections: dict[str, list[Floats]] = {}
        section = None
        for number, line in enumerate(text.splitlines(), 1):
            keyword = _KEYWORD.match(line)
            key = keyword[1].upper() if keyword else ""
            if key == "EOF":
                break
            if keyword and key.endswith("_SECTION"):
                if key not in sections:
                    kind = self.entries.get("TYPE", "this kind of file")[:40]
                    raise ValueError(f"{key[:40]} on line {number} is not supported in {kind}")
                section, line = self._sections.setdefault(key, []), keyword[2]
            elif keyword and (section is None or ":" in line):
                self.entries[key], section = keyword[2].strip(), None
                continue
            if line.strip():
                if section is None:
                    raise ValueError(
                        f"line {number} is in no TSPLIB section. "
                        "A plain matrix goes in a .csv or .npy file"
                    )
                section.append(_numbers(line, number))

    def word(self, key: str, default: str | None = None) -> str:
        """An entry without the remark that may follow it."""
        if words := self.entries.get(key, "").split():
            return words[0].upper()[:40]
        if default is None:
            raise ValueError(f"{key} is missing")
        return default

    def __contains__(self, section: str) -> bool:
        return section in self._sections

    def numbers(self, section: str, count: int | None = None) -> Floats:
        if section not in self:
            raise ValueError(f"{section} is missing")
        values = np.concatenate([np.empty(0), *self._sections[section]])
        if count not in (None, len(values)):
            raise ValueError(f"{section} has {len(values):,} numbers where {count:,} are due")
        return values


def parse_tsplib(name: str, text: str) -> Instance:
    """A TSP or ATSP instance."""
    document = _Document(text, _INSTANCE_SECTIONS)
    if (kind := document.word("TYPE", "TSP")) not in ("TSP", "ATSP"):
        raise ValueError(f"TYPE {kind} is not supported, only TSP and ATSP")
    dimension = document.word("DIMENSION")
    if not dimension.isdecimal() or (size := int(dimension)) < 1:
        raise ValueError(f"DIMENSION must be a positive whole number, not {dimension!r}")

    metric, drawing = document.word("EDGE_WEIGHT_TYPE"), None
    if metric == "EXPLICIT":
        limits.check_limit(size, limits.DENSE_NODES, "cities")
        instance = Instance(name, _explicit(document, size))
        if "NODE_COORD_SECTION" in document:
            axes = 3 if document.word("NODE_COORD_TYPE", "") == "THREED_COORDS" else 2
            drawing = _points(document, "NODE_COORD_SECTION", size, axes)[:, :2]
    elif metric in _METRICS:
        limits.check_limit(size, limits.POINTS, "cities")
        points = _points(document, "NODE_COORD_SECTION", size, 3 if "3D" in metric else 2)
        if metric == "GEO":
            _check_minutes(points)
        else:
            _check_spacing(points, metric)
        instance = Instance(name, points=points, metric=metric)
        drawing = points[:, ::-1] if metric == "GEO" else points[:, :2]
    else:
        known = ", ".join(["EXPLICIT", *_METRICS])
        raise ValueError(f"EDGE_WEIGHT_TYPE {metric} is not supported, only {known}")
    if "DISPLAY_DATA_SECTION" in document:
        drawing = _points(document, "DISPLAY_DATA_SECTION", size, 2)
    return replace(instance, drawing=drawing, fixed=_fixed_edges(document, size))


def read_tour(path: Path) -> Ints:
    """The first tour of a .tour file, with the cities counted from 0."""
    with naming(path):
        document = _Document(read_text(path), {"TOUR_SECTION"})
        listed = np.append(document.numbers("TOUR_SECTION"), -1)
        cities = listed[: np.argmax(listed == -1)]
        if not _counts_up(cities) or document.word("DIMENSION", "") not in ("", str(len(cities))):
            raise ValueError("TOUR_SECTION must list each city from 1 to DIMENSION once")
    return cities.astype(np.int64) - 1


def write_tour(path: Path, tour: Ints, length: float) -> None:
    """Write a tour of cities counted from 0 as a .tour file, which counts them from 1."""
    lines = [
        f"NAME : {' '.join(path.name.split())}",
        f"COMMENT : Length = {length:.17g}",
        "TYPE : TOUR",
        f"DIMENSION : {len(tour)}",
        "TOUR_SECTION",
        *(str(city + 1) for city in tour),
        "-1",
        "EOF\n",
    ]
    with atomic(path) as draft:
        draft.write_text("\n".join(lines), encoding="utf-8")


def _numbers(line: str, number: int) -> Floats:
    try:
        return np.array(line.split(), dtype=float)
    except ValueError as error:
        raise ValueError(f"line {number} is not all numbers: {line.strip()[:60]!r}") from error


def _explicit(document: _Document, size: int) -> Floats:
    layout = document.word("EDGE_WEIGHT_FORMAT")
    if layout == "FULL_MATRIX":
        costs = document.numbers("EDGE_WEIGHT_SECTION", size * size).reshape(size, size)
        np.fill_diagonal(costs, 0)
        return costs
    if layout not in _TRIANGLES:
        raise ValueError(f"EDGE_WEIGHT_FORMAT {layout} is not supported with EXPLICIT weights")
    indices, offset = _TRIANGLES[layout]
    weights = document.numbers("EDGE_WEIGHT_SECTION", size * (size + 1) // 2 - size * abs(offset))
    rows, columns = indices(size, offset)
    costs = np.empty((size, size))
    costs[rows, columns] = costs[columns, rows] = weights
    np.fill_diagonal(costs, 0)
    return costs


def _points(document: _Document, section: str, size: int, axes: int) -> Floats:
    """Coordinates in the order of the cities' numbers."""
    table = document.numbers(section, size * (1 + axes)).reshape(size, -1)
    # Some generators count from 0.
    if not _counts_up(table[:, 0]) and not _counts_up(table[:, 0] + 1):
        raise ValueError(f"{section} must list each city from 1 to {size} once")
    if not (np.abs(table) < 1e150).all():
        raise ValueError(f"{section} has a coordinate that is not a finite number below 1e150")
    return table[np.argsort(table[:, 0]), 1:]


def _fixed_edges(document: _Document, size: int) -> list[tuple[int, int]]:
    if "FIXED_EDGES_SECTION" not in document:
        return []
    listed = np.append(document.numbers("FIXED_EDGES_SECTION"), -1)
    ends = listed[: np.argmax(listed == -1)]
    if len(ends) % 2 or not np.isin(ends, np.arange(1, size + 1)).all():
        raise ValueError(f"FIXED_EDGES_SECTION must list pairs of cities from 1 to {size}")
    return [(a - 1, b - 1) for a, b in ends.astype(int).reshape(-1, 2).tolist()]


def _check_spacing(points: Floats, metric: str) -> None:
    """Refuse coordinates that are finer than the whole numbers which distances are rounded to."""
    if (points % 1 == 0).all() or len(distinct := np.unique(points, axis=0)) < 2:
        return
    from scipy.spatial import KDTree

    spacing = KDTree(distinct).query(distinct, [2])[0].mean()
    if spacing < _LEAST_SPACING * (10**0.5 if metric == "ATT" else 1):
        raise ValueError(
            f"{metric} rounds distances to whole numbers, but neighbouring cities are only "
            f"{spacing:.2g} apart. {_USE_A_TABLE}"
        )


def _check_minutes(points: Floats) -> None:
    """Refuse decimal degrees. Published files have the odd slip, so a few odd ones pass."""
    minutes = 100 * (np.abs(points) % 1)
    is_odd = (minutes > 60.001) | (np.abs(minutes - minutes.round()) > 1e-3)
    if is_odd.mean() > 0.1:
        raise ValueError(
            f"GEO needs degrees and minutes as DDD.MM, but {points[is_odd][0]} looks like decimal "
            f"degrees. {_USE_A_TABLE}"
        )


def _counts_up(numbers: Floats) -> bool:
    return len(numbers) > 0 and np.array_equal(np.sort(numbers), np.arange(1, len(numbers) + 1))
