"""Forecasts one month ahead that need no network."""

from collections.abc import Callable

import numpy as np

from aridcast.data.panel import Series
from aridcast.features.transform import Transform

Predictor = Callable[[Series, Transform, np.ndarray], np.ndarray]


def climatology(series: Series, transform: Transform, months: np.ndarray) -> np.ndarray:
    """The calendar month's mean in the training years."""
    return transform.climatology[months % 12, 0]


def damped_persistence(series: Series, transform: Transform, months: np.ndarray) -> np.ndarray:
    """Climatology plus last month's anomaly times the training anomalies' autocorrelation."""
    anomaly = np.nan_to_num(series.values[:, 0] - climatology(series, transform, series.months))
    seen = anomaly[: transform.fit_end - series.start]
    damping = seen[1:] @ seen[:-1] / (seen @ seen) if seen.any() else 0.0
    last_anomaly = anomaly[months - 1 - series.start]
    return climatology(series, transform, months) + damping * last_anomaly


BASELINES: dict[str, Predictor] = {
    "climatology": climatology,
    "damped_persistence": damped_persistence,
}
