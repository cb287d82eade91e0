"""One worksheet of an xlsx workbook."""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell

from likewise.arrays import Ints
from likewise.files import limits
from likewise.files.errors import InputError, Option
from likewise.files.names import find_name, quoted
from likewise.files.tables.formats.sheet import Sheet
from likewise.files.tables.grid import Row, find_grid
from likewise.files.tables.options import ReadOptions

_SAMPLE_ROWS = 200


class Worksheet(Sheet):
    """A worksheet that keeps each cell's value, type and number format. Formulas become values."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        with ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            limits.check_limit(size, limits.TEXT_BYTES, "unpacked bytes")
        try:
            with closing(load_workbook(path, read_only=True, data_only=True)) as book:
                sheet = _chosen_sheet(book, options.sheet)
                self._title, self._cells = sheet.title, list(sheet.rows)
        except (LookupError, TypeError) as error:
            raise ValueError(f"damaged, or not an xlsx workbook ({error})") from error
        super().__init__(find_grid(self._rows(), options, padded=True), options)

    def write(self, rows: Ints, path: Path) -> None:
        book = Workbook(write_only=True)
        sheet = book.create_sheet(self._title)
        header = [self.grid.header] if self.grid.header else []
        for line in header + self.grid.lines[rows].tolist():
            sheet.append([_copy(cell, sheet) for cell in self._cells[line - 1]])
        book.save(path)

    def _rows(self) -> Iterator[Row]:
        for line, cells in enumerate(self._cells, 1):
            yield line, ["" if cell.value is None else str(cell.value) for cell in cells]


def _chosen_sheet(book: Any, name: str | None) -> Any:
    for sheet in book.worksheets:
        # Some programs record a wrong size, which would cut the table short.
        sheet.reset_dimensions()
    if name is not None:
        return book[find_name(name, [sheet.title for sheet in book.worksheets], "sheet")]
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    tables = list(filter(_holds_table, visible)) or visible
    if len(tables) > 1:
        titles = quoted([sheet.title for sheet in tables])
        raise InputError(f"the workbook has the sheets {titles}. Choose one with ", Option("sheet"))
    return tables[0]


def _holds_table(sheet: Any) -> bool:
    """Whether a sheet has rows of several cells near its top, as a page of notes has not."""
    rows = islice(sheet.values, _SAMPLE_ROWS)
    return sum(len(row) - row.count(None) > 1 for row in rows) > 1


def _copy(cell: Any, sheet: Any) -> Any:
    if cell.value is None:
        return None
    # openpyxl would round a number to 16 digits, and take text that starts with = for a formula.
    copy = WriteOnlyCell(sheet, repr(cell.value) if cell.data_type == "n" else cell.value)
    copy.data_type = cell.data_type
    if cell.number_format != "General":
        copy.number_format = cell.number_format
    return copy
