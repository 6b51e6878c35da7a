"""Gap filling and scaling of one region, fitted on the months that a fit may see."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from aridcast.data.panel import Series

SEASON_FEATURES = 2


@dataclass(frozen=True, eq=False)
class Transform:
    """Nothing in it depends on a month from ``fit_end`` on."""

    fit_end: int
    interpolate_drivers: bool
    climatology: np.ndarray  # (calendar month, variable)
    mean: np.ndarray
    scale: np.ndarray

    @classmethod
    def fit(cls, series: Series, fit_end: int, *, interpolate_drivers: bool) -> Self:
        seen = Series(series.start, series.values[: fit_end - series.start])
        climatology = np.column_stack([_calendar_means(seen.months, v) for v in seen.values.T])
        unscaled = cls(fit_end, interpolate_drivers, climatology, np.zeros(0), np.zeros(0))
        filled = unscaled.fill(seen)
        # Rounding leaves a constant column with a tiny deviation, so test its range instead.
        scale = np.where(np.ptp(filled, axis=0) > 0, filled.std(axis=0), 1.0)
        return replace(unscaled, mean=filled.mean(axis=0), scale=scale)

    def fill(self, series: Series) -> np.ndarray:
        """Gaps take their calendar month's mean.

        Drivers may be interpolated instead, but only within the fitted months: later, that would
        show a forecast the month it is about to predict.
        """
        values = series.values.copy()
        if self.interpolate_drivers:
            for driver in values[: max(self.fit_end - series.start, 0), 1:].T:
                known = np.flatnonzero(~np.isnan(driver))
                if known.size:
                    driver[:] = np.interp(np.arange(len(driver)), known, driver[known])
        return np.where(np.isnan(values), self.climatology[series.months % 12], values)

    def features(self, values: np.ndarray, months: np.ndarray) -> np.ndarray:
        """(..., month, variable) → z-scores, then the sine and cosine of the calendar month."""
        angle = 2 * np.pi * (months % 12 + 1) / 12
        season = np.column_stack([np.sin(angle), np.cos(angle)])
        season = np.broadcast_to(season, (*values.shape[:-1], SEASON_FEATURES))
        return np.concatenate([(values - self.mean) / self.scale, season], -1, dtype=np.float32)

    def scale_target(self, values: np.ndarray) -> np.ndarray:
        return np.asarray((values - self.mean[0]) / self.scale[0], np.float32)

    def unscale_target(self, scaled: np.ndarray) -> np.ndarray:
        return scaled * self.scale[0] + self.mean[0]


def _calendar_means(months: np.ndarray, values: np.ndarray) -> np.ndarray:
    """A calendar month that was never measured lies on the line between its neighbours."""
    known = ~np.isnan(values)
    counts = np.bincount(months[known] % 12, minlength=12)
    sums = np.bincount(months[known] % 12, values[known], minlength=12)
    measured = np.flatnonzero(counts)
    return np.interp(np.arange(12), measured, sums[measured] / counts[measured], period=12)
