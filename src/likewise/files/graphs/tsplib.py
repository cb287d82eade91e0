"""TSPLIB instances and tours, as Reinelt's TSPLIB 95 defines them."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist

from likewise.arrays import Floats, Ints
from likewise.files import limits
from likewise.files.atomic import atomic
from likewise.files.errors import naming
from likewise.files.text import read_text

_KEYWORD = re.compile(r"\s*([A-Za-z][A-Za-z_]*)\s*:?(.*)")
_INSTANCE_SECTIONS = {"NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION"}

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


def _nearest(metric: str) -> Callable[[Floats, Floats], Floats]:
    return lambda origins, points: np.floor(cdist(origins, points, metric) + 0.5)


def _geographic(origins: Floats, points: Floats) -> Floats:
    """Kilometres between points given as DDD.MM, with the standard's short π and its rounding."""

    def radians(angles: Floats) -> Floats:
        degrees = np.trunc(angles)
        return 3.141592 * (degrees + 5 * (angles - degrees) / 3) / 180

    (lat_a, lon_a), (lat_b, lon_b) = radians(origins).T[:, :, None], radians(points).T
    q1, q2, q3 = np.cos(lon_a - lon_b), np.cos(lat_a - lat_b), np.cos(lat_a + lat_b)
    cosine = np.clip(0.5 * ((1 + q1) * q2 - (1 - q1) * q3), -1, 1)
    return np.trunc(6378.388 * np.arccos(cosine) + 1)


_DISTANCES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "EUC_2D": _nearest("euclidean"),
    "EUC_3D": _nearest("euclidean"),
    "MAN_2D": _nearest("cityblock"),
    "MAN_3D": _nearest("cityblock"),
    "MAX_2D": _nearest("chebyshev"),
    "MAX_3D": _nearest("chebyshev"),
    "CEIL_2D": lambda origins, points: np.ceil(cdist(origins, points)),
    "ATT": lambda origins, points: np.ceil(np.sqrt(cdist(origins, points, "sqeuclidean") / 10)),
    "GEO": _geographic,
}
_BLOCK_ROWS = 256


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


def parse_tsplib(text: str) -> tuple[Floats, Floats | None]:
    """The cost matrix of a TSP or ATSP instance, and x and y to draw its cities at, if any."""
    document = _Document(text, _INSTANCE_SECTIONS)
    if (kind := document.word("TYPE", "TSP")) not in ("TSP", "ATSP"):
        raise ValueError(f"TYPE {kind} is not supported, only TSP and ATSP")
    dimension = document.word("DIMENSION")
    if not dimension.isdecimal() or (size := int(dimension)) < 1:
        raise ValueError(f"DIMENSION must be a positive whole number, not {dimension!r}")
    limits.check_limit(size, limits.DENSE_NODES, "cities")

    weight_type = document.word("EDGE_WEIGHT_TYPE")
    points = None
    if weight_type == "EXPLICIT":
        costs = _explicit(document, size)
        if "NODE_COORD_SECTION" in document:
            axes = 3 if document.word("NODE_COORD_TYPE", "") == "THREED_COORDS" else 2
            points = _points(document, "NODE_COORD_SECTION", size, axes)
    elif weight_type in _DISTANCES:
        points = _points(document, "NODE_COORD_SECTION", size, 3 if "3D" in weight_type else 2)
        costs = np.empty((size, size))
        for start in range(0, size, _BLOCK_ROWS):
            block = slice(start, start + _BLOCK_ROWS)
            costs[block] = _DISTANCES[weight_type](points[block], points)
        if weight_type == "GEO":
            points = points[:, ::-1]
    else:
        known = ", ".join(["EXPLICIT", *_DISTANCES])
        raise ValueError(f"EDGE_WEIGHT_TYPE {weight_type} is not supported, only {known}")
    np.fill_diagonal(costs, 0)
    if "DISPLAY_DATA_SECTION" in document:
        points = _points(document, "DISPLAY_DATA_SECTION", size, 2)
    return costs, None if points is None else points[:, :2]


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
        return document.numbers("EDGE_WEIGHT_SECTION", size * size).reshape(size, size)
    if layout not in _TRIANGLES:
        raise ValueError(f"EDGE_WEIGHT_FORMAT {layout} is not supported with EXPLICIT weights")
    indices, offset = _TRIANGLES[layout]
    weights = document.numbers("EDGE_WEIGHT_SECTION", size * (size + 1) // 2 - size * abs(offset))
    rows, columns = indices(size, offset)
    costs = np.empty((size, size))
    costs[rows, columns] = costs[columns, rows] = weights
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


def _counts_up(numbers: Floats) -> bool:
    return len(numbers) > 0 and np.array_equal(np.sort(numbers), np.arange(1, len(numbers) + 1))
