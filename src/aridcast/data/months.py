"""Months as integers: ``12 × year + month − 1``, so ``% 12`` is the calendar month from 0."""

import numpy as np

_NAMES = "january february march april may june july august september october november december"
# In lower case, and in English whatever the locale.
CALENDAR_MONTHS = {
    spelling: number
    for number, name in enumerate(_NAMES.split(), start=1)
    for spelling in (str(number), f"{number:02}", name[:3], name)
} | {"sept": 9}


def january(year: int) -> int:
    return 12 * year


def month_label(month: int) -> str:
    return f"{month // 12}-{month % 12 + 1:02}"


def span_label(months: range) -> str:
    return f"{month_label(months[0])} to {month_label(months[-1])}"


def as_dates(months: np.ndarray) -> np.ndarray:
    """First days of the months."""
    return (months - january(1970)).astype("datetime64[M]").astype("datetime64[s]")


def days_in(months: np.ndarray) -> np.ndarray:
    return (as_dates(months + 1) - as_dates(months)) // np.timedelta64(1, "D")
