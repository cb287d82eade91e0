"""Dates and times of day as people and spreadsheets write them."""

import re
from itertools import product

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from likewise.files.errors import InputError, Option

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
_ORDERS = {"day-first": "%d %m", "month-first": "%m %d"}


def to_dates(cells: pa.Array, order: str | None) -> pd.Series | None:
    """Read cells that all match DATE, or give None if they are not days after all.

    Times with a zone are given in UTC. Raises ValueError if day and month cannot be told apart.
    """
    fields = pc.extract_regex(cells, DATE)
    days = pc.struct_field(fields, "day").dictionary_encode()
    calendar = _calendar(days.dictionary.to_pylist(), order)
    if calendar is None:
        return None
    dates = pa.array(calendar.as_unit("us")).take(days.indices).to_pandas()
    return dates + _since_midnight(fields) - _zone_offsets(pc.struct_field(fields, "zone"))


def to_times(cells: pa.Array) -> pd.Series:
    """Read cells that all match TIME, as the time since midnight."""
    return _since_midnight(pc.extract_regex(cells, TIME))


def _calendar(days: list[str], order: str | None) -> pd.DatetimeIndex | None:
    spaced = pd.Index([re.sub("[-/., ]+", " ", day) for day in days])
    # 1.2.10 is a version, not a date.
    if re.fullmatch(r"\d{1,3}\.\d+\.\d{1,3}", days[0]) and len(days[0]) != len("01.02.10"):
        return None
    if (clear := _parsed(spaced, _CLEAR)) is not None:
        return clear
    readings = {
        name: dates
        for name, pattern in _ORDERS.items()
        if (dates := _parsed(spaced, [f"{pattern} {year}" for year in _YEARS])) is not None
    }
    if len(readings) < 2:
        return next(iter(readings.values()), None)
    differ = readings["day-first"] != readings["month-first"]
    if order is None and "." not in days[0] and differ.any():
        raise InputError(
            f"{days[differ.argmax()]!r} may have the day or the month first. Say which with ",
            Option("dates", "day-first"),
            " or ",
            Option("dates", "month-first"),
        )
    return readings[order or "day-first"]


def _parsed(days: pd.Index, patterns: list[str]) -> pd.DatetimeIndex | None:
    for pattern in patterns:
        if pd.to_datetime(days[:1], format=pattern, errors="coerce").notna().all():
            dates = pd.to_datetime(days, format=pattern, errors="coerce")
            if dates.notna().all():
                return dates
    return None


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
