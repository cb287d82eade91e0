"""Result tables: parquet files that say what made them."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from likewise import __version__
from likewise.files.atomic import atomic

FORMAT_VERSION = 1
_KEY = b"likewise"


def write_result(frame: pd.DataFrame, path: Path, settings: Mapping[str, Any]) -> None:
    """Write a table whole, with its format version, the package version and `settings`."""
    record = {"format": FORMAT_VERSION, "version": __version__, "settings": settings}
    table = pa.Table.from_pandas(frame, preserve_index=False)
    metadata = {**table.schema.metadata, _KEY: json.dumps(record, default=str)}
    with atomic(path) as draft:
        pq.write_table(table.replace_schema_metadata(metadata), draft, compression="zstd")


def provenance(path: Path) -> dict[str, Any]:
    """The `format`, `version` and `settings` that a result table records."""
    return json.loads(pq.read_schema(path).metadata[_KEY])
