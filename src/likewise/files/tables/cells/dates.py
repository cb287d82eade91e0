"""Dates and times of day as people and spreadsheets write them."""

import re
from itertools import product
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_CLOCK = (
    r"(?P<hour>\d{1,2})[:.](?P<minute>[0-5]\d)(?:[:.](?P<second>[0-5]\d(?:\.\d+)?))?"
    r" ?(?P<half>[AaPp][Mm])?"
)
_DAY = r"\d{1,4}[-/. ]+(?:\d{1,2}|[A-Za-z]{3,9})[-/., ]+\d{1,4}|[A-Za-z]{3,9}\.? \d{1,2},? \d{4}"
_ZONE = r"(?P<zone> ?(?:Z|UTC|[+-]\d\d:?\d\d))?"
DATE = rf"^(?P<day>{_DAY})(?:(?:T|,? +){_CLOCK}{_ZONE})?$"
TIME = rf"^{_CLOCK}$"

# Between the fields of a day stands one space by now.
_YEARS, _MONTH_NAMES = ("%Y", "%y"), ("%b", "%B")
_CLEAR = ["%Y %m %d", "%Y %b %d"] + [
    f"{day} {year}"
    for month, year in product(_MONTH_NAMES, _YEARS)
    for day in (f"%d {month}", f"{month} %d")
]
_PROBE = 20
_ORDERS = {"day-first": "%d %m", "month-first": "%m %d"}


class Dates(NamedTuple):
    values: pa.Array
    """Null where a cell is no date in the order that was asked for, or that fits most cells."""
    possible: pa.Array
    """Whether each cell is a date in the order that fits most cells."""
    ambiguous: str | None
    """A cell that is another date in the other order, if nothing settles which is meant."""


def to_dates(cells: pa.Array, order: str | None) -> Dates:
    """Read cells that match DATE or are null. Times with a zone are given in UTC."""
    fields = pc.extract_regex(cells.fill_null(cells.drop_null()[0]), DATE)
    days = pc.struct_field(fields, "day").dictionary_encode()
    calendar, likeliest, ambiguous = _calendar(days.dictionary.to_pylist(), order)
    dates = pa.array(calendar.as_unit("us")).take(days.indices).to_pandas()
    dates = dates + _since_midnight(fields) - _zone_offsets(pc.struct_field(fields, "zone"))
    possible = pc.and_(pa.array(likeliest.notna()).take(days.indices), cells.is_valid())
    return Dates(pc.if_else(cells.is_valid(), pa.array(dates), None), possible, ambiguous)


def to_times(cells: pa.Array) -> pd.Series:
    """Read cells that all match TIME, as the time since midnight."""
    return _since_midnight(pc.extract_regex(cells, TIME))


def _calendar(
    days: list[str], order: str | None
) -> tuple[pd.DatetimeIndex, pd.DatetimeIndex, str | None]:
    """The days in `order`, the days in the order that fits most, and one that is ambiguous."""
    spaced = pd.Index([re.sub("[-/., ]+", " ", day) for day in days])
    # 1.2.10 is a version, not a date.
    if re.fullmatch(r"\d{1,3}\.\d+\.\d{1,3}", days[0]) and len(days[0]) != len("01.02.10"):
        none = _parsed(spaced, [])
        return none, none, None
    clear = _parsed(spaced, _CLEAR)
    readings = {
        name: _parsed(spaced, [f"{pattern} {year}" for year in _YEARS])
        for name, pattern in _ORDERS.items()
    }
    likeliest = max([clear, *readings.values()], key=_count)
    if likeliest is clear:
        return clear, clear, None
    if order:
        return readings[order], likeliest, None
    first, second = readings.values()
    differ = (first != second) & first.notna() & second.notna()
    # With full stops, the day comes first wherever they are used.
    ambiguous = _count(first) == _count(second) and "." not in days[0] and differ.any()
    return likeliest, likeliest, days[differ.argmax()] if ambiguous else None


def _parsed(days: pd.Index, patterns: list[str]) -> pd.DatetimeIndex:
    """The days by the pattern that reads most of them."""
    best = pd.DatetimeIndex([pd.NaT] * len(days))
    probe = days[:: len(days) // _PROBE + 1]
    for pattern in patterns:
        if _count(best) < len(days) and _count(
            pd.to_datetime(probe, format=pattern, errors="coerce")
        ):
            best = max(best, pd.to_datetime(days, format=pattern, errors="coerce"), key=_count)
    return best


def _count(days: pd.DatetimeIndex) -> int:
    return int(days.notna().sum())


def _since_midnight(fields: pa.StructArray) -> pd.Series:
    def number(name: str) -> pd.Series:
        padded = pc.utf8_lpad(pc.struct_field(fields, name), 1, "0")
        return padded.cast(pa.float64()).to_pandas()

    half = pc.utf8_lower(pc.struct_field(fields, "half")).to_pandas()
    hour = number("hour")
    hour = hour.where(half == "", hour % 12 + 12 * (half == "pm"))
    seconds = 3600 * hour + 60 * number("minute") + number("second")
    return pd.to_timedelta((seconds * 1e6).round(), unit="us").dt.as_unit("us")


def _zone_offsets(zones: pa.Array) -> pd.Series:
    coded = zones.dictionary_encode()
    offsets = [
        pd.Timestamp(f"2000-01-01 00:00{zone or 'Z'}").utcoffset()
        for zone in coded.dictionary.to_pylist()
    ]
    return pa.array(offsets, pa.duration("us")).take(coded.indices).to_pandas()
