"""Network inputs: the months just before each month to predict."""

from typing import NamedTuple

import numpy as np

from aridcast.data.panel import Series
from aridcast.features.transform import Transform


class Examples(NamedTuple):
    windows: np.ndarray  # (example, month, feature)
    targets: np.ndarray


def windows_before(
    series: Series, transform: Transform, months: np.ndarray, length: int
) -> np.ndarray:
    features = transform.features(transform.fill(series), series.months)
    return features[(months - series.start)[:, None] + np.arange(-length, 0)]


def examples(series: Series, transform: Transform, period: range, length: int) -> Examples:
    """One for each measured month of the period that has a whole window before it.

    A window belongs to the period of its target month. Filled months are inputs, never targets.
    """
    months = series.observed(range(max(period.start, series.start + length), period.stop))
    windows = windows_before(series, transform, months, length)
    return Examples(windows, transform.scale_target(series.target(months)))
