"""Terms of a regression. A term is itself a table of weights, so a fit is their weighted sum."""

from typing import NamedTuple

import numpy as np

from aridcast.data.panel import Series
from aridcast.features.climatology import standardised
from aridcast.features.transform import SINE_AND_COSINE, Transform
from aridcast.features.windows import examples

MEMORY = 24
ALL_YEAR = np.ones(12)
# How far a coefficient is expected to vary through the year, beside its mean.
SEASONAL_SHARE = 0.5


class Training(NamedTuple):
    """One region's training months."""

    series: Series
    transform: Transform

    @property
    def variables(self) -> int:
        return self.series.values.shape[1]

    def term(self, variable: int, lags: np.ndarray, by_month: np.ndarray = ALL_YEAR) -> np.ndarray:
        weights = np.zeros((12, MEMORY, self.variables))
        weights[..., variable] = np.outer(by_month, lags)
        return weights

    def seasonal_shapes(self) -> list[np.ndarray]:
        """Ways for a coefficient to vary: with the time of year, and with green-up."""
        level = self.transform.centre[:, 0]
        shapes = [*SINE_AND_COSINE.T, level - np.roll(level, 1)]
        return [SEASONAL_SHARE * standardised(shape) for shape in shapes]

    def regression(self, terms: np.ndarray, months: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The terms' values as (month, term), and the scaled targets."""
        windows, targets = examples(self.series, self.transform, months, MEMORY)
        return weighted_sums(terms, windows, months), targets.astype(float)


def lagged(months_ago: int) -> np.ndarray:
    return np.eye(MEMORY)[-months_ago]


def fading(half_life: float) -> np.ndarray:
    """An exponential memory, scaled to keep the variance of independent months."""
    weights = 0.5 ** (np.arange(MEMORY)[::-1] / half_life)
    return weights / np.linalg.norm(weights)


def weighted_sums(tables: np.ndarray, windows: np.ndarray, months: np.ndarray) -> np.ndarray:
    """(month, table): each table of weights applied to the windows before those months."""
    count, _, lags, variables = tables.shape
    inputs = windows[:, windows.shape[1] - lags :, :variables]
    inputs = inputs.reshape(len(months), lags * variables)
    sums = np.zeros((len(months), count))
    for calendar in np.unique(months % 12):
        rows = months % 12 == calendar
        sums[rows] = inputs[rows] @ tables[:, calendar].reshape(count, lags * variables).T
    return sums
