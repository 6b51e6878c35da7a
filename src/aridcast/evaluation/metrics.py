"""Metrics of observed and predicted values, in the target's units."""

import numpy as np
import pandas as pd
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error

# The EVI paper's figure for the practical precision of a Sentinel-2 retrieval.
TOLERANCE = 0.05


def skill(rmse: float, climatology_rmse: float) -> float:
    """1 − RMSE / climatology's RMSE: above zero beats climatology."""
    return 1 - rmse / climatology_rmse if climatology_rmse > 0 else np.nan


def group_scores(table: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Of ``predicted`` against ``observed``, for each group in the order of its first row.

    ``r2`` is 1 − Σ(o − p)² / Σ(o − ō)², which is also the Nash–Sutcliffe efficiency; it is NaN
    where the observations do not vary. ``accuracy`` is the share of months within TOLERANCE.
    """
    groups = sorted(table.groupby(by).indices.values(), key=lambda rows: rows[0])
    values, parts = table[["observed", "predicted"]].to_numpy().T, []
    # Groups of one length go together: scikit-learn takes longer to check a call than to answer it.
    for length in set(map(len, groups)):
        rows = np.column_stack([own for own in groups if len(own) == length])
        parts.append(pd.DataFrame(_by_column(*values[:, rows]), rows[0]))
    found = pd.concat(parts).sort_index()
    return found.set_axis(pd.MultiIndex.from_frame(table[by].iloc[found.index]))


def _by_column(observed: np.ndarray, predicted: np.ndarray) -> dict[str, np.ndarray]:
    varies, explained = np.ptp(observed, axis=0) > 0, np.nan
    if varies.any():
        explained = r2_score(observed, predicted, multioutput="raw_values")
    return {
        "rmse": root_mean_squared_error(observed, predicted, multioutput="raw_values"),
        "mae": mean_absolute_error(observed, predicted, multioutput="raw_values"),
        **dict.fromkeys(("r2", "nse"), np.where(varies, explained, np.nan)),
        "accuracy": np.mean(np.abs(observed - predicted) <= TOLERANCE, axis=0),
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
