"""What is normal for a region's target: the yardstick of forecasts and of their errors."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Self

import numpy as np

from aridcast.data.panel import Series
from aridcast.features.climatology import calendar_means, calendar_variances
from aridcast.features.transform import LEAST_TARGET_SCALE, Transform

# A normal distribution's middle third lies within this many deviations of its mean.
TERCILE = NormalDist().inv_cdf(2 / 3)


@dataclass(frozen=True, eq=False)
class Normals:
    """Each is by calendar month. ``smoothed`` is what anomalies are counted from.

    ``deviation`` is that of a new year from ``mean``.
    """

    mean: np.ndarray
    smoothed: np.ndarray
    deviation: np.ndarray

    @classmethod
    def of(cls, series: Series) -> Self:
        target = Series(series.start, series.values[:, :1])
        years = np.isfinite(target.values).sum() / 12
        deviation = new_year_deviation(calendar_variances(target)[:, 0], years)
        smoothed = Transform.fit(target, target.end, "anomaly", ["target"]).climatology
        return cls(calendar_means(target)[:, 0], smoothed[:, 0], deviation)


def new_year_deviation(variance: np.ndarray, years: float) -> np.ndarray:
    """A new year lies further from a mean than the years that it was taken over."""
    return np.sqrt(variance * (years + 1) / max(years - 1, 1)).clip(LEAST_TARGET_SCALE)
