"""Gap filling and scaling of one region, fitted on the months that a fit may see."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from aridcast.data.columns import INDICES
from aridcast.data.panel import Series
from aridcast.features.bend import bent, likeliest_bend, unbent
from aridcast.features.climatology import (
    calendar_means,
    calendar_variances,
    lag_one_correlation,
    smoothed_means,
    standardised,
)

# Satellite indices are stored to four decimals.
LEAST_TARGET_SCALE = 1e-4
_ANGLES = 2 * np.pi * np.arange(1, 13) / 12
SINE_AND_COSINE = np.column_stack([np.sin(_ANGLES), np.cos(_ANGLES)])


@dataclass(frozen=True, eq=False)
class Transform:
    """Nothing in it depends on a month from ``fit_end`` on. Tables are by calendar month."""

    fit_end: int
    interpolate_drivers: bool
    climatology: np.ndarray  # what fills a gap, in the variables' units
    centre: np.ndarray
    scale: np.ndarray
    rooted: np.ndarray  # for each variable, whether its square root is what gets scaled
    season: np.ndarray  # further inputs of a network
    carry: float = 0.0  # the share of last month's anomaly that a gap in the target keeps
    bend: float = 0.0  # of the target, before it is scaled

    @classmethod
    def fit(
        cls,
        series: Series,
        fit_end: int,
        kind: str = "departure",
        variables: Sequence[str] = (),
        *,
        interpolate_drivers: bool = False,
    ) -> Self:
        """``kind`` is departure (from the calendar mean, unscaled), zscore or anomaly."""
        seen = series.before(fit_end)
        means = calendar_means(seen)
        ones, unrooted = np.ones_like(means), np.zeros(means.shape[1], bool)
        plain = cls(fit_end, interpolate_drivers, means, means, ones, unrooted, SINE_AND_COSINE)
        if kind == "anomaly":
            return plain._for_anomalies(seen, variables)
        if kind == "zscore":
            filled = plain.fill(seen)
            # Rounding leaves a constant column with a tiny deviation, so test its range instead.
            scale = np.where(np.ptp(filled, axis=0) > 0, filled.std(axis=0), 1.0)
            return replace(plain, centre=ones * filled.mean(axis=0), scale=ones * scale)
        return plain

    def _for_anomalies(self, seen: Series, variables: Sequence[str]) -> Self:
        rooted = np.array(variables) == "precipitation"
        bend = likeliest_bend(seen) if variables[0] in INDICES else 0.0
        # Skewed variables go on the scales where their anomalies are closer to normal.
        evened = np.sqrt(seen.values, out=seen.values.copy(), where=rooted)
        evened[:, 0] = bent(evened[:, 0], bend)
        seen = Series(seen.start, evened)
        centre = smoothed_means(seen)
        centre[:, rooted] = centre[:, rooted].clip(0)
        variance = calendar_variances(seen)
        # A shower in the dry season is no large anomaly, so a driver has one scale all year.
        variance[:, 1:] = variance[:, 1:].mean(axis=0)
        scale = np.where(variance > 1e-18 * centre**2, np.sqrt(variance), 1.0)
        scale[:, 0] = np.sqrt(variance[:, 0]).clip(LEAST_TARGET_SCALE)

        level, spread = standardised(centre[:, 0]), np.log(scale[:, 0])
        coming = [level, np.roll(level, -1), np.roll(spread, -1) - spread]
        calendar, usual = seen.months % 12, np.where(rooted, centre**2, centre)
        usual[:, 0] = unbent(centre[:, 0], bend)
        return replace(
            self,
            climatology=usual,
            bend=bend,
            centre=centre,
            scale=scale,
            rooted=rooted,
            season=np.column_stack([self.season, *coming]),
            carry=lag_one_correlation(((seen.values - centre[calendar]) / scale[calendar])[:, 0]),
        )

    def fill(self, series: Series) -> np.ndarray:
        """Gaps take their calendar month's usual value, and in the target a carried anomaly.

        Drivers may be interpolated instead, but only within the fitted months: later, that would
        show a forecast the month it is about to predict.
        """
        values, months = series.values.copy(), series.months
        if self.interpolate_drivers:
            for driver in values[: max(self.fit_end - series.start, 0), 1:].T:
                known = np.flatnonzero(~np.isnan(driver))
                if known.size:
                    driver[:] = np.interp(np.arange(len(driver)), known, driver[known])
        filled = self.or_usual(values, months)
        if self.carry:
            for last in np.flatnonzero(np.isnan(values[1:, 0])):
                kept = self.carry * self.scale_target(filled[last, 0], months[last])
                filled[last + 1, 0] = self.unscale_target(kept, months[last + 1])
        return filled

    def or_usual(self, values: np.ndarray, months: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(values), self.climatology[months % 12], values)

    def features(self, values: np.ndarray, months: np.ndarray) -> np.ndarray:
        """(..., month, variable) → the scaled variables, then the season's inputs."""
        values = self.or_usual(values, months)
        features = np.empty((*values.shape[:-1], values.shape[-1] + self.season.shape[1]), "f")
        features[..., 0] = self.scale_target(values[..., 0], months)
        features[..., 1 : values.shape[-1]] = self.scale_drivers(values[..., 1:], months)
        features[..., values.shape[-1] :] = self.season[months % 12]
        return features

    def scale_drivers(self, weather: np.ndarray, months: np.ndarray) -> np.ndarray:
        evened = np.sqrt(weather, out=weather.copy(), where=self.rooted[1:])
        return (evened - self.centre[months % 12, 1:]) / self.scale[months % 12, 1:]

    def scale_target(self, values: np.ndarray, months: np.ndarray) -> np.ndarray:
        return (bent(values, self.bend) - self.centre[months % 12, 0]) / self.scale[months % 12, 0]

    def unscale_target(self, scaled: np.ndarray, months: np.ndarray) -> np.ndarray:
        return unbent(scaled * self.scale[months % 12, 0] + self.centre[months % 12, 0], self.bend)

    @property
    def target_unit(self) -> np.ndarray:
        """By calendar month: what one scaled unit is worth in the target, near its usual value."""
        return self.scale[:, 0] * (1 + self.bend * self.climatology[:, 0].clip(0))
