"""A logarithmic scale for a target that varies more where it is greener, as in dry regions."""

import numpy as np

from aridcast.data.panel import Series
from aridcast.features.climatology import departures

# Zero leaves the target as it is.
BENDS = (0.0, 5.0, 20.0)


def bent(values: np.ndarray, bend: float) -> np.ndarray:
    """log(1 + bend × value) / bend, continued as a straight line below zero."""
    return np.log1p(bend * values.clip(0)) / bend + values.clip(None, 0) if bend else values


def unbent(values: np.ndarray, bend: float) -> np.ndarray:
    return np.expm1(bend * values.clip(0)) / bend + values.clip(None, 0) if bend else values


def likeliest_bend(series: Series) -> float:
    """By Box and Cox's likelihood, for normal departures of one size all year."""
    target = series.values[:, :1]

    def cost(bend: float) -> float:
        spread = np.nanstd(departures(Series(series.start, bent(target, bend))))
        return np.log(max(spread, 1e-9)) + np.nanmean(np.log1p(bend * target.clip(0)))

    return min(BENDS, key=cost)
