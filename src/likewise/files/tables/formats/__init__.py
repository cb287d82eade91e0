"""The file formats of tables. A new one is a `Source` in a module of its own, and an entry here."""

from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name

from likewise.files.tables.formats.source import Source


@dataclass(frozen=True)
class Format:
    reader: str
    """The `Source`, as module:class. It is imported only when a file needs it."""
    suffixes: tuple[str, ...] = ()

    def source(self) -> type[Source]:
        return resolve_name(self.reader)


TEXT = Format("likewise.files.tables.formats.delimited:Delimited")
PARQUET = Format("likewise.files.tables.formats.parquet:Parquet", (".parquet", ".pq"))
FORMATS = [
    PARQUET,
    Format("likewise.files.tables.formats.workbook:Worksheet", (".xlsx", ".xlsm")),
]
UNREAD = {".xls", ".xlsb", ".ods", ".json", ".jsonl", ".feather", ".zip", ".bz2", ".xz", ".zst"}


def format_of(path: Path) -> Format:
    """Text goes by so many suffixes that it takes all that no other format claims."""
    return next((known for known in FORMATS if path.suffix.lower() in known.suffixes), TEXT)


def extension(path: Path) -> str:
    """The end of a file name in the format of the table at `path`, such as ".csv.gz"."""
    last = path.suffix.lower()
    if last == ".gz":
        return extension(Path(path.stem)) + last
    return {".xlsm": ".xlsx", "": ".csv"}.get(last, last)
