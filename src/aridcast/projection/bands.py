"""Figures that each chain has, as a mean over chains with a 90% band. Chains are the first axis."""

import numpy as np
from scipy.special import betaincinv

QUANTILES = (0.05, 0.95)
Columns = dict[str, np.ndarray]


def band(values: np.ndarray, name: str = "") -> Columns:
    lower, upper = np.quantile(values, QUANTILES, axis=0)
    return _named(name or "mean", name, values.mean(axis=0, dtype=float), lower, upper)


def change(values: np.ndarray, baseline: np.ndarray) -> Columns:
    """From each chain's own baseline."""
    return band(values - baseline, "delta")


def relative_change(values: np.ndarray, baseline: np.ndarray) -> Columns:
    return change(values, baseline) | band(in_percent(values - baseline, baseline), "delta_percent")


def in_percent(values: np.ndarray, baseline: np.ndarray) -> np.ndarray:
    # Water and snow have an index below zero, where a fall is still a fall.
    return 100 * values / np.abs(baseline.mean(axis=0, dtype=float)).clip(1e-9)


def chance(happens: np.ndarray, name: str = "probability") -> Columns:
    """The band is Jeffreys's interval: how far the share could move with other chains."""
    count, share = len(happens), happens.mean(axis=0)
    lower, upper = (
        betaincinv(count * share + 0.5, count * (1 - share) + 0.5, q) for q in QUANTILES
    )
    return _named(name, name, share, np.minimum(lower, share), np.maximum(upper, share))


def typical(values: np.ndarray, name: str) -> Columns:
    """For whole numbers: the median, and bounds that are among the values."""
    return _named(name, name, *np.quantile(values, (0.5, *QUANTILES), axis=0, method="nearest"))


def _named(
    name: str, prefix: str, centre: np.ndarray, lower: np.ndarray, upper: np.ndarray
) -> Columns:
    prefix += "_" * bool(prefix)
    return {name: centre, f"{prefix}lower": lower, f"{prefix}upper": upper}
