"""The file formats of tables. A new one is a `Source` in a module of its own, and an entry here."""

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name

from likewise.files.tables.formats.source import Source
from likewise.files.tables.options import ReadOptions


@dataclass(frozen=True)
class Format:
    reader: str
    """The `Source`, as module:class. It is imported only when a file needs it."""
    suffixes: tuple[str, ...] = ()

    def open(self, path: Path, options: ReadOptions) -> Source:
        return resolve_name(self.reader)(path, options)


TEXT = Format("likewise.files.tables.formats.delimited:Delimited")
FOLDER = Format("likewise.files.tables.formats.folder:Folder")
PARQUET = Format("likewise.files.tables.formats.parquet:Parquet", (".parquet", ".pq"))
FORMATS = [
    PARQUET,
    Format("likewise.files.tables.formats.workbook:Worksheet", (".xlsx", ".xlsm")),
    Format("likewise.files.tables.formats.arrow:Arrow", (".arrow", ".arrows", ".feather", ".ipc")),
    Format(
        "likewise.files.tables.formats.json_lines:JsonLines",
        (".jsonl", ".ndjson", ".jsonl.gz", ".ndjson.gz"),
    ),
    Format("likewise.files.tables.formats.arff:Arff", (".arff", ".arff.gz")),
]
UNREAD = {".xls", ".xlsb", ".ods", ".json", ".orc", ".avro", ".zip", ".bz2", ".xz", ".zst"}


def format_of(path: Path) -> Format:
    """Text goes by so many suffixes that it takes all that no other format claims."""
    if path.is_dir():
        return FOLDER
    return next((known for known in FORMATS if path.name.lower().endswith(known.suffixes)), TEXT)


def extension(path: Path) -> str:
    """The end of a file name in the format of the table at `path`, such as ".csv.gz"."""
    last = path.suffix.lower()
    if path.is_dir():
        return last if last in PARQUET.suffixes else ""
    if last == ".gz":
        return (Path(path.stem).suffix.lower() or ".csv") + last
    return {".xlsm": ".xlsx", "": ".csv"}.get(last, last)
