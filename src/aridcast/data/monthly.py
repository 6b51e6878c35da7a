"""One variable's dated values → one value for each region and month."""

import numpy as np
import pandas as pd

from aridcast.data.months import as_dates, days_in, january
from aridcast.data.units import AMOUNTS, TEMPERATURES, converted

KEYS = ["region", "month"]
# A month's total is scaled up from no fewer of its days than this share; otherwise it is a gap.
LEAST_SHARE_OF_TOTAL = 0.89
LEAST_SHARE_OF_TEMPERATURES = 0.5


def is_within_months(rows: pd.DataFrame) -> bool:
    """Whether the dates are daily, 16-day or the like. A stray second date in a month is not."""
    counts = rows.drop_duplicates([*KEYS, "day"]).groupby(KEYS).size()
    return bool(counts.max() >= 4 or ((counts > 1).sum() >= 3 and (counts > 1).mean() >= 0.25))


def by_month(rows: pd.DataFrame, variable: str, unit: str | None) -> tuple[pd.Series, int | None]:
    """In mm a month or °C, and the days between the values; None for monthly ones.

    ``rows`` has region, month, day, length and value, with no date twice and no gaps.
    """
    if rows.duplicated(KEYS).any():
        rows = rows.sort_values([*KEYS, "day"])
        rows["date"] = as_dates(rows.month.to_numpy()).astype("M8[D]").astype(int) + rows.day - 1
        rows["to_next"] = -rows.groupby("region").date.diff(-1)
        step = max(int(rows.to_next.median()), 1)
        # A month's total that stands beside each of its composites is still one total.
        if step == 1 or rows.groupby(KEYS).value.nunique().max() > 1:
            return (_totals if variable in AMOUNTS else _means)(rows, variable, unit, step), step
        rows = rows.drop_duplicates(KEYS)
    values = converted(variable, rows.value.to_numpy(), unit, rows.length.to_numpy())
    return pd.Series(values, pd.MultiIndex.from_frame(rows[KEYS])), None


def _means(rows: pd.DataFrame, variable: str, unit: str | None, step: int) -> pd.Series:
    values = converted(variable, rows.value.to_numpy(), unit, np.ones(len(rows)))
    months = rows.assign(value=values).groupby(KEYS)
    least = LEAST_SHARE_OF_TEMPERATURES * (variable in TEMPERATURES)
    return months.value.mean().where(months.size() * step >= least * months.length.first())


def _totals(rows: pd.DataFrame, variable: str, unit: str | None, step: int) -> pd.Series:
    """A value covers the days from its date to the next, such as a pentad's or a composite's."""
    days = np.ones(len(rows), int)
    if step > 1:
        # The last pentad or dekad of a month runs to that month's end.
        left = rows.length - rows.day + 1
        alone = left.where(left.between(step - 2, step + 1), step)
        days = rows.to_next.where(rows.to_next <= 1.5 * step, alone).to_numpy(int)
    rows = rows.assign(value=converted(variable, rows.value.to_numpy(), unit, days) / days)
    if step > 1:
        rows = rows.loc[rows.index.repeat(days)]
        dates = pd.to_datetime(rows.date + rows.groupby(level=0).cumcount(), unit="D").dt
        rows["month"] = (january(dates.year) + dates.month - 1).astype(int)
        rows["length"] = days_in(rows.month.to_numpy())
    months = rows.groupby(KEYS)
    share = months.size() / months.length.first()
    return (months.value.sum() / share).where(share >= LEAST_SHARE_OF_TOTAL)
