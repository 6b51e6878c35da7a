"""The EVI paper's analyses of projected paths."""

import numpy as np
import pandas as pd

from aridcast.data.months import as_dates
from aridcast.evaluation.intervals import SIGMAS
from aridcast.projection.years import whole_years
from aridcast.settings import BASELINE

# The paper multiplies its σ by a factor that grows from 1 to 3 over its 312 months.
PAPER_WIDENING_A_MONTH = 2 / 311
TIPPING_YEARS = 5


def monthly_band(paths: np.ndarray, start: int, intervals: str) -> pd.DataFrame:
    """The mean and band of (chain, month) paths."""
    mean, steps = paths.mean(axis=0), np.arange(paths.shape[1])
    if intervals == "two_sigma":
        reach = SIGMAS[intervals] * paths.std(axis=0) * (1 + PAPER_WIDENING_A_MONTH * steps)
        lower, upper = mean - reach, mean + reach
    else:
        lower, upper = np.quantile(paths, (0.05, 0.95), axis=0)
    return pd.DataFrame(
        {"date": as_dates(start + steps), "mean": mean, "lower": lower, "upper": upper}
    )


def drought_risk(paths: np.ndarray, start: int, threshold: float) -> pd.DataFrame:
    """For each year, the share of chains whose annual mean is below the threshold."""
    years, by_year = whole_years(paths, start)
    probability = (by_year.mean(axis=-1) < threshold).mean(axis=0)
    return pd.DataFrame({"year": years, "probability": probability, "threshold": threshold})


def tipping_year(annual: pd.Series, observed_mean: float, observed_sd: float) -> int | None:
    """The first year whose centred running mean is over one deviation below the observed mean."""
    tipped = annual.rolling(TIPPING_YEARS, center=True).mean() < observed_mean - observed_sd
    return int(tipped.idxmax()) if tipped.any() else None


def with_change(table: pd.DataFrame, time: str) -> pd.DataFrame:
    """Adds ``delta``: the mean less the baseline's for the same region and time (ΔEVI)."""
    baseline = table[table.scenario == BASELINE].set_index(["region", time])["mean"]
    reference = table.join(baseline.rename("reference"), on=["region", time]).reference
    delta = table["mean"] - reference
    return table.assign(delta=delta, delta_percent=100 * delta / reference)


def decadal_means(annual: pd.DataFrame) -> pd.DataFrame:
    """``years`` says how many of a decade's years were projected."""
    decades = annual.assign(decade=annual.year // 10 * 10)
    grouped = decades.groupby(["region", "scenario", "decade"], sort=False)["mean"]
    return with_change(grouped.agg(years="size", mean="mean").reset_index(), "decade")
