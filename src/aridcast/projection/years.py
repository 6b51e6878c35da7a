"""Figures of whole calendar years."""

import numpy as np
import pandas as pd


def whole_years(values: np.ndarray, start: int) -> tuple[np.ndarray, np.ndarray]:
    """The years, and (..., month) reshaped to (..., year, 12). Partial years are left out."""
    skipped = -start % 12
    count = max(values.shape[-1] - skipped, 0) // 12
    by_year = values[..., skipped : skipped + 12 * count].reshape(*values.shape[:-1], count, 12)
    return (start + skipped) // 12 + np.arange(count), by_year


def yearly_figures(monthly: np.ndarray, start: int) -> pd.DataFrame:
    years, by_year = whole_years(monthly, start)
    return pd.DataFrame(
        {
            "year": years,
            "mean": by_year.mean(axis=1),
            "peak_month": by_year.argmax(axis=1) + 1,
            "peak": by_year.max(axis=1),
            "january_june_sum": by_year[:, :6].sum(axis=1),
        }
    )
