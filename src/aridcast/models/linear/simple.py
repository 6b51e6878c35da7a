"""Baselines with fixed weights, or with one that is estimated."""

from collections.abc import Sequence

import numpy as np

from aridcast.features.climatology import lag_one_correlation
from aridcast.models.linear.terms import Training

TRAILING_YEARS = 30


def climatology(regions: Sequence[Training]) -> list[np.ndarray]:
    return [_repeat(region, lag=1, weight=0) for region in regions]


def persistence(regions: Sequence[Training]) -> list[np.ndarray]:
    return [_repeat(region, lag=1, weight=1) for region in regions]


def trailing_mean(regions: Sequence[Training]) -> list[np.ndarray]:
    """The calendar month's mean in the last TRAILING_YEARS."""
    weights = np.zeros((12, 12 * TRAILING_YEARS, regions[0].variables))
    weights[:, ::12, 0] = 1 / TRAILING_YEARS
    return [weights] * len(regions)


def same_month_last_year(regions: Sequence[Training]) -> list[np.ndarray]:
    return [_repeat(region, lag=12, weight=1) for region in regions]


def damped_persistence(regions: Sequence[Training]) -> list[np.ndarray]:
    """Last month's departure times the departures' autocorrelation."""
    departures = (t.scale_target(s.values[:, 0], s.months) for s, t in regions)
    return [
        _repeat(region, lag=1, weight=lag_one_correlation(departure))
        for region, departure in zip(regions, departures, strict=True)
    ]


def _repeat(region: Training, lag: int, weight: float) -> np.ndarray:
    weights = np.zeros((12, lag, region.variables))
    weights[:, 0, 0] = weight
    return weights
