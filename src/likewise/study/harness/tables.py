"""Join the jobs' small tables into the study's."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq


def stack_tables(inputs: dict[str, list[Path]]) -> dict[str, pd.DataFrame]:
    """Stack each named list of tables, in the order given."""
    return {
        name: pa.concat_tables(pq.ParquetFile(path).read() for path in paths).to_pandas()
        for name, paths in inputs.items()
    }
