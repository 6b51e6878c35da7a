"""Metrics of observed and predicted values, in the target's units."""

import numpy as np
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error

# The EVI paper's figure for the practical precision of a Sentinel-2 retrieval.
TOLERANCE = 0.05


def r2(observed: np.ndarray, predicted: np.ndarray) -> float:
    """1 − Σ(o − p)² / Σ(o − ō)², which is also the Nash–Sutcliffe efficiency.

    NaN where the observations do not vary.
    """
    return float(r2_score(observed, predicted)) if np.ptp(observed) > 0 else np.nan


def tolerance_accuracy(observed: np.ndarray, predicted: np.ndarray) -> float:
    """The share of months with |o − p| ≤ TOLERANCE."""
    return float(np.mean(np.abs(observed - predicted) <= TOLERANCE))


def skill(rmse: float, climatology_rmse: float) -> float:
    """1 − RMSE / climatology's RMSE: above zero beats climatology."""
    return 1 - rmse / climatology_rmse if climatology_rmse > 0 else np.nan


def score(observed: np.ndarray, predicted: np.ndarray, climatology: np.ndarray) -> dict[str, float]:
    """Every metric, by name."""
    rmse = float(root_mean_squared_error(observed, predicted))
    reference = float(root_mean_squared_error(observed, climatology))
    explained = r2(observed, predicted)
    return {
        "rmse": rmse,
        "mae": float(mean_absolute_error(observed, predicted)),
        "r2": explained,
        "nse": explained,
        "accuracy": tolerance_accuracy(observed, predicted),
        "climatology_rmse": reference,
        "skill": skill(rmse, reference),
    }


def warning_rates(happened: np.ndarray, warned: np.ndarray) -> dict[str, float]:
    """The shares of events, and of other months, that were warned of. NaN where there are none."""
    cases = {"hit_rate": warned[happened], "false_alarm_rate": warned[~happened]}
    return {name: float(part.mean()) if part.size else np.nan for name, part in cases.items()}


def rmse_over_regions(errors: np.ndarray, region: np.ndarray) -> float:
    """The mean of the regions' RMSEs. ``region`` holds whole numbers."""
    counts = np.bincount(region)
    squares = np.bincount(region, errors**2)[counts > 0]
    return float(np.sqrt(squares / counts[counts > 0]).mean()) if region.size else np.nan
