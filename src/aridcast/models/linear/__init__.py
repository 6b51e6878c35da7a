"""Models whose forecast is a weighted sum of past months.

Each fits all its regions at once, and gives each region a table of weights: (calendar month
predicted, lag, variable), oldest lag first, on the values that its Transform scales.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from aridcast.models.linear import autoregression, gaussian_process, ridge, simple
from aridcast.models.linear.terms import Training
from aridcast.models.recipe import BALANCE


class LinearModel(NamedTuple):
    transform: str
    fit: Callable[[Sequence[Training]], list[np.ndarray]]


LINEAR_MODELS = {
    "climatology": LinearModel("departure", simple.climatology),
    "same_month_last_year": LinearModel("departure", simple.same_month_last_year),
    "damped_persistence": LinearModel("departure", simple.damped_persistence),
    "persistence": LinearModel("zscore", simple.persistence),
    "autoregression": LinearModel("zscore", autoregression.fit),
    # It predicts the water balance, which joins the months already known in SPEI's sum.
    "arithmetic": LinearModel(BALANCE, simple.trailing_mean),
    "ridge": LinearModel("anomaly", ridge.fit),
    "gaussian_process": LinearModel("anomaly", gaussian_process.fit),
}
