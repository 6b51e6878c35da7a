"""Cells as numbers, months and region names."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from aridcast.data.table import Table
from aridcast.errors import InputError

EMPTY = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-")
FILL_VALUES = (-999, -9999, -3000)
SPACED_THOUSANDS = "(?<=\\d)[ '\u00a0\u202f](?=\\d{3})"

# Tried in this order; a time of day is removed first, and any separators become one space.
DATE_FORMATS = (
    *("%Y %m %d", "%m %d %Y", "%d %m %Y", "%Y %m", "%m %Y", "%Y%m", "%Y%m%d"),
    *("%b %d %Y", "%B %d %Y", "%d %b %Y", "%d %B %Y", "%b %Y", "%b%Y", "%B %Y", "%Y %b", "%Y %B"),
    *("%m %d %y", "%d %m %y", "%d %b %y", "%b %y"),
)
TIME_OF_DAY = r"[T ]\s*\d{1,2}:\d{2}.*$"


def _number_pattern(decimal: str, grouping: str) -> str:
    decimal, grouping = re.escape(decimal), re.escape(grouping)
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{grouping}\d{{3}})+)"
    return rf"[+-]?(?:{whole}(?:{decimal}\d*)?|{decimal}\d+)(?:[eE][+-]?\d+)?"


def numbers(table: Table, headers: Sequence[str]) -> dict[str, pd.Series]:
    """Columns as floats. The decimal mark is the one that reads more of the table's cells."""
    parsed = {h: table.cells[h].astype(float) for h in headers if _holds_numbers(table.cells[h])}
    texts = {h: table.text(h, _number_text) for h in headers if h not in parsed}

    def unread(marks: tuple[str, str]) -> dict[str, pd.Series]:
        pattern = _number_pattern(*marks)
        return {h: text.notna() & ~text.str.fullmatch(pattern) for h, text in texts.items()}

    readings = {marks: unread(marks) for marks in ((".", ","), (",", "."))}
    decimal, grouping = min(readings, key=lambda m: sum(u.sum() for u in readings[m].values()))
    for header, wrong in readings[decimal, grouping].items():
        if wrong.any():
            raise table.fault(header, wrong, f"is not a number with '{decimal}' as decimal mark")
        parsed[header] = (
            texts[header].str.replace(grouping, "").str.replace(decimal, ".").astype(float)
        )
    return {header: values.mask(values.isin(FILL_VALUES)) for header, values in parsed.items()}


def _holds_numbers(column: pd.Series) -> bool:
    """Not float32, whose 0.1 is meant as the text that it prints as."""
    return column.dtype in (np.float64, np.int64) and not np.isinf(column).any()


def _number_text(text: pd.Series) -> pd.Series:
    text = text.str.replace("−", "-")
    text = text.str.replace(SPACED_THOUSANDS, "", regex=True)
    return text.mask(text.str.casefold().isin(EMPTY))


def months(table: Table, header: str) -> pd.Series:
    """Month numbers. Of day-first and month-first, the reading that is monthly wins."""
    text = table.text(header)
    if header == "month" and "year" in table.headers and not text.str.contains(r"\d{4}").any():
        text = table.text("year") + " " + text
    text = text.astype("category")
    distinct = text.cat.categories
    spaced = distinct.str.replace(TIME_OF_DAY, "", regex=True).str.replace(
        r"[\W_]+", " ", regex=True
    )
    readings = [
        pd.to_datetime(spaced.str.strip(), format=form, errors="coerce") for form in DATE_FORMATS
    ]
    as_months = [pd.Series(12 * dates.year + dates.month - 1, distinct) for dates in readings]
    best = max(as_months, key=lambda reading: (reading.count(), reading.nunique()))
    if best.hasnans:
        rule = "is not a date written like the others (2016-02-01 always works)"
        raise table.fault(header, text.isin(distinct[best.isna()]), rule)
    for other in as_months:
        if not other.hasnans and other.nunique() == best.nunique() and (other != best).any():
            raise InputError(
                f"{table.origin}: the dates in '{header}' can be read in two ways. "
                "Write them as 2016-02-01."
            )
    return text.map(best).astype(int)


def names(table: Table, header: str) -> pd.Series:
    return table.text(
        header, lambda t: t.str.normalize("NFC").str.replace("[\\s\u00a0]+", " ", regex=True)
    )


def required_names(table: Table, header: str) -> pd.Series:
    found = names(table, header)
    if (found == "").any():
        raise table.fault(header, found == "", f"is empty; every row needs its {header}")
    return found
