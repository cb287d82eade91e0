"""CSV, TSV and space-aligned text, plain or gzipped."""

import csv
import gzip
import re
from collections.abc import Iterator
from io import TextIOWrapper
from itertools import islice
from pathlib import Path

from likewise.arrays import Ints
from likewise.files import limits
from likewise.files.grid import Row, gather
from likewise.files.spelling import Spelling

_BOM = "\ufeff"
_SEPARATORS = {"tab": "\t", "space": " "}
_SNIFFED_LINES = 40
_SNIFFED_CHARACTERS = 10_000


def read_lines(path: Path, encoding: str = "utf-8") -> list[str]:
    """The lines of a text file, each with its own line end."""
    limits.check_limit(path.stat().st_size, limits.TEXT_BYTES, "bytes")
    opener = gzip.open if _gzipped(path) else open
    try:
        with opener(path, "rt", encoding=encoding, newline="") as file:
            lines = file.readlines(limits.TEXT_BYTES)
            if file.read(1):
                raise ValueError(f"it unpacks past the limit of {limits.TEXT_BYTES:,} bytes")
    except UnicodeError as error:
        raise ValueError(
            f"this is not {encoding} text. Save it as UTF-8, or name its encoding, as in "
            "--encoding cp1252 or --encoding utf-16"
        ) from error
    except LookupError as error:
        raise ValueError(f"there is no text encoding {encoding!r}") from error
    return lines


class Delimited:
    """A text table that keeps its lines, so that they can be written again as they were."""

    def __init__(self, path: Path, spelling: Spelling) -> None:
        self._encoding = spelling.encoding
        self._lines = read_lines(path, spelling.encoding) or [""]
        self._mark = _BOM if self._lines[0].startswith(_BOM) else ""
        self._lines[0] = self._lines[0].removeprefix(_BOM)
        if not self._lines[-1].endswith(("\r", "\n")):
            self._lines[-1] += "\r\n" if self._lines[0].endswith("\r\n") else "\n"
        given = spelling.separator
        self.separator = _SEPARATORS.get(given, given) if given else _sniff(self._lines)
        self.grid = gather(self._rows(), spelling)

    def write(self, rows: Ints, path: Path) -> None:
        header = [self.grid.header] if self.grid.header else []
        chosen = [self._lines[line - 1] for line in header + self.grid.lines[rows].tolist()]
        binary = gzip.GzipFile(path, "wb", 4, mtime=0) if _gzipped(path) else path.open("wb")
        with TextIOWrapper(binary, self._encoding, newline="") as file:
            file.write(self._mark)
            file.writelines(chosen)

    def _rows(self) -> Iterator[Row]:
        """Parse the lines. Those of a row with a quoted line break are joined into its first."""
        lines = self._lines
        aligned = self.separator == " "
        csv.field_size_limit(2**31 - 1)
        reader = csv.reader(
            (line.strip() + "\n" for line in lines) if aligned else lines,
            delimiter=self.separator,
            skipinitialspace=True,
        )
        start = 0
        for cells in reader:
            end = reader.line_num
            if end > start + 1 or (end == len(lines) and "\n" in "".join(cells)):
                lines[start] = "".join(lines[start:end])
                self._check_quotes(start)
            yield start + 1, cells
            start = end

    def _check_quotes(self, start: int) -> None:
        """A quote that is left open would swallow the rows below it."""
        record = self._lines[start].strip()
        try:
            next(csv.reader([record], delimiter=self.separator, skipinitialspace=True, strict=True))
        except csv.Error as error:
            raise ValueError(f"a quote on line {start + 1} is not closed") from error


def _sniff(lines: list[str]) -> str:
    import clevercsv

    filled = list(islice(filter(str.strip, lines), _SNIFFED_LINES))
    length = sum(map(len, filled)) or 1
    filled = filled[: max(4, len(filled) * _SNIFFED_CHARACTERS // length)]
    # A run of spaces counts as one separator.
    sample = "\n".join(re.sub("[ \0]+", " ", line).strip(" \r\n") for line in filled)
    dialect = clevercsv.Detector().detect(sample, delimiters=list(",;\t| "))
    # Commas in every name and number look as regular as the semicolons between them.
    if dialect is None or (dialect.delimiter == "," and all(";" in line for line in filled)):
        raise ValueError("it is unclear what separates the cells. Name it with --separator")
    return dialect.delimiter or ","


def _gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"
