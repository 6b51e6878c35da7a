"""The month and day of each of a table's rows."""

import datetime

import numpy as np
import pandas as pd

from aridcast.data import cells
from aridcast.data.columns import find, missing
from aridcast.data.months import days_in, january
from aridcast.data.table import Table
from aridcast.errors import InputError
from aridcast.settings import Columns

# Tried in this order; a time of day is removed first, and any separators become one space.
DATE_FORMATS = (
    *("%Y %m %d", "%m %d %Y", "%d %m %Y", "%Y %m", "%m %Y", "%Y%m", "%Y%m%d"),
    *("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%b %Y", "%b%Y", "%B %Y", "%Y %b", "%Y %B"),
    *("%m %d %y", "%d %m %y", "%d %b %y", "%b %y"),
)
TIME_OF_DAY = r"[T ]\s*\d{1,2}:\d{2}.*$"
# An Earth Engine image's date, which starts its index or one of that index's parts.
IN_INDEX = r"(?:^|_)((?:19|20)\d\d(?:_\d\d_\d\d|\d{4}|_?\d\d))(?!\d)"
# Counts from an epoch: Earth Engine's milliseconds, and a spreadsheet's days.
COUNTS = {"ms": ("1970-01-01", 1e11, 1e13), "D": ("1899-12-30", 1e4, 8e4)}
YEARS = range(1700, 2301)
DAY_HEADERS = ("day", "dy")
# For calendars whose months are not the usual ones.
LENGTH = "days_in_month"
PARTS = ("year", "month", "mo", "doy", *DAY_HEADERS, LENGTH)


def dates_of(table: Table, columns: Columns) -> pd.DataFrame:
    """The ``month`` number, the ``day`` in it from 1, and its ``length`` in days."""
    header = find("date", table.headers, columns, table.origin)
    if header is None:
        raise missing("date", table.headers, columns, table.origin)
    in_parts = "year" in table.headers and header in ("month", "mo", "doy")
    if in_parts and not table.text(header).str.contains(r"\d{4}").any():
        month, day = _from_parts(table, header)
    else:
        dates = _from_text(table, header)
        month, day = january(dates.dt.year) + dates.dt.month - 1, dates.dt.day
    if (wrong := ~(month // 12).between(YEARS[0], YEARS[-1])).any():
        rule = f"is not within the years {YEARS[0]} to {YEARS[-1]}"
        raise table.fault("year" if in_parts else header, wrong, rule)
    month = month.astype(int)
    length = table.cells[LENGTH] if LENGTH in table.headers else days_in(month.to_numpy())
    return pd.DataFrame({"month": month, "day": day, "length": length}).astype(int)


def _from_parts(table: Table, header: str) -> tuple[pd.Series, pd.Series | int]:
    year = _whole(table, "year", YEARS)
    if header == "doy":
        firsts = (year.to_numpy() - 1970).astype("datetime64[Y]")
        days = _whole(table, "doy", range(1, 367)).to_numpy() - 1
        dates = pd.Series(firsts + days.astype("timedelta64[D]"), year.index).dt
        return january(dates.year) + dates.month - 1, dates.day
    day = next((_whole(table, h, range(1, 32)) for h in DAY_HEADERS if h in table.headers), 1)
    return january(year) + cells.calendar_months(table, header) - 1, day


def _whole(table: Table, header: str, possible: range) -> pd.Series:
    values = cells.numbers(table, [header])[header]
    if (wrong := ~values.isin(possible)).any():
        raise table.fault(header, wrong, f"is not a whole number, {possible[0]} to {possible[-1]}")
    return values.astype(int)


def _from_text(table: Table, header: str) -> pd.Series:
    """Of day-first and month-first, the reading that has the most months wins."""
    codes, distinct = pd.factorize(table.text(header))
    readings = _readings(pd.Series(distinct), header)
    months = [january(dates.dt.year) + dates.dt.month for dates in readings]
    best = max(range(len(months)), key=lambda n: (months[n].count(), months[n].nunique()))
    dates = readings[best].take(codes).set_axis(table.cells.index)
    if dates.hasnans:
        rule = "is not a date written like the others (2016-02-01 always works)"
        raise table.fault(header, dates.isna(), rule)
    for other in months:
        if (
            not other.hasnans
            and other.nunique() == months[best].nunique()
            and (other != months[best]).any()
        ):
            raise InputError(
                f"{table.origin}: the dates in '{header}' can be read in two ways. "
                "Write them as 2016-02-01."
            )
    return dates


def _readings(text: pd.Series, header: str) -> list[pd.Series]:
    counts = pd.to_numeric(text.str.replace(r",(?=\d{3})", "", regex=True), errors="coerce")
    for unit, (epoch, least, most) in COUNTS.items():
        if counts.between(least, most).all() and header != "system_index":
            return [pd.to_datetime(np.floor(counts), unit=unit, origin=epoch)]
    if header == "system_index":
        text = text.str.extract(IN_INDEX, expand=False)
    text = text.str.replace(TIME_OF_DAY, "", regex=True).str.replace(
        r"(?i)\bsept\b", "sep", regex=True
    )
    text = text.str.replace(r"[\W_]+", " ", regex=True).str.strip()
    readings = []
    for form in DATE_FORMATS:
        dates = pd.to_datetime(text, format=form, errors="coerce")
        if "%y" in form:
            # Records are of the past, and Python would put 1950 in 2050.
            future = dates.dt.year > datetime.date.today().year
            dates = dates.mask(future, dates - pd.DateOffset(years=100))
        readings.append(dates)
    return readings
