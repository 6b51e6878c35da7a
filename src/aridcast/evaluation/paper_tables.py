"""The SPEI paper's measures of a series and of its errors."""

import numpy as np
import pandas as pd
from sklearn.metrics import mean_absolute_error, root_mean_squared_error

# Relative errors explode where SPEI crosses zero.
LEAST_SPEI = 0.1


def error_measures(observed: pd.Series, predicted: pd.Series, least: float) -> dict[str, float]:
    """``re`` and ``accuracy`` are in percent, over the months with |observed| ≥ ``least``.

    ``re`` has the observation's sign.
    """
    errors = predicted - observed
    relative = (100 * errors.abs() / observed)[observed.abs() >= least]
    varies = min(observed.std(), predicted.std()) > 0
    return {
        "rmse": root_mean_squared_error(observed, predicted),
        "mae": mean_absolute_error(observed, predicted),
        "mbe": errors.mean(),
        "pearson_r2": observed.corr(predicted) ** 2 if varies else np.nan,
        "re": relative.mean(),
        "accuracy": 100 - relative.abs().mean(),
        "relative_months": len(relative),
    }


def statistics(values: pd.Series) -> dict[str, float]:
    """Sample estimates; the kurtosis is the excess over a normal distribution's."""
    names = {"sd": "std", "variance": "var", "kurtosis": "kurt", "skewness": "skew"}
    return {"mean": values.mean(), "median": values.median()} | {
        name: values.agg(method) for name, method in names.items()
    }
