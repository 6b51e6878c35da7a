"""Model inputs: the months just before each month to predict."""

from typing import NamedTuple

import numpy as np

from aridcast.data.panel import Series
from aridcast.features.transform import Transform

# An unknown anomaly is well stood in for by zero, so such a window need not lie wholly in the
# record.
LEAST_ANOMALY_MONTHS = 6


class Examples(NamedTuple):
    windows: np.ndarray  # (example, month, feature)
    targets: np.ndarray


def windows_before(
    series: Series, transform: Transform, months: np.ndarray, length: int
) -> np.ndarray:
    """(month, lag, feature), oldest first. Months before the record count as usual ones."""
    span = np.arange(months.min(initial=series.start) - length, series.end)
    features = transform.features(Series(series.start, transform.fill(series)).at(span), span)
    return features[(months - span[0])[:, None] + np.arange(-length, 0)]


def examples(series: Series, transform: Transform, months: np.ndarray, length: int) -> Examples:
    targets = transform.scale_target(series.at(months)[:, 0], months)
    return Examples(windows_before(series, transform, months, length), targets.astype(np.float32))


def learnable_months(series: Series, lead_in: int) -> np.ndarray:
    """Filled months are inputs, never targets."""
    return series.observed(range(series.start + lead_in, series.end))
