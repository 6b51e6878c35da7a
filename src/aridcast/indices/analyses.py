"""Events and components of an index, from a table of date, region and value in date order."""

import pandas as pd

from aridcast.indices.classes import MODERATE_OR_WORSE, classify


def drought_events(table: pd.DataFrame) -> pd.DataFrame:
    """After McKee et al. (1993): runs of negative months that reach moderate drought.

    ``severity`` is minus their sum. ``complete`` is false where a gap or the record cuts one off.
    """
    by_region, dry = table.value.groupby(table.region), table.value < 0
    before, after = by_region.shift(), by_region.shift(-1)
    runs = table.assign(known=before.notna() & after.notna())[dry].groupby(
        (dry & ~(before < 0)).cumsum()
    )
    events = runs.agg(
        region=("region", "first"),
        start=("date", "first"),
        end=("date", "last"),
        duration=("value", "size"),
        severity=("value", "sum"),
        peak=("value", "min"),
        complete=("known", "all"),
    )
    events = events[events.peak < MODERATE_OR_WORSE].reset_index(drop=True)
    return events.assign(severity=-events.severity, peak_class=classify(events.peak.to_numpy()))


def decomposition(table: pd.DataFrame) -> pd.DataFrame:
    """Additive: a centred twelve-month mean, then each calendar month's mean of what is left."""
    year = table.value.groupby(table.region).rolling(12).mean().droplevel(0).groupby(table.region)
    trend = (year.shift(-5) + year.shift(-6)) / 2
    cycle = (table.value - trend).groupby([table.region, table.date.dt.month]).mean()
    cycle -= cycle.groupby("region").transform("mean")
    seasonal = cycle.reindex([table.region, table.date.dt.month]).to_numpy()
    return table.assign(trend=trend, seasonal=seasonal, residual=table.value - trend - seasonal)
