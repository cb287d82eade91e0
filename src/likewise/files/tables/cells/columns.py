"""Give each column of text its type: numbers, dates, times, true or false, or text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from likewise.files.errors import InputError, Option
from likewise.files.names import find_name, quoted
from likewise.files.tables.cells import dates, numbers
from likewise.files.tables.grid import Grid
from likewise.files.tables.options import ReadOptions

TEXT = pd.StringDtype("pyarrow", na_value=np.nan)
"""pandas 3's "str", by a name that pandas 2 knows too."""
_MISSING = ["", "na", "n/a", "n.a.", "nan", "-nan", "nat", "null", "<na>", "\\n", "?", "#n/a"]
_SPREADSHEET_ERRORS = ["#div/0!", "#name?", "#null!", "#num!", "#ref!", "#value!"]
# Among words, these may be a category of their own.
_MISSING_AMONG_VALUES = ["none", "nil", "missing", "-", "--", "---", "–", "—", "."]
_MARK_NAMES = {".": "number", ",": "number with a decimal comma"}
_SAMPLE_CELLS = 20_000
_EXACT_FLOATS = 2**53


class TypedColumn(NamedTuple):
    """A column's values, and how it was read, in words."""

    values: pd.Series
    reading: str


def type_columns(grid: Grid, options: ReadOptions, separator: str | None) -> dict[str, TypedColumn]:
    """Type every column, or raise a ValueError that names the cell in doubt and the option."""
    names = grid.cells.column_names
    text = {find_name(name, names) for name in options.text}
    lenient = {find_name(name, names) for name in options.lenient}
    typist = _Typist(grid, options, *_decimal_marks(grid, options, separator))
    columns = {}
    for name, cells in zip(names, grid.cells.columns, strict=True):
        try:
            columns[name] = typist.column(cells.chunk(0), name, as_text=name in text)
        except InputError as error:
            if name not in lenient:
                raise InputError(f"in column {name!r}, ", *error.args) from error
            columns[name] = typist.column(cells.chunk(0), name, as_text=True)
    if grid.header and options.header is None:
        _check_header(grid.header, columns)
    if grid.header:
        _check_units(grid, columns)
    return columns


def without_markers(values: pd.Series, markers: Sequence[str]) -> pd.Series:
    """Blank the user's markers of a missing value. Among numbers, -200 also means -200.0."""
    if not markers:
        return values
    if values.dtype.kind in "iuf":
        wanted = pd.to_numeric(pd.Index(markers).str.replace(",", "."), errors="coerce").dropna()
        return values.mask(values.isin(wanted)) if len(wanted) else values
    return values.mask(values.isin(markers))


@dataclass(frozen=True)
class _Typist:
    grid: Grid
    options: ReadOptions
    marks: str
    """The decimal marks that a column may have."""
    usual_mark: str | None
    """The mark of a column that fits both."""

    def column(self, cells: pa.Array, name: str, *, as_text: bool) -> TypedColumn:
        if not as_text and (plain := self._plain(cells)):
            return plain
        cells = _blank(_tidy(cells), _MISSING + _SPREADSHEET_ERRORS + list(self.options.missing))
        if cells.null_count == len(cells):
            return TypedColumn(cells.cast(pa.float64()).to_pandas(), "empty")
        values = _blank(cells, _MISSING_AMONG_VALUES)
        if as_text or values.null_count == len(values):
            return _text(cells)
        if not (typed := self._plain(values)):
            # Typing the distinct cells is enough, and much faster where they repeat.
            coded = values.dictionary_encode()
            typed = self._boolean(coded) or self._number(coded, name) or self._date(coded, name)
        return typed or _text(cells)

    def _plain(self, cells: pa.Array) -> TypedColumn | None:
        values = numbers.plain_numbers(_nulled(cells, pc.equal(cells, "")))
        if values is None or values.null_count == len(values):
            return None
        if self.usual_mark != "." and pa.types.is_floating(values.type):
            return None
        return self._numeric(values, cells, "number")

    def _boolean(self, coded: pa.DictionaryArray) -> TypedColumn | None:
        words = pc.utf8_lower(coded.dictionary)
        if not _all(pc.is_in(words, pa.array(["true", "false"]))):
            return None
        truth = pc.equal(words, "true").take(coded.indices).to_pandas()
        return TypedColumn(truth.astype("boolean") if coded.null_count else truth, "true or false")

    def _number(self, coded: pa.DictionaryArray, name: str) -> TypedColumn | None:
        if not numbers.some_may_be_numbers(coded.dictionary):
            return None
        cells, unit = numbers.digits(coded.dictionary)
        fits = {mark: numbers.fits(cells, mark) for mark in ".,"}
        marks = [mark for mark in self.marks if _all(fits[mark])]
        if not marks:
            best = max(self.marks, key=lambda mark: fits[mark].true_count)
            if _all(pc.or_(fits["."], fits[","])):
                raise InputError(
                    f"{self._first_misfit(coded, fits[best])}, which has no decimal {best!r}. Name "
                    "the decimal mark with ",
                    Option("decimal"),
                    ", or read the column with ",
                    Option("text", [name]),
                )
            if _all(measures := numbers.fits_either(numbers.without_units(cells))):
                raise InputError(
                    "the units differ among numbers such as "
                    f"{quoted(coded.dictionary[:6].to_pylist())}. "
                    "Give them one unit, or read the column with ",
                    Option("text", [name]),
                )
            self._refuse_mixture(coded, measures, "numbers", name)
            return None
        mark = self.usual_mark if self.usual_mark in marks else marks[0]
        marked = cells.filter(pc.match_substring_regex(cells, "[.,]"))
        if len(marks) == 2 and self.usual_mark is None and len(marked):
            raise InputError(
                f"{marked[0].as_py()!r} may have decimals or thousands. "
                "Name the decimal mark with ",
                Option("decimal", "."),
                " or ",
                Option("decimal", ","),
            )
        reading = _MARK_NAMES[mark if len(marked) else "."] + (f", in {unit}" if unit else "")
        values = numbers.to_numbers(cells, mark).take(coded.indices)
        return self._numeric(values, coded.dictionary_decode(), reading)

    def _numeric(self, values: pa.Array, cells: pa.Array, reading: str) -> TypedColumn:
        series = without_markers(values.to_pandas(), self.options.missing)
        # Floats would run long serial numbers together.
        rounded = series.dtype.kind == "f" and (series.to_numpy() >= _EXACT_FLOATS).any()
        if rounded and _all(pc.match_substring_regex(cells, r"^\d*$")):
            return _text(_blank(cells, [""]))
        return TypedColumn(series, reading)

    def _date(self, coded: pa.DictionaryArray, name: str) -> TypedColumn | None:
        cells = coded.dictionary
        like_dates = pc.match_substring_regex(cells, dates.DATE)
        if _all(pc.match_substring_regex(cells, dates.TIME)):
            values, reading = dates.to_times(cells), "time of day"
        elif _all(like_dates):
            values, reading = dates.to_dates(cells, self.options.dates), "date"
        else:
            some = cells.filter(like_dates)
            if len(some) and dates.to_dates(some, "day-first") is not None:
                self._refuse_mixture(coded, like_dates, "dates", name)
            return None
        if values is None:
            return None
        return TypedColumn(pa.array(values).take(coded.indices).to_pandas(), reading)

    def _refuse_mixture(
        self, coded: pa.DictionaryArray, fitting: pa.Array, kind: str, name: str
    ) -> None:
        """Raise if most cells, or most distinct cells, are of a kind that the rest are not."""
        rows = fitting.take(coded.indices)
        if fitting.true_count > fitting.false_count or rows.true_count > rows.false_count:
            raise InputError(
                f"{self._first_misfit(coded, fitting)} among {kind}. If that means no value, give "
                "it to ",
                Option("missing"),
                "; if the line is no row, give its number to ",
                Option("skip"),
                "; or read the column with ",
                Option("text", [name]),
            )

    def _first_misfit(self, coded: pa.DictionaryArray, fitting: pa.Array) -> str:
        row = fitting.take(coded.indices).index(False).as_py()
        return f"line {self.grid.lines[row]} has {coded[row].as_py()[:60]!r}"


def _decimal_marks(
    grid: Grid, options: ReadOptions, separator: str | None
) -> tuple[str, str | None]:
    """The marks that a column may have, and the one that the table's clear cells show."""
    if options.decimal or separator == ",":
        mark = options.decimal or "."
        return mark, mark
    rows = max(20, _SAMPLE_CELLS // grid.cells.num_columns)
    sample = [column.chunk(0)[:rows] for column in grid.cells.columns]
    return ".,", numbers.usual_mark(pc.utf8_trim_whitespace(pa.concat_arrays(sample)), separator)


def _check_header(line: int, columns: dict[str, TypedColumn]) -> None:
    """Refuse to take a row of values for the names, which would lose it."""
    names = [name for name, column in columns.items() if column.values.dtype.kind in "iuf"]
    # A repeated name has been numbered, and an empty one filled in.
    cells = pa.array([n.split(" (")[0] for n in names if not n.startswith("column ")], pa.string())
    if len(cells) and _all(numbers.fits_either(cells)):
        raise InputError(
            f"line {line} holds numbers where column names are expected. Use ",
            Option("header", line),
            " if they are the names, or ",
            Option("header", 0),
            " if the table has none",
        )


def _check_units(grid: Grid, columns: dict[str, TypedColumn]) -> None:
    """Refuse a first row of dashes: the units of columns that have none, most likely."""
    dashes = any(cells[0].as_py().strip() == "-" for cells in grid.cells.columns)
    if dashes and all(pd.isna(column.values[0]) for column in columns.values()):
        line = int(grid.lines[0])
        raise InputError(
            f"line {line} has dashes and no values. Leave it out with ", Option("skip", [line])
        )


def _text(cells: pa.Array) -> TypedColumn:
    return TypedColumn(pd.Series(cells, dtype=TEXT), "text")


def _tidy(cells: pa.Array) -> pa.Array:
    """Trim the cells, and spell each accent one way."""
    cells = pc.utf8_trim_whitespace(cells)
    if _all(pc.string_is_ascii(cells)):
        return cells
    coded = cells.dictionary_encode()
    composed = coded.dictionary.to_pandas().str.normalize("NFC")
    return pa.array(composed, pa.large_string()).take(coded.indices)


def _blank(cells: pa.Array, markers: list[str]) -> pa.Array:
    lowered = pa.array([marker.strip().lower() for marker in markers], cells.type)
    return _nulled(cells, pc.is_in(pc.utf8_lower(cells), lowered))


def _nulled(cells: pa.Array, mask: pa.Array) -> pa.Array:
    return pc.if_else(mask, None, cells) if mask.true_count else cells


def _all(mask: pa.Array) -> bool:
    return mask.false_count == 0
