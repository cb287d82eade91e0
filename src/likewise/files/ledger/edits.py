"""Find old rows that were edited, and so look like new ones."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from likewise.arrays import Array, Bools, Ints
from likewise.files.tables.identity import salted_columns
from likewise.files.tables.table import Table

_FULL_PRECISION = 8
_SAMPLE_ROWS = 1000
_FEWEST_FRACTIONS = 10


class Edits(NamedTuple):
    rows: Ints
    """In the table."""
    originals: Ints
    """Among the old rows."""
    columns: list[str]
    """Those that changed, most often first."""


def find_edits(table: Table, names: Sequence[str], new: Bools, old: Array, gone: Bools) -> Edits:
    """Pair `new` rows with `gone` ones among the `old`, which are rows of cell digests.

    A pair agrees in at least half of its cells, and in some that no other old row has: one cell,
    such as an id, or all cells but one.
    """
    lookups = []
    for marks in _marks(old):
        telling = np.flatnonzero(gone & ~pd.Index(marks).duplicated(keep=False))
        lookups.append((pd.Index(marks[telling]), telling))
    rows, originals, changes, start = [], [], np.zeros(len(names), int), 0
    for cells in table.batches(names):
        here = np.flatnonzero(new[start : start + len(cells)])
        digests = np.column_stack(
            [k.rough[here].astype(np.uint32) for k in salted_columns(table, cells)]
        )
        best, shared = np.full(len(here), -1), np.full(len(here), (len(names) - 1) // 2)
        for marks, (known, telling) in zip(_marks(digests), lookups, strict=True):
            places = known.get_indexer(marks)
            tried = np.flatnonzero(places >= 0)
            tried = tried[telling[places[tried]] != best[tried]]
            others = telling[places[tried]]
            agreeing = (digests[tried] == old[others]).sum(axis=1)
            better = agreeing > shared[tried]
            best[tried[better]], shared[tried[better]] = others[better], agreeing[better]
        paired = best >= 0
        rows.append(start + here[paired])
        originals.append(best[paired])
        changes += (digests[paired] != old[best[paired]]).sum(axis=0)
        start += len(cells)
    changed = [names[i] for i in np.argsort(-changes, kind="stable") if changes[i]]
    return Edits(np.concatenate(rows), np.concatenate(originals), changed)


def _marks(digests: Array) -> Iterator[Array]:
    total = digests.sum(axis=1, dtype=np.uint64)
    for column in digests.T:
        yield column.astype(np.uint64)
        yield total - column


def decimals(table: Table) -> dict[str, int]:
    """How many decimals each column of numbers is written with, where its first rows show it.

    Rounding can change every cell of a row, and this is then the only trace of it.
    """
    names = [name for name in table.names if name not in table.source.opaque]
    found = {}
    for name, column in (
        table.source.typed(next(table.batches(names))[:_SAMPLE_ROWS]).items() if names else ()
    ):
        if column.values.dtype.kind in "iuf":
            values = column.values[:_SAMPLE_ROWS].to_numpy(float)
            values = np.unique(values[np.abs(values) < 1e6])
            if len(values) >= _FEWEST_FRACTIONS:
                # A few values may have more, such as means that fill gaps.
                fits = (
                    np.isclose(values, values.round(d), 2e-7, 0).mean() > 0.8
                    for d in range(_FULL_PRECISION)
                )
                found[name] = next((d for d, fit in enumerate(fits) if fit), _FULL_PRECISION)
    return found
