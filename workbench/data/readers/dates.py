"""Dates as people write them."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from workbench.data.readers.arrays import batches, blockwise, n_filled

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:end]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for end in (3, 4, None)}
_TIME = (
    r"(?:(?:T|,? +| at )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?\s?(?P<half>[AP]M)?"
    r" ?(?:Z|UTC|GMT|(?P<sign>[-+])(?P<east>\d\d):?(?P<east_minutes>\d\d)?)?)?$"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY, _MONTH, _YEAR = r"(?P<d>\d\d?)(?:st|nd|rd|th)?", r"(?P<m>[a-z]{3,9})\.?", r"(?P<y>\d{4}|\d\d)"
_FORMS = [
    re.compile(form + _TIME, re.IGNORECASE | re.ASCII).match
    for form in (
        r"(?P<y>\d{4})[-/.年](?P<m>\d\d?)[-/.月](?P<d>\d\d?)日?",
        r"(?!\d\.\d\d?\.\d\d$|\d\d\.\d\.\d\d$)"  # 1.2.10 is a version
        r"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<middle>\d\d?)(?P=mark) ?(?P<last>\d{4}|\d\d)",
        rf"{_WEEKDAY}{_DAY}\.?[- /]?{_MONTH},?[- /]?{_YEAR}",
        rf"{_WEEKDAY}{_MONTH}[- /]{_DAY},?[- /]{_YEAR}",
    )
]
_COMPACT = re.compile(r"(?P<y>\d{4})(?:-?(?P<m>\d\d)(?P<d>\d\d)?)?" + _TIME, re.ASCII).match
_is_serial = re.compile(r"\d{5}([.,]\d+)?$", re.ASCII).match
"""2021, 2021-03, 20210304 and a spreadsheet's day number 44269 are dates only when the user says so."""


class Dates(NamedTuple):
    values: pa.ChunkedArray | None
    """None if the order is ambiguous."""
    order: str | None = None
    """Set if the order mattered."""


def parse_date(cell: str, order: str, declared: bool = False) -> datetime | None:
    """A time with an offset is given in UTC.

    >>> print(parse_date("3/4/21 1:05 PM", "mdy"), parse_date("4 March 2021", "mdy"), sep=", ")
    2021-03-04 13:05:00, 2021-03-04 00:00:00
    """
    if declared and _is_serial(cell):
        return datetime(1899, 12, 30) + timedelta(seconds=round(86400 * float(cell.replace(",", "."))))
    found = next(filter(None, (form(cell) for form in _FORMS)), None) or (declared and _COMPACT(cell))
    if not found:
        return None
    part = found.groupdict()
    if "first" in part:
        part |= zip(order, (part["first"], part["middle"], part["last"]), strict=True)
    year, month, hour = int(part["y"]), (part["m"] or "1").lower(), int(part["hour"] or 0)
    if len(part["y"]) <= 2:
        year += 2000 if year < 69 else 1900
    if part["half"]:
        hour = hour % 12 + 12 * (part["half"].upper() == "PM")
    east = (60 * int(part["east"] or 0) + int(part["east_minutes"] or 0)) * (-1 if part["sign"] == "-" else 1)
    try:
        moment = datetime(year, _MONTHS.get(month) or int(month), int(part["d"] or 1), hour, int(part["minute"] or 0))
        return moment + timedelta(minutes=-east, seconds=float((part["second"] or "0").replace(",", ".")))
    except (ValueError, OverflowError):
        return None


def is_date(cell: str) -> bool:
    return len(cell) < 50 and any(parse_date(cell, order) for order in ("dmy", "mdy", "ymd"))


def to_dates(text: pa.ChunkedArray, order: str, declared: bool = False) -> Dates:
    """Null where a cell is not a date."""
    for iso in pa.timestamp("us"), pa.timestamp("us", "UTC"):
        with suppress(pa.ArrowInvalid):
            return Dates(blockwise(partial(pc.cast, target_type=iso), text).cast(pa.timestamp("us")))
    distinct = pc.unique(text).drop_null()
    places = pc.index_in(text, distinct)

    def read(order: str) -> pa.ChunkedArray:
        parts = (distinct[rows[0] : rows[-1] + 1].to_pylist() for rows in batches(range(len(distinct)), 10))
        parsed = [pa.array([parse_date(cell, order, declared) for cell in part], pa.timestamp("us")) for part in parts]
        return pa.chunked_array(parsed, pa.timestamp("us")).take(places)

    if not pc.any(pc.match_substring_regex(distinct, r"^\d\d?[-/.] ?\d")).as_py():
        return Dates(read("ymd"))
    if order != "auto":
        return Dates(read(order), order)
    day_first, month_first = read("dmy"), read("mdy")
    n_either = n_filled(pc.coalesce(day_first, month_first))
    if n_either < n_filled(text) and n_filled(year_first := read("ymd")) > n_either:
        return Dates(year_first, "ymd")
    if day_first.equals(month_first):
        return Dates(day_first)
    fitting = [
        dates for dates in (Dates(day_first, "dmy"), Dates(month_first, "mdy")) if n_filled(dates[0]) == n_either
    ]
    return fitting[0] if len(fitting) == 1 else Dates(None)
