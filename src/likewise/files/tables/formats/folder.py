"""A folder of parquet files. Each part is a folder with the same partitions and file names."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from likewise.arrays import Ints
from likewise.files.errors import naming
from likewise.files.names import quoted
from likewise.files.tables.formats.parquet import Parquet
from likewise.files.tables.formats.stored import Stored
from likewise.files.tables.options import ReadOptions
from likewise.files.tables.views import recast

_NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


class Folder(Stored):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        if (path / "_delta_log").exists() or any(path.glob("metadata/*.metadata.json")):
            raise ValueError(
                "a Delta or Iceberg table keeps deleted rows in its files. Export it as parquet"
            )
        self._files: dict[Path, Parquet] = {}
        others = []
        for name in _listed(path):
            with naming(name):
                if _is_parquet(path / name):
                    self._files[name] = Parquet(path / name, options)
                else:
                    others.append(str(name))
        if not self._files:
            raise ValueError("a folder must hold parquet files, and this one has none")
        try:
            schemas = [file.schema.remove_metadata() for file in self._files.values()]
            schema = pa.unify_schemas(schemas, promote_options="permissive")
        except pa.ArrowException as error:
            raise ValueError(f"its files disagree about a column: {error}") from error
        keys = dict.fromkeys(key for name in self._files for key in _partition(name))
        fields = [*schema, *(pa.field(key, pa.string()) for key in keys if key not in schema.names)]
        rows = sum(file.rows for file in self._files.values())
        super().__init__(
            pa.schema(field.with_nullable(True) for field in fields), rows, self._read, options
        )
        self.streamed_bytes = sum(file.streamed_bytes for file in self._files.values())
        self.notes = [f"Left out, as they are not parquet: {quoted(others)}."] if others else []

    def _read(self, places: Sequence[int]) -> Iterator[pa.Table]:
        schema = pa.schema(self.schema[place] for place in places)
        for name, file in self._files.items():
            own = [file.schema.names.index(key) for key in schema.names if key in file.schema.names]
            partition = _partition(name)
            for batch in file.stored(own or [0]):
                columns = [
                    batch[field.name]
                    if field.name in batch.schema.names
                    else pa.repeat(partition.get(field.name), len(batch)).cast(field.type)
                    for field in schema
                ]
                yield recast(pa.table(columns, names=schema.names), schema)

    def write(self, rows: Ints, path: Path) -> None:
        """The rows stay in their files, so they keep the folder's order."""
        self.write_parts(np.where(np.isin(np.arange(self.rows), rows), 0, -1), [path])

    def write_labelled(self, labels: Ints, paths: dict[int, Path]) -> None:
        for folder in paths.values():
            folder.mkdir()
        for name, file in self._files.items():
            here, labels = labels[: file.rows], labels[file.rows :]
            filled = {key: path / name for key, path in paths.items() if (here == key).any()}
            for path in filled.values():
                path.parent.mkdir(parents=True, exist_ok=True)
            file.write_labelled(here, filled)


def _listed(folder: Path, below: Path = Path()) -> Iterator[Path]:
    """The files in order, without those that Spark and Hive hide, such as _SUCCESS."""
    for path in sorted((folder / below).iterdir()):
        if not path.name.startswith((".", "_")) or (path.is_dir() and "=" in path.name):
            yield from _listed(folder, below / path.name) if path.is_dir() else [below / path.name]


def _is_parquet(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix.lower() == ".parquet" or file.read(4) == b"PAR1"


def _partition(name: Path) -> dict[str, str | None]:
    """The columns that a path such as year=2024/site=Oslo/part-0.parquet holds."""
    pairs = (folder.split("=", 1) for folder in name.parts[:-1] if "=" in folder)
    return {unquote(key): None if value == _NO_VALUE else unquote(value) for key, value in pairs}
