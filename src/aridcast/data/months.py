"""Months as integers: ``12 × year + month − 1``, so ``% 12`` is the calendar month from 0."""

import numpy as np


def january(year: int) -> int:
    return 12 * year


def month_label(month: int) -> str:
    return f"{month // 12}-{month % 12 + 1:02}"


def span_label(months: range) -> str:
    return f"{month_label(months[0])} to {month_label(months[-1])}"


def as_dates(months: np.ndarray) -> np.ndarray:
    """First days of the months."""
    return (months - january(1970)).astype("datetime64[M]").astype("datetime64[s]")
