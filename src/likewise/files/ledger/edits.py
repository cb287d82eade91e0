"""Find old rows that were edited, and so look like new ones."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from likewise.arrays import Array, Bools, Ints
from likewise.files.tables.identity import salted_columns
from likewise.files.tables.table import Table

# Pairs count as edits where there are so many times more than chance would make.
_BEYOND_CHANCE = 3
# Cells that tell fewer than this share of the old rows apart would pair new rows by chance.
_TELLING = 0.9


class Edits(NamedTuple):
    rows: Ints
    """In the table."""
    originals: Ints
    """Among the old rows."""
    columns: list[str]
    """Those that changed, most often first."""
    beyond_chance: bool
    """Whether there are more pairs than among the old rows, which may well resemble each other."""


def find_edits(table: Table, names: Sequence[str], new: Bools, old: Array, gone: Bools) -> Edits:
    """Pair `new` rows with `gone` ones among the `old`, which are rows of cell digests.

    A pair agrees in at least half of its cells, and in some that no other old row has: one cell,
    such as an id, or all cells but one.
    """
    lookups, alike = [], np.zeros(len(old), bool)
    distinct = len(pd.unique(old.sum(axis=1, dtype=np.uint64)))
    for marks in _marks(old):
        codes = pd.factorize(marks)[0]
        sharing = np.bincount(codes)[codes]
        if codes.max() + 1 < _TELLING * distinct:
            sharing[:] = 0
        telling = np.flatnonzero(gone & (sharing == 1))
        lookups.append((pd.Index(marks[telling]), telling))
        pairs = np.flatnonzero(sharing == 2)
        first, second = pairs[np.argsort(codes[pairs], kind="stable")].reshape(-1, 2).T
        agreeing = (old[first] == old[second]).sum(axis=1)
        found = (2 * agreeing >= len(names)) & (agreeing < len(names))
        alike[first[found]] = alike[second[found]] = True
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
        hit = best >= 0
        rows.append(start + here[hit])
        originals.append(best[hit])
        changes += (digests[hit] != old[best[hit]]).sum(axis=0)
        start += len(cells)
    changed = [names[i] for i in np.argsort(-changes, kind="stable") if changes[i]]
    paired, by_chance = np.concatenate(rows), alike.mean() * gone.mean() * new.sum()
    return Edits(
        paired, np.concatenate(originals), changed, len(paired) > _BEYOND_CHANCE * by_chance
    )


def _marks(digests: Array) -> Iterator[Array]:
    total = digests.sum(axis=1, dtype=np.uint64)
    for column in digests.T:
        yield column.astype(np.uint64)
        yield total - column
