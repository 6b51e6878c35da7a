"""What is normal for a region's target: the yardstick of forecasts and of their errors."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np

from aridcast.data.columns import INDICES
from aridcast.data.panel import Series
from aridcast.features.climatology import calendar_means, calendar_variances
from aridcast.features.transform import LEAST_TARGET_SCALE, Transform
from aridcast.indices.classes import MODERATE_OR_WORSE

# A normal distribution's middle third lies within this many deviations of its mean.
TERCILE = NormalDist().inv_cdf(2 / 3)
LEAST_SPEI_CHANGE = 0.01


@dataclass(frozen=True, eq=False)
class Normals:
    """Each is by calendar month, and ``error_scale`` by lead and then that."""

    mean: np.ndarray
    smoothed: np.ndarray  # what anomalies are counted from
    deviation: np.ndarray  # of a new year from the mean
    low: np.ndarray  # a month below this is worth a warning
    error_scale: np.ndarray  # the unit in which forecast errors are calibrated

    @classmethod
    def of(cls, series: Series, name: str, leads: int = 1) -> Self:
        target = Series(series.start, series.values[:, :1])
        mean, years = calendar_means(target)[:, 0], np.isfinite(target.values).sum() / 12
        smoothed = Transform.fit(target, target.end, "anomaly", [name]).climatology[:, 0]
        deviation = new_year_deviation(calendar_variances(target)[:, 0], years)
        if name in INDICES:
            low, error_scale = mean - TERCILE * deviation, np.tile(deviation, (leads, 1))
        else:
            low, error_scale = np.full(12, MODERATE_OR_WORSE), _changes(target, leads)
        return cls(mean, smoothed, deviation, low, error_scale)


def _changes(target: Series, leads: int) -> np.ndarray:
    """(lead, calendar month): the usual size of a change over that many months.

    SPEI's deviation is one all year, but a long sum hardly moves in the dry season.
    """
    earlier = target.at(target.months[:, None] - np.arange(1, leads + 1))[..., 0]
    squares = (target.values - earlier) ** 2
    # A lead that the record is too short for has the size of two unrelated months' difference.
    squares[:, np.isnan(squares).all(axis=0)] = 2 * np.nanvar(target.values)
    return np.sqrt(calendar_means(Series(target.start, squares)).T).clip(LEAST_SPEI_CHANGE)


def new_year_deviation(variance: np.ndarray, years: float) -> np.ndarray:
    """A new year lies further from a mean than the years that it was taken over."""
    return np.sqrt(variance * (years + 1) / max(years - 1, 1)).clip(LEAST_TARGET_SCALE)
