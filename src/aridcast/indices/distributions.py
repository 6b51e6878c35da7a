"""The distributions behind SPEI and SPI, fitted by unbiased probability-weighted moments.

A fit takes samples along the last axis, with NaN for gaps, and gives three parameters there.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

# Differences smaller than this many mm are rounding.
_TINY = 1e-9


def fit_log_logistic(samples: np.ndarray) -> np.ndarray:
    """Location, scale and shape in Hosking's form, which also allows a negative skew."""
    mean, spread, third = _l_moments(samples)
    spread = spread.clip(_TINY)
    shape = np.where(spread > _TINY, np.clip(-third / spread, -0.99, 0.99), 0)
    # The formulas divide by the shape, and tend to the logistic as it vanishes.
    shape = np.where(np.abs(shape) < 1e-8, 1e-8, shape)
    scale = spread * np.sinc(shape)
    return np.stack([mean + (spread - scale) / shape, scale, shape], axis=-1)


def log_logistic_probability(values: np.ndarray, parameters: np.ndarray) -> np.ndarray:
    """Zero or one beyond the distribution's one bound."""
    location, scale, shape = np.moveaxis(parameters, -1, 0)
    scale = np.maximum(scale, 1e3 * _TINY)
    with np.errstate(divide="ignore"):
        return special.expit(np.log1p(((location - values) * (shape / scale)).clip(-1)) / -shape)


def fit_gamma(samples: np.ndarray) -> np.ndarray:
    """The share of zeros, then the shape and scale of the other sums.

    Those two are zero where fewer than three sums have rain, or all have the same.
    """
    zeros = (samples == 0).sum(axis=-1) / np.isfinite(samples).sum(axis=-1).clip(1)
    mean, spread, _ = _l_moments(np.where(samples > 0, samples, np.nan))
    usable = ((samples > 0).sum(axis=-1) >= 3) & (spread > _TINY)
    # The shape is read off its own L-moment ratio, which has no closed inverse.
    shapes = np.geomspace(1e7, 1e-3, 50_000)
    ratios = special.poch(shapes + 1, -0.5) / np.sqrt(np.pi)
    shape = np.interp(spread / mean.clip(_TINY), ratios, shapes)
    return np.stack([zeros, usable * shape, usable * mean / shape], axis=-1)


def gamma_probability(values: np.ndarray, parameters: np.ndarray) -> np.ndarray:
    """A zero takes the middle of the zeros' share, so that it is never wetter than the median."""
    zeros, shape, scale = np.moveaxis(parameters, -1, 0)
    among_wet = special.gammainc(shape.clip(_TINY), values / scale.clip(_TINY))
    wet = zeros + (1 - zeros) * np.where(shape > 0, among_wet, 0.5)
    return np.select([values > 0, values == 0], [wet, zeros / 2], np.nan)


def _l_moments(samples: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    ordered, count = np.nan_to_num(np.sort(samples), copy=False), np.isfinite(samples).sum(axis=-1)
    rank = np.arange(samples.shape[-1])
    b0 = ordered.sum(axis=-1) / count.clip(1)
    b1 = ordered @ rank / (count * (count - 1)).clip(1)
    b2 = ordered @ (rank * (rank - 1)) / (count * (count - 1) * (count - 2)).clip(1)
    return b0, 2 * b1 - b0, 6 * b2 - 6 * b1 + b0


class Distribution(NamedTuple):
    fit: Callable[[np.ndarray], np.ndarray]
    probability: Callable[[np.ndarray, np.ndarray], np.ndarray]


DISTRIBUTIONS = {
    "spei": Distribution(fit_log_logistic, log_logistic_probability),
    "spi": Distribution(fit_gamma, gamma_probability),
}
