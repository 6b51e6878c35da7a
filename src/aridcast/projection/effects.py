"""What rain and warming each do, and whether the record can tell what warming does."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import stdtrit

from aridcast.data.panel import Series
from aridcast.features.weather import WeatherYears
from aridcast.projection.analyses import annual_means
from aridcast.projection.bands import band
from aridcast.projection.refits import is_detrended
from aridcast.projection.scenarios.change import Change

# One-sided. A wrong claim about warming costs more than a missed one.
SIGN_CONFIDENCE = 0.99
DETERMINED = "determined"


@dataclass(frozen=True)
class Forced:
    """A scenario's last year, as a mean over climate models, beside the training years' means.

    The distances beyond their range are in °C and mm a year, and in their standard deviations.
    """

    warming: float
    rain_percent: float
    temperature_beyond_range: float = 0.0
    rain_beyond_range: float = 0.0
    beyond_range_sd: float = 0.0

    @classmethod
    def of(cls, change: Change, climate: WeatherYears, trained_on: Series) -> Self:
        warming, ratios = change.warming[:, -12:].mean(), change.rain_ratio[:, -12:].mean(axis=0)
        figures, deviations = {"warming": warming, "rain_percent": 0.0}, [0.0]
        observed = annual_means(trained_on.values.T, trained_on.start)
        for variable, usual, years in zip(
            climate.variables, climate.usual.T, observed, strict=True
        ):
            if variable == "precipitation" and usual.any():
                figures["rain_percent"] = 100 * np.average(ratios - 1, weights=usual)
                name, unit, future = "rain_beyond_range", 12, np.mean(usual * ratios)
            elif variable == "temperature":
                name, unit, future = "temperature_beyond_range", 1, usual.mean() + warming
            else:
                continue
            beyond = future - future.clip(years.min(), years.max())
            figures[name] = round(unit * beyond, 6)
            deviations.append(abs(figures[name]) / unit / max(years.std(), 1e-9))
        return cls(**figures, beyond_range_sd=max(deviations))


def sign_is_stable(effect: np.ndarray, years: int) -> bool:
    """Of each chain's effect: in the refits with a free trend, and in those without."""
    detrended, signs = is_detrended(np.arange(len(effect))), set()
    for own in (effect[detrended], effect[~detrended]):
        if len(own) < 2:
            return False
        reach = stdtrit(min(years, len(own)) - 1, SIGN_CONFIDENCE) * own.std(ddof=1)
        signs.add(np.sign(own.mean()) * (abs(own.mean()) > reach))
    return signs in ({1}, {-1})


def verdict(effect: np.ndarray, years: int, beyond_range: float) -> str:
    reasons = ["its sign is not stable"] * (not sign_is_stable(effect, years))
    reasons += ["the forcing is outside the observed range"] * bool(beyond_range)
    return f"not {DETERMINED}: {', and '.join(reasons)}" if reasons else DETERMINED


def effect_bands(percent: np.ndarray) -> dict[str, np.ndarray]:
    detrended = is_detrended(np.arange(len(percent)))
    return {
        **band(percent, "delta_percent"),
        **band(percent[detrended], "detrended"),
        **band(percent[~detrended], "not_detrended"),
    }


def spread_shares(
    parts: dict[str, np.ndarray], effect: np.ndarray, models: np.ndarray, rest: str
) -> dict[str, float]:
    """Shares of the variance between chains.

    The ``effect`` of a scenario is split by analysis of variance: between climate models, and
    within them, which counts towards the part named ``rest``.
    """
    variances = {name: values.var(ddof=1) for name, values in parts.items()}
    _, groups, counts = np.unique(models, return_inverse=True, return_counts=True)
    means = np.bincount(groups, effect) / counts
    # With one chain for each model, the two cannot be told apart.
    within = np.sum((effect - means[groups]) ** 2) / max(len(effect) - len(means), 1)
    variances[rest] += within
    variances["climate_model"] = max(effect.var(ddof=1) - within, 0) * (len(means) > 1)
    total = sum(variances.values()) or np.nan
    return {f"share_{name}": variance / total for name, variance in variances.items()}
