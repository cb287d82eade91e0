"""assignment.parquet: the part of each row, and enough of its content to know the row again."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from likewise.arrays import Array, Ints
from likewise.files.errors import InputError, Option, naming
from likewise.files.results import provenance, write_result
from likewise.files.tables import Table
from likewise.files.tables.formats.parquet import read_parquet

ASSIGNMENT = "assignment.parquet"
_GAP = np.uint64(1)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def write_assignment(
    path: Path, table: Table, parts: Sequence[str], labels: Ints, settings: Mapping[str, Any]
) -> None:
    rows = {
        "row": np.arange(len(labels)),
        "part": pd.array(parts, dtype="str")[labels],
        "fingerprint": _fingerprints(table.frame),
    }
    write_result(pd.DataFrame(rows), path, {**settings, "columns": list(table.frame)})


class Previous:
    """An earlier split, from its assignment file or the folder that holds it."""

    def __init__(self, path: Path) -> None:
        self.path = path = path if path.is_file() else path / ASSIGNMENT
        with naming(path):
            self._rows = read_parquet(path).to_pandas()
            if "fingerprint" not in self._rows:
                raise ValueError("this file was not written by likewise split")
            self.settings: dict[str, Any] = provenance(path)["settings"]

    def pins(self, table: Table, parts: Sequence[str], *, allow_changes: bool = False) -> Ints:
        """The part that each row of `table` had, or -1 for a new row."""
        if lost := sorted(set(self._rows["part"].unique()) - set(parts)):
            raise ValueError(f"the previous split has a part {lost[0]!r}, which this one lacks")
        columns = [table.column(name) for name in self.settings["columns"]]
        old = _numbered(self._rows["fingerprint"].to_numpy())
        places = old.get_indexer(_numbered(_fingerprints(table.frame[columns])))
        new = int((places < 0).sum())
        gone = len(old) - (len(places) - new)
        if gone and new and not allow_changes:
            raise InputError(
                f"{table.path} lacks {gone:,} of the {len(old):,} rows of the previous split and "
                f"has {new:,} others. A row that was edited would count as new, and could move "
                "between train and test. Use ",
                Option("allow_changes", True),
                " to accept that",
            )
        labels = pd.Index(parts).get_indexer(self._rows["part"])
        return np.where(places < 0, -1, labels[places])


def _numbered(fingerprints: Array) -> pd.MultiIndex:
    """Tell equal rows apart by counting them."""
    series = pd.Series(fingerprints)
    return pd.MultiIndex.from_arrays([series, series.groupby(series, sort=False).cumcount()])


def _fingerprints(frame: pd.DataFrame) -> Array:
    """A hash of each row's values, whatever their spelling and the types that hold them."""
    mixed = np.zeros(len(frame), np.uint64)
    for _, column in frame.items():
        mixed = mixed * _MIXER + np.where(column.isna(), _GAP, _hashes(column))
    return mixed.view(np.int64)


def _hashes(column: pd.Series) -> Array:
    if column.dtype.kind in "mM":
        return pd.util.hash_array(column.dt.as_unit("us").array.asi8)
    if column.dtype.kind not in "biuf":
        codes, words = pd.factorize(column.astype("str").fillna(""))
        return pd.util.hash_array(words.to_numpy(object), categorize=False)[codes]
    # One gap among new rows turns integers into floats. Adding 0 turns -0 into 0.
    floats = column.to_numpy(float, na_value=0) + 0.0
    hashes = pd.util.hash_array(floats)
    if column.dtype.kind in "iu":
        long = np.abs(floats) >= 2**53
        hashes[long] = pd.util.hash_array(column[long].astype("str").to_numpy(object))
    return hashes
