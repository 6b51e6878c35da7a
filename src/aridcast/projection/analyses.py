"""The EVI paper's analyses, made on each of the (chain, month) paths."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from aridcast.data.months import as_dates
from aridcast.evaluation.intervals import SIGMAS
from aridcast.features.seasons import next_to_end, season_name
from aridcast.projection.bands import band, chance, typical

# The paper multiplies its σ by a factor that grows from 1 to 3 over its 312 months.
PAPER_WIDENING_A_MONTH = 2 / 311
TIPPING_YEARS = 5
# Summaries are of this many years at the end.
LATE_YEARS = 10


def whole_years(values: np.ndarray, start: int) -> tuple[np.ndarray, np.ndarray]:
    """The years, and (..., month) reshaped to (..., year, 12). Partial years are left out."""
    skipped = -start % 12
    count = max(values.shape[-1] - skipped, 0) // 12
    by_year = values[..., skipped : skipped + 12 * count].reshape(*values.shape[:-1], count, 12)
    return (start + skipped) // 12 + np.arange(count), by_year


def annual_means(values: np.ndarray, start: int) -> np.ndarray:
    return whole_years(values, start)[1].mean(axis=-1, dtype=float)


def late_mean(values: np.ndarray, start: int) -> np.ndarray:
    return annual_means(values, start)[..., -LATE_YEARS:].mean(axis=-1)


def decade_means(years: np.ndarray, annual: np.ndarray) -> np.ndarray:
    """(chain, year) → (chain, decade)"""
    _, firsts, counts = np.unique(years // 10, return_index=True, return_counts=True)
    return np.add.reduceat(annual.astype(float), firsts, axis=1) / counts


def decade_labels(years: np.ndarray) -> dict[str, np.ndarray]:
    """``years`` says how many of a decade's years were projected."""
    return dict(
        zip(("decade", "years"), np.unique(years // 10 * 10, return_counts=True), strict=True)
    )


def monthly_band(paths: np.ndarray, start: int, intervals: str) -> dict[str, np.ndarray]:
    columns, steps = band(paths), np.arange(paths.shape[1])
    if intervals == "two_sigma":
        reach = SIGMAS[intervals] * paths.std(axis=0) * (1 + PAPER_WIDENING_A_MONTH * steps)
        columns |= {"lower": columns["mean"] - reach, "upper": columns["mean"] + reach}
    return {"date": as_dates(start + steps), **columns}


def yearly_figures(paths: np.ndarray, start: int) -> pd.DataFrame:
    """Of calendar years. The peak month is the one that most chains have."""
    years, by_year = whole_years(paths, start)
    peaks = (by_year.argmax(axis=-1)[..., None] == np.arange(12)).sum(axis=0)
    return pd.DataFrame(
        {
            "year": years,
            **band(annual_means(paths, start)),
            "peak_month": peaks.argmax(axis=-1) + 1,
            **band(by_year.max(axis=-1), "peak"),
            **band(by_year[..., :6].sum(axis=-1), "january_june_sum"),
        }
    )


def seasonal_figures(
    paths: np.ndarray, start: int, seasons: Sequence[range]
) -> Iterator[pd.DataFrame]:
    """A table for each growing season. Its ``year`` is the one in which it ends."""
    for season in seasons:
        first = next_to_end(season, start + len(season) - 1).start
        firsts = np.arange(first, start + paths.shape[1] - len(season) + 1, 12)
        values = paths[:, firsts[:, None] - start + np.arange(len(season))]
        peak = typical(values.argmax(axis=-1), "peak_month")
        yield pd.DataFrame(
            {
                "year": (firsts + len(season) - 1) // 12,
                "season": season_name(season),
                **band(values.sum(axis=-1), "total"),
                **band(values.max(axis=-1), "peak"),
                **{name: (season.start + month) % 12 + 1 for name, month in peak.items()},
            }
        )


def tipping(years: np.ndarray, annual: np.ndarray, limit: float) -> dict[str, float]:
    """A chain tips in the first year whose centred running mean is below the limit.

    A year is NaN where that share of the chains never tips.
    """
    tipped = np.full(len(annual), np.inf)
    if len(years) >= TIPPING_YEARS:
        low = sliding_window_view(annual, TIPPING_YEARS, axis=1).mean(axis=-1) < limit
        tipped = np.where(low.any(axis=1), years[low.argmax(axis=1) + TIPPING_YEARS // 2], np.inf)
    figures = typical(tipped, "tipping_year") | chance(np.isfinite(tipped), "tipping_probability")
    return {name: float(value) if np.isfinite(value) else np.nan for name, value in figures.items()}
