"""Normal forecast distributions, calibrated on out-of-fold errors, and their scores."""

from statistics import NormalDist

import numpy as np
from scipy.special import ndtr

SIGMAS = {"two_sigma": 2.0, "ninety_percent": NormalDist().inv_cdf(0.95)}
# How many months of evidence the coarser estimate is worth, at each level of the calibration.
NO_SKILL_MONTHS = 3
ALL_REGIONS_MONTHS = 24


def calibrate(errors: np.ndarray, region: np.ndarray, regions: int) -> np.ndarray:
    """(region, lead): the size of (row, lead) errors, which are in error scales and NaN if unknown.

    A region's own errors are drawn towards those of all regions, and these towards one,
    which is the error of a naive forecast.
    """
    counts, squares = np.zeros((2, regions, errors.shape[1]))
    np.add.at(counts, region, np.isfinite(errors))
    np.add.at(squares, region, np.nan_to_num(errors**2))
    pooled = (squares.mean(axis=0) + NO_SKILL_MONTHS) / (counts.mean(axis=0) + NO_SKILL_MONTHS)
    return np.sqrt((squares + ALL_REGIONS_MONTHS * pooled) / (counts + ALL_REGIONS_MONTHS))


def error_correlation(errors: np.ndarray) -> np.ndarray:
    """(lead, lead), from (row, lead) errors. It depends only on how far apart two leads are."""
    leads = errors.shape[1]
    known, values = np.isfinite(errors), np.nan_to_num(errors)
    by_distance = []
    for apart in range(leads):
        both = known[:, apart:] & known[:, : leads - apart]
        later, earlier = values[:, apart:][both], values[:, : leads - apart][both]
        size = np.linalg.norm(later) * np.linalg.norm(earlier)
        by_distance.append(later @ earlier / size if size else float(apart == 0))
    # A negative estimate is mostly noise, and would make a total look surer than its months.
    return np.clip(by_distance, 0, 1)[np.abs(np.subtract.outer(*[np.arange(leads)] * 2))]


def crps(errors: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """The continuous ranked probability score of a normal forecast, in the target's units."""
    z = errors / spread
    density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    return spread * (z * (2 * ndtr(z) - 1) + 2 * density - 1 / np.sqrt(np.pi))


def interval_scores(errors: np.ndarray, spread: np.ndarray, sigmas: float) -> dict[str, float]:
    """Of the band of that many spreads either side. NaN where there is nothing to score."""
    known = np.isfinite(errors) & np.isfinite(spread)
    if not known.any():
        return dict.fromkeys(("coverage", "width", "crps"), np.nan)
    errors, spread = errors[known], spread[known]
    return {
        "coverage": float(np.mean(np.abs(errors) <= sigmas * spread)),
        "width": float(2 * sigmas * spread.mean()),
        "crps": float(crps(errors, spread).mean()),
    }
