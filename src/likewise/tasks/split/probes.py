"""Look for related rows in a table that does not fit into memory.

A random sample would part nearly every pair of copies, and every subject's rows. So rows are
sampled by a `Route`: a key that related rows share. Each sample then gets the usual search.
"""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from likewise.arrays import Array, Floats
from likewise.files.tables.cells.keys import mixed, salted
from likewise.files.tables.formats.stored import filtered
from likewise.files.tables.identity import keys_of
from likewise.files.tables.loading import compact_batches, typed
from likewise.split.findings import Finding
from likewise.split.related.evidence import Evidence
from likewise.split.related.names import names_a_time, names_subjects
from likewise.split.related.search import Related, find_related
from likewise.split.table.columns import Column, is_whole, read_columns
from likewise.split.table.keys import read_groups
from likewise.split.table.table import read_table
from likewise.tasks.split.placing import Job

PROBE_CELLS = 500_000
_RUNS = 32
_MOST_CODES, _MOST_CLOCKS, _MOST_AXES = 8, 2, 8
_MOST_BINS = 2**16
_FEW_EDGES = 32  # Comparing with each is then faster than a binary search.
# A key should hold so small a share of a sample, or the sample would show only a corner.
_KEYS_A_SAMPLE = 16
_SEEN = {
    "copies": "Rows have equal or nearly equal copies",
    "subjects": "Rows with the same {} are alike",
    "sequence": "Rows follow each other in time",
}


@dataclass(frozen=True)
class Route:
    """A key for each row, from its cells in some columns or the bins that its numbers are in."""

    names: list[str]
    quantiles: dict[str, Floats] = field(default_factory=dict)
    """For each binned column, a sorted sample of its numbers."""
    bins: int = 1
    shift: float = 0
    """Moves the bins by a share of their width, to join rows that an edge would part."""

    def keys(self, job: Job, cells: pa.Table) -> Array:
        keys = np.zeros(len(cells), np.uint64)
        for name in self.names:
            if (known := self.quantiles.get(name)) is None:
                part = keys_of(cells[name]).rough
            else:
                places = (np.arange(self.bins) + 1 - self.shift) / self.bins * len(known)
                below = known[places[places < len(known)].astype(int)]
                below = below[below < known[-1]]
                # Between two values, where no common value lies that a little noise could part.
                edges = below / 2 + known[np.searchsorted(known, below, side="right")] / 2
                values = numbers_of(job, cells, name)
                part = _bins(edges, values).astype(np.uint64)
            keys = mixed(keys) + salted(part + np.uint64(1), np.uint64(len(name)))
        return keys

    def fine_enough(self, job: Job, sample: pa.Table, share: float) -> "Route | None":
        """The route with the fewest bins at which no key holds more than a `share` of the rows."""
        route = self
        while route.bins <= _MOST_BINS:
            if pd.Series(route.keys(job, sample)).value_counts().iloc[0] <= max(
                2, share * len(sample)
            ):
                return route
            if not route.quantiles:
                break
            route = replace(route, bins=route.bins + 1 + route.bins // 2)
        return None


@dataclass
class Found:
    """What the samples showed."""

    findings: dict[str, Finding] = field(default_factory=dict)
    """By kind."""
    copy_routes: list[Route] = field(default_factory=list)
    drifts: bool = False


def probe(job: Job, sample: pa.Table) -> Found:
    """Search the `sample`, runs of rows, and a sample along each route that may join rows."""
    table, found = job.table, Found()
    share = min(1, max(2000, PROBE_CELLS // len(table.names)) / table.rows)
    routes = _routes(job, sample, share / _KEYS_A_SAMPLE)
    pieces: list[list[pa.Table]] = [[] for _ in range(len(routes) + 1)]
    start, period = 0, -(-table.rows // _RUNS)
    for cells in compact_batches(table):
        job.show("Looking for related rows", start / table.rows)
        masks = [mixed(route.keys(job, cells)) / 2**64 < share for route in routes]
        masks.append(np.arange(start, start := start + len(cells)) % period < share * period)
        for kept, mask in zip(pieces, masks, strict=True):
            # One cell, such as the empty one, may be in most of the table.
            if sum(map(len, kept)) < 4 * share * table.rows:
                kept.append(filtered(cells, mask))
    for route, kept in zip([None, *routes, None], [[sample], *pieces], strict=True):
        if len(cells := pa.concat_tables(kept)) > 1:
            frame = typed(table, job.roles, cells).frame
            groups = read_groups(frame[job.roles.group], len(frame))[0] if job.roles.group else None
            _note(found, find_related(evidence_of(job, frame), groups), route)
    subjects = found.findings.get("subjects")
    if subjects and "sequence" in found.findings and not names_subjects(subjects.column or ""):
        del found.findings["subjects"]
    if "copies" in found.findings and not found.copy_routes:
        found.copy_routes = routes[:2]
    return found


def evidence_of(job: Job, frame: pd.DataFrame) -> Evidence:
    arguments = job.roles.arguments(frame)
    table = read_table(arguments["X"], arguments["y"])
    return Evidence(table.features, table.targets, table.rows)


def numbers_of(job: Job, cells: pa.Table, name: str) -> Floats:
    """A column as numbers, with dates in seconds. NaN where it is neither."""
    values = job.table.source.typed(cells.select([name]))[name].values
    return _numbers(*read_columns(values, name, len(values)))


def _numbers(column: Column) -> Floats:
    if column.times is not None:
        return column.times
    return (
        column.values.astype(float)
        if column.levels is None
        else np.full(len(column.values), np.nan)
    )


def _bins(edges: Floats, values: Floats) -> Array:
    if len(edges) > _FEW_EDGES:
        return np.searchsorted(edges, values)
    bins = np.zeros(len(values), np.uint8)
    for edge in edges:
        bins += values > edge
    return bins


def _routes(job: Job, sample: pa.Table, share: float) -> list[Route]:
    """Two grids over the features, each clock, and each column that may name subjects or texts."""
    features = evidence_of(job, typed(job.table, job.roles, sample).frame).features
    features = [c for c in features if c.name in job.table.names and c.kind != "constant"]
    clocks = [
        c for c in features if c.times is not None or (c.levels is None and names_a_time(c.name))
    ]
    others = [column for column in features if all(column is not clock for clock in clocks)]
    levels = {column.name: len(pd.unique(column.values)) for column in others}
    # With few levels, the plain sample has rows enough of each.
    codes = [
        column.name
        for column in others
        if levels[column.name] > len(sample) / 20
        and (column.levels is not None or is_whole(column.values[np.isfinite(column.values)]))
    ]
    codes.sort(key=lambda name: not names_subjects(name))
    axes = sorted(
        (c for c in others if c.used and c.name not in codes), key=lambda c: -levels[c.name]
    )
    # A copy may differ from its row in one column, which then spoils only one of the two grids.
    grids = [axes[half::2][:_MOST_AXES] for half in (0, 1)] + [axes[:_MOST_AXES]] * (len(axes) < 6)
    binned = [
        _grid(columns) for columns in [*grids, *([c] for c in clocks[:_MOST_CLOCKS])] if columns
    ]
    fine = filter(None, (route.fine_enough(job, sample, share) for route in binned))
    return [*fine, *(Route([name]) for name in codes[:_MOST_CODES])]


def _grid(columns: list[Column]) -> Route:
    numbers = {column.name: _numbers(column) for column in columns}
    known = {name: np.sort(values[np.isfinite(values)]) for name, values in numbers.items()}
    return Route(list(numbers), {name: values for name, values in known.items() if len(values)})


def _note(found: Found, related: Related, route: Route | None) -> None:
    for relation in related.relations:
        kind, column, optimism = relation.kind, relation.column, relation.optimism
        # A sample by a route has no neighbours in time, unless that is the clock's own route.
        if kind == "sequence" and route and [column] != route.names:
            continue
        if kind == "copies" and route:
            found.copy_routes.append(route)
        if kind == "sequence" and not found.findings.get(kind) and related.sequence:
            found.drifts = related.sequence.drifts
        if kind not in found.findings or (optimism or 0) > (found.findings[kind].optimism or 0):
            found.findings[kind] = Finding(kind, column, _SEEN[kind].format(column), 0, optimism)
